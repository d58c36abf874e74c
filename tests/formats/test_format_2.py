"""Pipelines, packs and docs of format 2 go on giving their own vectors, sources, confidences and corrections."""

import json

import numpy as np
import pytest
import spacy
from spacy.tokens import DocBin

from spacy_oov.knowledge.pack import read_source
from tests.conftest import ROOT

FOLDER = ROOT / "tests" / "fixtures" / "format-2"
CASES = [{}, {"revise": True}, {"revise": ["typos"], "restore_pruned": True}, {"sources": ["donor", "terms"]}]


def load(settings):
    return spacy.load(FOLDER / "pipeline", config={"components": {"oov_vectors": settings}})


def measure(nlp, inputs):
    found, docs = nlp.get_pipe("oov_vectors").embedder.lookup(inputs["words"]), list(nlp.pipe(inputs["texts"]))
    in_context = [[1, *item.vector] for doc in docs for item in (doc, *doc)]
    return [found.sources, found.corrections], np.vstack([np.c_[found.confidences, found.vectors], in_context])


@pytest.fixture(scope="module")
def expected():
    return json.loads((FOLDER / "expected.json").read_text("utf8"))


@pytest.mark.parametrize("case", range(len(CASES)), ids=map(str, CASES))
def test_a_saved_pipeline(case, expected):
    labels, numbers = measure(load(CASES[case]), expected)
    assert labels == expected["labels"][case]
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
