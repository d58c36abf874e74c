"""What own text, own knowledge and other languages' wordnets add, on hidden table words."""

import random
import tempfile
from collections import Counter
from functools import cache, partial
from pathlib import Path

import numpy as np
import spacy

from experiments.assets import asset, nltk_file
from experiments.command import run
from experiments.datasets import classification_data
from experiments.datasets.tagging_data import read_tagged
from experiments.papers.similarity import Setting
from experiments.results import Results
from experiments.rivals.single_evidence import alone
from experiments.scoring import correlations
from experiments.training import predicted_tags
from spacy_oov.cli.reports.evaluation import lookup, recovery, words_to_hide
from spacy_oov.cli.reports.export import default_words, make_standalone, with_rows
from spacy_oov.cli.reports.pairs import read_pairs
from spacy_oov.files.texts import read_corpus
from spacy_oov.pipeline.loading import expand
from spacy_oov.sources.knowledge.readers import read_knowledge
from spacy_oov.sources.table.spacy_tables import table_of
from spacy_oov.sources.table.table import Table, without
from spacy_oov.vectors.evidence.base import Batch
from spacy_oov.vectors.fitting.inputs import FitInputs
from spacy_oov.vectors.stages.inducer import Inducer

ONTOLOGIES = ("ontology/symp.obo", "ontology/DO_cancer_slim.obo", "ontology/DO_infectious_disease_slim.obo")
LANGUAGES = {"de": None, "fr": "fra/wn-data-fra.tab", "es": "mcr/wn-data-spa.tab"}


def _fitted(choice: FitInputs, table: Table) -> Inducer:
    return Inducer(choice.learn(table), table.data)


def _gain(table: Table, words: list[str], inputs: dict[str, FitInputs]) -> dict[str, float]:
    rest, truth = without(table, words), lookup(table)(words)
    result = {"words": float(len(words))}
    for name, choice in inputs.items():
        inducer = _fitted(choice, rest)
        result.setdefault("n-grams", recovery(alone(inducer, "form")(words), truth)[0].mean())
        result[name] = recovery(inducer.induce(words).vectors, truth)[0].mean()
    return result


def _corpus_gain(table: Table, corpus: Path) -> dict[str, float]:
    counts, known = Counter(token.lower() for tokens in read_corpus(corpus, "en") for token in tokens), set(table.words)
    pool = sorted(word for word, count in counts.items() if count >= 5 and word.isalpha() and word in known)
    return _gain(
        table,
        random.Random(0).sample(pool, 1_500),
        {
            "without": FitInputs("en", recent=False),
            "with": FitInputs("en", recent=False, corpus=corpus),
            "with both": FitInputs("en", corpus=corpus),
        },
    )


def _knowledge_gain(table: Table, default: Inducer, files: tuple[Path, ...]) -> dict[str, float]:
    lexicons = [read_knowledge(path, "en") for path in files]
    named = {word.lower() for lexicon in lexicons for word in lexicon.words.take(lexicon.members.values)}
    words = sorted(named.intersection(table.words))
    senses = Batch(words, default.space, default.fit.senses).senses
    words = np.delete(words, senses.owners).tolist()
    return _gain(
        table, words, {"without": FitInputs("en", recent=False), "with": FitInputs("en", recent=False, knowledge=files)}
    )


def _language(lang: str) -> dict[str, float]:
    table = table_of(spacy.load(f"{lang}_core_news_md"))
    inputs = {"ours": FitInputs(lang)}
    with tempfile.TemporaryDirectory() as folder:
        if tab := LANGUAGES[lang]:
            inputs["with OMW"] = FitInputs(lang, knowledge=(nltk_file("omw-1.4", tab, Path(folder)),))
        return _gain(table, words_to_hide(table, 2_000, seed=0), inputs)


def _export_effect(data: Path) -> dict[str, dict[str, float]]:
    """The accuracy of en_core_web_lg's own tagger, before and after rows are added to its table."""
    tests = {"EWT": "tagging/ud-ewt/en_ewt-ud-test.conllu", "GENIA": "tagging/GENIA-pos/devel.tsv"}
    sets = {name: read_tagged(asset(data, path)) for name, path in tests.items()}
    nlp = spacy.load("en_core_web_lg", enable=["tok2vec", "tagger"])
    embedder, table = expand(nlp), table_of(nlp)
    texts = [word for sentences in sets.values() for sentence in sentences for word, _ in sentence]
    result: dict[str, dict[str, float]] = {}
    for row, words in {
        "No rows added": [],
        "WordNet's words": default_words(embedder),
        "The texts' words": texts,
    }.items():
        make_standalone(nlp, with_rows(table, embedder, words))
        result[row] = {
            name: float(np.mean(np.array([tag for s in sentences for _, tag in s]) == predicted_tags(nlp, sentences)))
            for name, sentences in sets.items()
        }
    return result


def own_data(data: Path, out: Path) -> None:
    """Needs en_core_web_lg and the German, French and Spanish md pipelines."""
    results, table = Results(out, {}), table_of(spacy.load("en_core_web_lg"))
    ontologies = tuple(asset(data, name) for name in ONTOLOGIES)
    sets = {name: read_pairs(asset(data, f"similarity/{name}.txt")) for name in ("MayoSRS", "Bio-SimLex")}
    default = cache(lambda: _fitted(FitInputs("en"), table))

    def medical(inducer: Inducer) -> object:
        return Setting(table, sets).filled(lambda words: inducer.induce(words).vectors)

    with tempfile.TemporaryDirectory() as folder:
        splits, corpus = classification_data.load(data, "ohsumed"), Path(folder, "ohsumed.txt")
        corpus.write_text("".join(f"{text}\n" for text, _ in splits.train + splits.dev + splits.test), "utf8")
        results.get("corpus", partial(_corpus_gain, table, corpus))
        results.get("knowledge", lambda: _knowledge_gain(table, default(), ontologies))
        results.get("medical/The table alone", lambda: correlations(sets, lookup(table)))
        results.get("medical/Default", lambda: medical(default()))
        own = FitInputs("en", knowledge=ontologies, corpus=corpus)
        results.get("medical/Ontologies and Ohsumed", lambda: medical(_fitted(own, table)))
    for lang in LANGUAGES:
        results.get(f"language/{lang}", partial(_language, lang))
    results.get("export", partial(_export_effect, data))


if __name__ == "__main__":
    run(own_data)
