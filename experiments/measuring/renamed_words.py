"""Names whose letters mislead: known words of real texts are renamed, and should find their old selves again."""

import random
import re
import tempfile
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Self

import numpy as np
from sklearn.metrics import roc_auc_score
from spacy.tokens import Doc

import spacy_oov
from experiments.assets import asset
from experiments.building.corrector_data import europarl
from experiments.command import run
from experiments.datasets import classification_data
from experiments.datasets.tagging_data import read_tagged
from experiments.results import Results
from experiments.rivals import corpus_vectors
from experiments.rivals.a_la_carte import a_la_carte
from spacy_oov.cli.reports.evaluation import Embed, lookup
from spacy_oov.pipeline.loading import add_context, expand, load_pipeline
from spacy_oov.sources.table.spacy_tables import table_of
from spacy_oov.util.arrays import Array, dots, unit

MENTIONS = (20, 5, 1)
_EACH, _CANDIDATES, _MOST_TOKENS = 100, 5_000, 700_000
_COMMONEST = 400  # of a text's words, these many are neither renamed nor candidates
_GOOD_RANK = 50
SETUPS = {
    "BBC": ("builtin", "bbc"),
    "Ohsumed": ("builtin", "ohsumed"),
    "BBC, en_core_web_lg": ("en_core_web_lg", "bbc"),
    "Europarl, de_core_news_lg": ("de_core_news_lg", "de"),
}


@dataclass(frozen=True)
class Renaming:
    texts: list[list[str]]  # with the new names, and without their mentions past the limit
    names: list[str]  # `_EACH` for each number of `MENTIONS`
    candidates: list[str]  # the names' old words, and then others
    original: list[list[str]]

    @classmethod
    def of(cls, texts: list[list[str]], known: set[str]) -> Self:
        """A new name is two short words run together, with a capital."""
        rng, counts = random.Random(0), Counter(word for text in texts for word in text)
        words = [word for word, _ in counts.most_common() if word.isalpha() and word in known][_COMMONEST:]
        words = list({word.lower(): word for word in reversed(words)}.values())[::-1]
        olds = rng.sample([word for word in words if counts[word] >= max(MENTIONS) and len(word) > 5], 3 * _EACH)
        short = [word.lower() for word in words if 3 <= len(word) <= 5]
        coined = dict.fromkeys("".join(rng.sample(short, 2)).title() for _ in range(2 * len(olds)))
        names = [name for name in coined if known.isdisjoint((name, name.lower()))][: len(olds)]
        new = {old.lower(): name for old, name in zip(olds, names, strict=True)}
        left = dict(zip(new, np.repeat(MENTIONS, _EACH).tolist(), strict=True))
        renamed: list[list[str]] = []
        for text in texts:
            renamed.append([])
            for word in text:
                if (old := word.lower()) not in new:
                    renamed[-1].append(word)
                elif left[old]:
                    left[old] -= 1
                    renamed[-1].append(new[old])
        return cls(renamed, names, [*olds, *(word for word in words if word.lower() not in new)][:_CANDIDATES], texts)

    def ranks(self, vectors: Array, candidates: Array) -> Array:
        """Of each name's old word among the candidates."""
        centre = unit(candidates).mean(axis=0)
        cosines = unit(unit(vectors) - centre) @ unit(unit(candidates) - centre).T
        ranks: Array = (cosines >= cosines.diagonal()[:, None]).sum(axis=1)
        return ranks


def _by_mentions(ranks: Array) -> dict[str, float]:
    return {str(count): float(np.mean(1 / part)) for count, part in zip(MENTIONS, np.split(ranks, 3), strict=True)}


def _texts(data: Path, name: str) -> list[list[str]]:
    texts = europarl(name) if name == "de" else [text for text, _ in classification_data.load(data, name).train]
    tokens = [re.findall(r"\w+|[^\w\s]", text) for text in texts]
    return tokens[: np.searchsorted(np.cumsum(list(map(len, tokens))), _MOST_TOKENS)]


def _setup(data: Path, model: str, name: str) -> tuple[Renaming, Embed]:
    table = table_of(load_pipeline(model, trained=False))
    return Renaming.of(_texts(data, name), set(table.words)), lookup(table)


def with_corpus(model: str, renaming: Renaming, rows: Embed) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        corpus = Path(folder, "corpus.txt")
        corpus.write_text("".join(" ".join(text) + "\n" for text in renaming.texts), "utf8")
        found = spacy_oov.load(model, corpus=corpus).lookup(renaming.names)
    ranks = renaming.ranks(found.vectors, rows(renaming.candidates))
    return _by_mentions(ranks) | {"sorts": roc_auc_score(ranks <= _GOOD_RANK, found.confidences)}


def without_corpus(model: str, renaming: Renaming, rows: Embed) -> dict[str, float]:
    return _by_mentions(renaming.ranks(spacy_oov.load(model).embed(renaming.names), rows(renaming.candidates)))


def by_a_la_carte(model: str, renaming: Renaming, rows: Embed) -> dict[str, float]:
    return _by_mentions(renaming.ranks(a_la_carte(renaming.texts, rows, renaming.names), rows(renaming.candidates)))


def by_fast_text(model: str, renaming: Renaming, rows: Embed) -> dict[str, float]:
    """In its own space, where the old words must occur too. So it also reads the texts as they were."""
    texts = [" ".join(text).lower() for text in (*renaming.texts, *renaming.original)]
    embed = corpus_vectors.train("FastText", texts, (), 0, min_count=1, epochs=5)
    return _by_mentions(renaming.ranks(embed(renaming.names), embed(renaming.candidates)))


def real_words(sentences: Sequence[Sequence[str]]) -> dict[str, float]:
    """The gain or harm on words that the builtin table lacks: their mean cosine with en_core_web_lg's rows."""
    nlp, large = load_pipeline("builtin"), table_of(load_pipeline("en_core_web_lg", trained=False))
    embedder, missing = expand(nlp), set(large.words) - set(table_of(nlp).words)
    add_context(nlp)
    docs = nlp.pipe(Doc(nlp.vocab, words=list(words)) for words in sentences)
    in_text = {token.text: token.vector for doc in docs for token in doc if token.is_alpha and token.text in missing}
    sources = zip(in_text, embedder.lookup(list(in_text)).sources, strict=True)
    words = [word for word, source in sources if source != "variant"]
    with tempfile.TemporaryDirectory() as folder:
        corpus = Path(folder, "corpus.txt")
        corpus.write_text("".join(" ".join(words) + "\n" for words in sentences), "utf8")
        by_corpus = spacy_oov.load(corpus=corpus).embed(words)
    found = {"alone": embedder.embed(words), "document": np.array([in_text[w] for w in words]), "corpus": by_corpus}
    truth = unit(lookup(large)(words))
    return {"words": len(words)} | {name: float(dots(unit(part), truth).mean()) for name, part in found.items()}


METHODS: dict[str, Callable[[str, Renaming, Embed], dict[str, float]]] = {
    "spacy-oov, no corpus": without_corpus,
    "fastText": by_fast_text,
    "À la carte": by_a_la_carte,
    "spacy-oov, `--corpus`": with_corpus,
}


def renamed_words(data: Path, out: Path) -> None:
    """Needs en_core_web_lg and de_core_news_lg."""
    results = Results(out, {})
    for title, (model, name) in SETUPS.items():
        setup = cache(partial(_setup, data, model, name))
        for who, method in METHODS.items():
            if who != "fastText" or model == "builtin":
                results.get(f"{title}/{who}", lambda: method(model, *setup()))  # noqa: B023
    for title, name in (("Tweets (WNUT-17)", "wnut17train.conll"), ("Abstracts (BC5CDR)", "BC5CDR-devel.tsv")):
        sentences = [[word for word, _ in sentence] for sentence in read_tagged(asset(data, f"entities/{name}"))]
        results.get(f"real/{title}", partial(real_words, sentences))


if __name__ == "__main__":
    run(renamed_words)
