"""What 0.3 stored: an assisted pipeline with a trained model, its documents, a term index and pickled vectorizers."""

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

FOLDER = ROOT / "tests" / "fixtures" / "format-3"
CASES = [{}, {"revise": False}, {"revise": True, "protect": ["leter"]}]
EDITED = [0, 1, 2, 3, 4, 6]  # the texts with typos


def load(settings):
    return spacy.load(FOLDER / "pipeline", config={"components": {"oov_vectors": settings}})


def measure(nlp, inputs):
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "This model was trained with")
        found, docs = nlp.get_pipe("oov_vectors").embedder.lookup(inputs["words"]), list(nlp.pipe(inputs["texts"]))
    in_context = [[doc.cats["a"], *item.vector] for doc in docs for item in (doc, *doc)]
    return found.sources, np.vstack([np.c_[found.confidences, found.vectors], in_context])


def owned_by_the_fit(nlp, expected):
    """The rows of the words, and of all texts but those that have corrections, which are the installed release's."""
    sizes = [len(expected["words"]), *(len(nlp.make_doc(text)) + 1 for text in expected["texts"])]
    return np.repeat([True, *(i not in EDITED for i in range(len(expected["texts"])))], sizes)


@pytest.fixture(scope="module")
def expected():
    return json.loads((FOLDER / "expected.json").read_text("utf8"))


@pytest.mark.parametrize("case", range(len(CASES)), ids=map(str, CASES))
def test_a_saved_pipeline_and_its_copy(case, expected, tmp_path):
    load(CASES[case]).to_disk(tmp_path / "again")
    for nlp in (load(CASES[case]), spacy.load(tmp_path / "again")):
        (sources, numbers), rows = measure(nlp, expected), owned_by_the_fit(nlp, expected)
        assert sources == expected["labels"][case][0]
        assert np.allclose(numbers[rows], np.load(FOLDER / "expected.npy")[case][rows], atol=1e-4)


def test_stored_docs(expected):
    nlp = load({})
    stored = list(DocBin(store_user_data=True).from_disk(FOLDER / "docs.spacy").get_docs(nlp.vocab))
    assert [doc._.oov_corrected for doc in stored] == expected["labels"][0][-1]
    vectors = [item._.oov_vector for doc in stored for item in (doc, *doc)]
    assert np.allclose(vectors, np.load(FOLDER / "expected.npy")[0, len(expected["words"]) :, 1:], atol=1e-4)


def test_a_pickled_vectorizer_keeps_its_vectors(expected, monkeypatch):
    monkeypatch.chdir(ROOT)
    vectorizer = pickle.loads((FOLDER / "vectorizer.pickle").read_bytes())
    for copy in (vectorizer, pickle.loads(pickle.dumps(vectorizer))):
        differences = copy.transform(expected["signed"]) - np.load(FOLDER / "vectorizer.npy")
        assert np.allclose(np.delete(differences, EDITED, axis=0), 0, atol=1e-4)


@pytest.mark.models
def test_a_classifier_behind_a_builtin_vectorizer_keeps_its_predictions(expected):
    vectorizer, head = (
        pickle.loads((FOLDER / "builtin-vectorizer.pickle").read_bytes()),
        np.load(FOLDER / "builtin-head.npy"),
    )
    scores = vectorizer.transform(expected["asked"]) @ head[:, 1:].T + head[:, 0]
    assert np.mean(scores.argmax(axis=1) == expected["predicted"]) >= 0.98


@pytest.mark.models
@pytest.mark.filterwarnings("ignore:.*is rebuilt")
def test_a_term_index(write):
    index = spacy_oov.load().index(write("terms.index", gzip.decompress((FOLDER / "terms.index.gz").read_bytes())))
    found = index.search(["diabetis", "high blood pressure", "asthma"], n=1)
    assert [hits[0].id for hits in found] == ["D003920", 6973, "D001249"]
