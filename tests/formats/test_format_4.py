"""What 0.4 stored: a pipeline with a classifier and trained layers, its documents, a term index, a pickled vectorizer,
and an assisted pipeline without a table."""

import gzip
import json
import pickle
import warnings

import numpy as np
import pytest
import spacy
from spacy.tokens import DocBin

import spacy_oov
from tests.conftest import ROOT

FOLDER = ROOT / "tests" / "fixtures" / "format-4"
CASES = [{}, {"revise": False}, {"revise": True, "protect": ["leter"]}]


def load(settings):
    return spacy.load(FOLDER / "pipeline", config={"components": {"oov_vectors": settings}})


def word_answers(nlp, words):
    found = nlp.get_pipe("oov_vectors").embedder.lookup(words)
    return found.sources, np.c_[found.confidences, found.vectors]


def predictions(nlp, texts):
    """Per text: its classes' chances and its vector. Per token: what the trained layers make of it."""
    docs = list(nlp.pipe(texts))
    layers = [np.vstack(nlp.get_pipe(name).model.predict(docs)) for name in ("tagger", "by_letters")]
    return np.array([[*doc.cats.values(), *doc.vector] for doc in docs]), np.hstack(layers)


@pytest.fixture(scope="module")
def expected():
    return json.loads((FOLDER / "expected.json").read_text("utf8")) | dict(np.load(FOLDER / "expected.npz"))


@pytest.mark.parametrize("case", range(len(CASES)), ids=map(str, CASES))
def test_a_saved_pipeline_and_its_copy(case, expected, tmp_path):
    load(CASES[case]).to_disk(tmp_path / "again")
    for nlp in (load(CASES[case]), spacy.load(tmp_path / "again")):
        sources, numbers = word_answers(nlp, expected["words"])
        assert sources == expected["sources"][case]
        assert np.allclose(numbers, expected["word_numbers"][case], atol=1e-4)


def test_the_classifier_and_the_layers_predict_as_they_did(expected, tmp_path):
    load({}).to_disk(tmp_path / "again")
    for nlp in (load({}), spacy.load(tmp_path / "again")):
        with warnings.catch_warnings(action="error", category=UserWarning):
            by_text, by_token = predictions(nlp, expected["right_texts"])
        assert np.allclose(by_text, expected["by_text"], atol=1e-4)
        assert np.allclose(by_token, expected["by_token"], atol=1e-4)


def test_stored_docs_keep_their_edits_and_vectors(expected):
    stored = list(DocBin(store_user_data=True).from_disk(FOLDER / "docs.spacy").get_docs(load({}).vocab))
    assert [doc._.oov_corrected for doc in stored] == expected["corrected"]
    assert np.allclose([item._.oov_vector for doc in stored for item in (doc, *doc)], expected["stored"], atol=1e-4)


def test_a_term_index_is_not_rebuilt(expected, write):
    path = write("terms.index", gzip.decompress((FOLDER / "terms.index.gz").read_bytes()))
    with warnings.catch_warnings(action="error", category=UserWarning):
        found = spacy_oov.load(FOLDER / "pipeline").index(path).search(expected["queries"], n=1)
    assert [hits[0].id for hits in found] == expected["ids"]
    assert [hits[0].score for hits in found] == pytest.approx(expected["scores"], abs=1e-4)


def test_a_pickled_vectorizer_keeps_its_vectors(expected, monkeypatch):
    monkeypatch.chdir(ROOT)
    vectorizer = pickle.loads((FOLDER / "vectorizer.pickle").read_bytes())
    assert np.allclose(vectorizer.transform(expected["right_texts"]), expected["vectorized"], atol=1e-4)


def test_assist_without_a_table_keeps_its_settings():
    doc = spacy.load(FOLDER / "german")("Ich moechte das fuer naechste Woche")
    assert doc._.oov_corrected == "Ich möchte das fuer nächste Woche"
