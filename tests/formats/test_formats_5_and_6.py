"""What 0.5 and 0.6 stored: a fit with a corpus, a recogniser from `train`, a classifier, documents, a term index, and
an assisted pipeline without a table."""

import gzip
import json
import pickle
import warnings

import numpy as np
import pytest
import spacy
from spacy.tokens import DocBin

import spacy_oov
from spacy_oov.training.record import TrainingRecord
from tests.conftest import ROOT
from tests.formats.pinned import CASES, load, predictions, word_answers


@pytest.fixture(scope="module", params=["format-5", "format-6"])
def folder(request):
    return ROOT / "tests" / "fixtures" / request.param


@pytest.fixture(scope="module")
def expected(folder):
    return json.loads((folder / "expected.json").read_text("utf8")) | dict(np.load(folder / "expected.npz"))


@pytest.mark.parametrize("case", range(len(CASES)), ids=map(str, CASES))
def test_a_saved_pipeline_and_its_copy(case, folder, expected, tmp_path):
    load(folder, CASES[case]).to_disk(tmp_path / "again")
    for nlp in (load(folder, CASES[case]), spacy.load(tmp_path / "again")):
        sources, numbers = word_answers(nlp, expected["words"])
        assert sources == expected["sources"][case]
        assert np.allclose(numbers, expected["word_numbers"][case], atol=1e-4)


def test_the_classifier_and_the_recogniser_predict_as_they_did(folder, expected, tmp_path):
    load(folder, {}).to_disk(tmp_path / "again")
    for nlp in (load(folder, {}), spacy.load(tmp_path / "again")):
        with warnings.catch_warnings(action="error", category=UserWarning):
            by_text, entities = predictions(nlp, expected["right_texts"])
        assert np.allclose(by_text, expected["by_text"], atol=1e-4)
        assert entities == expected["entities"] and any(entities)


def test_stored_docs_keep_their_edits_and_vectors(folder, expected):
    stored = list(DocBin(store_user_data=True).from_disk(folder / "docs.spacy").get_docs(load(folder, {}).vocab))
    assert [doc._.oov_corrected for doc in stored] == expected["corrected"]
    assert np.allclose([item._.oov_vector for doc in stored for item in (doc, *doc)], expected["stored"], atol=1e-4)


def test_a_term_index_is_not_rebuilt(folder, expected, write):
    path = write("terms.index", gzip.decompress((folder / "terms.index.gz").read_bytes()))
    with warnings.catch_warnings(action="error", category=UserWarning):
        found = spacy_oov.load(folder / "pipeline").index(path).search(expected["queries"], n=1)
    assert [hits[0].id for hits in found] == expected["ids"]
    assert [hits[0].score for hits in found] == pytest.approx(expected["scores"], abs=1e-4)


def test_assist_without_a_table_keeps_its_words_and_settings(folder):
    nlp = spacy.load(folder / "german")
    assert len(nlp.get_pipe("oov_assist").vocabulary.known.forms) == 3_000
    assert nlp("Ich moechte das fuer naechste Woche")._.oov_corrected == "Ich möchte das fuer nächste Woche"


def test_a_recogniser_keeps_its_scores_and_what_it_remembers_of_its_data():
    folder = ROOT / "tests" / "fixtures" / "format-6"
    nlp = load(folder, {})
    texts = json.loads((folder / "expected.json").read_text("utf8"))["right_texts"]
    scores = [entity._.oov_score for doc in nlp.pipe(texts) for entity in doc.ents]
    assert scores == pytest.approx(np.load(folder / "expected.npz")["entity_scores"], abs=1e-4)
    frames = ["We paid {} last week", "The order from {} is late", "{} sent a new card", "Please call {} today"]
    learned = [frame.format(name) for frame in frames for name in ("Quibix", "Zentara", "Morvex", "Halden")]
    assert TrainingRecord.read(nlp).learned(learned)[0] == 16


def test_a_pickled_vectorizer_keeps_its_vectors(monkeypatch):
    monkeypatch.chdir(ROOT)
    folder = ROOT / "tests" / "fixtures" / "format-6"
    texts = json.loads((folder / "expected.json").read_text("utf8"))["right_texts"]
    vectorizer = pickle.loads((folder / "vectorizer.pickle").read_bytes())
    assert np.allclose(vectorizer.transform(texts), np.load(folder / "expected.npz")["vectorized"], atol=1e-4)
