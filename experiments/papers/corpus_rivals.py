"""The rows of the ALIGN paper's Tables 1 and 2 that are trained on a corpus."""

from functools import cache, partial
from pathlib import Path

from experiments.assets import asset
from experiments.command import run
from experiments.results import Results, label
from experiments.rivals.corpus_vectors import SETTINGS, train, training_text
from experiments.scoring import correlations
from spacy_oov.cli.reports.pairs import read_pairs


def corpus_rivals(data: Path, out: Path, rare: str, common: list[str], corpus: str = "") -> None:
    """Score fastText on RARE; then on the COMMON sets with their words unseen, and word2vec with them made rare."""
    results = Results(out, {"sets": [*map(label, [rare, *common])], "corpus": corpus and label(corpus), **SETTINGS})
    sets = {Path(name).stem: read_pairs(asset(data, name)) for name in common}
    words = {word for pairs in sets.values() for word in pairs.words}
    rare_set = {Path(rare).stem: read_pairs(asset(data, rare))}
    documents = cache(lambda: training_text(data, corpus))

    def made_rare(method: str, most: int) -> object:
        return correlations(sets, train(method, documents(), words, most))

    results.get("tokens", lambda: sum(document.count(" ") + 1 for document in documents()))
    results.get("hidden/fastText, T = 0", partial(made_rare, "FastText", 0))
    for most in (10, 20, 50, 100):
        results.get(f"hidden/word2vec, T = {most}", partial(made_rare, "Word2Vec", most))
    results.get("rare/fastText", lambda: correlations(rare_set, train("FastText", documents(), (), 0)))


if __name__ == "__main__":
    run(corpus_rivals)
