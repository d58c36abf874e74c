"""Pipelines, packs and docs of format 2 go on giving their own vectors, sources and confidences."""

import json

import numpy as np
import pytest
import spacy
from spacy.tokens import DocBin

from spacy_oov.sources.knowledge.pack import read_source
from spacy_oov.util.arrays import unit
from tests.conftest import ROOT
from tests.toy import cosine

FOLDER = ROOT / "tests" / "fixtures" / "format-2"
CASES = [{}, {"revise": True}, {"revise": ["typos"], "restore_pruned": True}, {"sources": ["donor", "terms"]}]


def load(settings):
    return spacy.load(FOLDER / "pipeline", config={"components": {"oov_vectors": settings}})


def measure(nlp, inputs):
    found, docs = nlp.get_pipe("oov_vectors").embedder.lookup(inputs["words"]), list(nlp.pipe(inputs["texts"]))
    in_context = [[1, *item.vector] for doc in docs for item in (doc, *doc)]
    return found.sources, np.vstack([np.c_[found.confidences, found.vectors], in_context])


@pytest.fixture(scope="module")
def expected():
    return json.loads((FOLDER / "expected.json").read_text("utf8"))


@pytest.mark.parametrize("case", range(len(CASES)), ids=map(str, CASES))
def test_a_saved_pipeline(case, expected):
    sources, numbers = measure(load(CASES[case]), expected)
    assert sources == expected["labels"][case][0]
    assert np.allclose(numbers, np.load(FOLDER / "expected.npy")[case], atol=1e-4)


def test_packs():
    donor, dictionary = read_source(FOLDER / "donor.pack"), read_source(FOLDER / "words.pack")
    assert (donor.name, donor.codes.shape) == ("donor", (len(donor.words), 6))
    assert (dictionary.role, len(dictionary.ids), len(dictionary.misspellings)) == ("dictionary", 20, 1)


def test_stored_docs(expected):
    nlp = load({})
    stored = DocBin(store_user_data=True).from_disk(FOLDER / "docs.spacy").get_docs(nlp.vocab)
    for doc, fresh in zip(stored, nlp.pipe(expected["texts"]), strict=True):
        assert np.allclose(doc._.oov_vector, fresh.vector, atol=1e-4)
        assert [str(token._.oov_long_form) for token in doc] == [str(token._.oov_long_form) for token in fresh]


def test_a_phrase_that_opens_with_an_abbreviation_weighed_as_one_word(nlp):
    doc, vector = nlp("VPC violin fever"), nlp.vocab["kitten"].vector
    stored = {"oov_context": [1, True], "oov_word": [3, vector], "oov_definition": [4, 10], "oov_phrase": [10, vector]}
    doc.user_data = {("._.", name, 0, None): value for name, value in stored.items()}
    embedder = nlp.get_pipe("oov_vectors").embedder
    rows = unit(np.array([vector, 0.6 * vector + 0.4 * doc[1].vector, doc[2].vector]))
    assert cosine(doc._.oov_vector, np.array([0.5, 0.5, *embedder.weights(["fever"])]) @ rows) > 0.9999
