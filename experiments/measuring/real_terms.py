"""On real texts with marked terms: a corpus, `terms`, `train --terms` and `index`, each beside its rivals."""

import json
import random
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
import spacy
from sklearn.feature_extraction.text import TfidfVectorizer
from spacy.language import Language

import spacy_oov
from experiments.assets import asset
from experiments.command import run
from experiments.datasets.marked_terms import CORPORA, MarkedCorpus, read_records
from experiments.results import Results
from experiments.rivals import corpus_vectors
from spacy_oov.cli.reports.evaluation import Embed
from spacy_oov.files.sheets import write_rows
from spacy_oov.lists.candidates import Candidates
from spacy_oov.lists.similar_terms import similar_terms
from spacy_oov.lists.term_lists import read_term_list
from spacy_oov.sklearn import TextVectorizer
from spacy_oov.util.arrays import unit

Record = dict[str, Any]
_RIVALS = {"word2vec": "Word2Vec", "fastText": "FastText"}
_EPOCHS = 15  # of the rivals; a small corpus needs many
_GIVEN = 5
_LISTED = 100
_MOST_TESTED = 1_300


def marked_terms(records: Iterable[Record]) -> Counter[tuple[str, str]]:
    return Counter((term.lower(), kind) for record in records for term, kind in record["terms"])


def right_in_lists(corpus: MarkedCorpus, grow: Callable[[list[str]], Iterable[str]]) -> float:
    """From five common terms of a kind: the share of the first 100 others that are marked so at least once."""
    marked = marked_terms(corpus.records)
    shares = []
    for kind in sorted({kind for _, kind in marked}):
        common = [term for (term, own), _ in marked.most_common() if own == kind][:40]
        for seed in range(3):
            given = random.Random(seed).sample(common, _GIVEN)
            listed = [term for term in map(str.lower, grow(given)) if term not in given][:_LISTED]
            shares.append(sum((term, kind) in marked for term in listed) / _LISTED)
    return float(np.mean(shares))


def by_cosine(corpus: MarkedCorpus, embed: Embed) -> float:
    vectors = unit(embed([corpus.spelling[word] for word in corpus.candidates]))

    def grow(given: list[str]) -> list[str]:
        wanted = unit(embed([word for term in given for word in term.split()])).mean(axis=0)
        return [corpus.candidates[i] for i in np.argsort(-vectors @ wanted)[: 2 * _LISTED]]

    return right_in_lists(corpus, grow)


def by_terms(corpus: MarkedCorpus, embedder: spacy_oov.Embedder) -> float:
    candidates = Candidates.read(embedder, corpus.tokens)
    return right_in_lists(
        corpus, lambda given: [t.term for t in similar_terms(embedder, candidates, given, [], _LISTED)]
    )


def f1(nlp: Language, test: Sequence[Record]) -> float:
    wanted = {(i, *span) for i, record in enumerate(test) for span in record["label"]}
    docs = nlp.pipe(record["text"] for record in test)
    found = {(i, e.start_char, e.end_char, e.label_) for i, doc in enumerate(docs) for e in doc.ents}
    return 2 * len(wanted & found) / (len(wanted) + len(found))


def trained(data: Path, test: Sequence[Record], *options: object) -> float:
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "spacy_oov", "train", "builtin", data, Path(folder, "model"), *options]
        subprocess.run(list(map(str, command)), check=True, capture_output=True)
        return f1(spacy.load(Path(folder, "model")), test)


def matched(terms: Sequence[tuple[str, str]], test: Sequence[Record]) -> float:
    nlp = spacy.blank("en")
    ruler: Any = nlp.add_pipe("entity_ruler", config={"phrase_matcher_attr": "LOWER"})
    ruler.add_patterns([{"pattern": term, "label": label} for term, label in terms])
    return f1(nlp, test)


def some_terms(records: Sequence[Record]) -> list[tuple[str, str]]:
    """Of each kind, 30 of its 90 commonest."""
    common = [pair for pair, _ in marked_terms(records).most_common()]
    by_kind = ([pair for pair in common if pair[1] == kind][:90] for kind in sorted({kind for _, kind in common}))
    return [pair for own in by_kind for pair in random.Random(0).sample(own, 30)]


def duplicates(data: Path, folder: Path) -> dict[str, float]:
    """The mean reciprocal rank of a bug report's duplicate, with the reports as the corpus."""
    records = read_records(data, "corpora/seamonkey-bugs.jsonl.gz")
    texts = [record["text"] for record in records]
    places = {record["id"]: i for i, record in enumerate(records)}
    same = {i: [places[key] for key in record["duplicates"] if key in places] for i, record in enumerate(records)}
    asked = [i for i in same if same[i]]
    path = write_texts(folder / "bugs.jsonl", records)
    sparse = TfidfVectorizer(sublinear_tf=True).fit_transform(texts)
    scores = {"TF-IDF": (sparse[asked] @ sparse.T).toarray()}
    for name, corpus in (("Text vectors", None), ("Text vectors, with the corpus", path)):
        dense = TextVectorizer("builtin", corpus=corpus).fit_transform(texts)
        scores[name] = dense[asked] @ dense.T
    index = spacy_oov.load(corpus=path).index(dict(enumerate(texts)))
    scores["`index`"] = np.full((len(asked), len(texts)), -1.0)
    for row, hits in zip(scores["`index`"], index.search([texts[i] for i in asked], n=50), strict=True):
        row[[hit.id for hit in hits]] = [hit.score for hit in hits]
    for matrix in scores.values():
        matrix[np.arange(len(asked)), asked] = -2
    return {
        name: float(np.mean([1 / (row >= row[same[i]].max()).sum() for row, i in zip(matrix, asked, strict=True)]))
        for name, matrix in scores.items()
    }


def write_texts(path: Path, records: Iterable[Record]) -> Path:
    path.write_text("".join(json.dumps({"text": record["text"]}) + "\n" for record in records), "utf8")
    return path


def _vectors(results: Results, data: Path, name: str, folder: Path) -> None:
    corpus = MarkedCorpus(data, name)
    path = corpus.write(folder / "texts.jsonl")
    documents = [" ".join(words).lower() for words in corpus.tokens]

    @cache
    def embed_of(who: str) -> Embed:
        if who in _RIVALS:
            epochs = _EPOCHS if corpus.least == 1 else _EPOCHS // 3
            return corpus_vectors.train(_RIVALS[who], documents, [], 0, epochs=epochs, min_count=1)
        return spacy_oov.load(corpus=path if who == "corpus" else None).embed

    for who in (*_RIVALS, "alone", "corpus"):
        results.get(f"kinds/{name}/{who}", lambda who=who: corpus.kinds_apart(embed_of(who)))  # type: ignore[misc]
        if corpus.least == 1:
            results.get(f"lists/{name}/{who}", lambda who=who: by_cosine(corpus, embed_of(who)))  # type: ignore[misc]
    if corpus.least == 1:
        results.get(f"lists/{name}/terms", lambda: by_terms(corpus, spacy_oov.load(corpus=path)))


def _recognisers(results: Results, data: Path, name: str, folder: Path, seeds: int) -> None:
    train, test = (read_records(data, file) for file in CORPORA[name])
    test = test[:_MOST_TESTED]
    if name == "BC5CDR":
        terms = some_terms(train)
    else:
        terms = [item[:2] for item in read_term_list(asset(data, "corpora/fashion-patterns.jsonl"), "en")]
    write_rows(folder / "terms.csv", ["term", "label"], terms)
    texts = write_texts(folder / "texts.jsonl", train)
    results.get(f"listed/{name}/matcher", partial(matched, terms, test))
    for seed in range(seeds):
        options = ("--terms", folder / "terms.csv", "--seed", seed)
        results.get(f"listed/{name}/ours/{seed}", partial(trained, texts, test, *options))


def real_terms(data: Path, out: Path, seeds: int = 3) -> None:
    results = Results(out, {"given": _GIVEN, "listed": _LISTED})
    with tempfile.TemporaryDirectory() as made:
        folder = Path(made)
        for name in CORPORA:
            _vectors(results, data, name, folder)
        results.get("duplicates", partial(duplicates, data, folder))
        for name in ("Fashion posts", "BC5CDR"):
            _recognisers(results, data, name, folder, seeds)
    labelled = asset(data, "corpora/fashion-train.jsonl")
    test = read_records(data, "corpora/fashion-test.jsonl")
    scored = ("--dev", asset(data, "corpora/fashion-test.jsonl"))  # it decides no entity, and spares cross-validation
    for seed in range(seeds):
        for who, options in (("alone", []), ("corpus", ["--corpus", labelled])):
            results.get(f"labelled/{who}/{seed}", partial(trained, labelled, test, *options, *scored, "--seed", seed))


if __name__ == "__main__":
    run(real_terms)
