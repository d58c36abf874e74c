"""Pipelines saved by the first release go on giving their own vectors, sources, confidences and predictions."""

import json
import warnings

import numpy as np
import pytest
import spacy
from spacy.tokens import Doc

from tests.conftest import ROOT

FOLDER = ROOT / "tests" / "fixtures" / "format-1-full"
EXPECTED = json.loads((FOLDER / "expected.json").read_text("utf8"))
CASES = list(zip(EXPECTED["cases"], np.load(FOLDER / "expected.npy"), strict=True))


def load(case):
    return spacy.load(FOLDER / case["fit"], config={"components": {"oov_vectors": case["settings"]}})


def agrees(nlp, case, numbers):
    doc = Doc(nlp.vocab, words=EXPECTED["words"])
    doc = nlp.get_pipe("oov_vectors")(doc)
    found = [[token._.oov_confidence, *token.vector] for token in doc]
    return [token._.oov_source for token in doc] == case["sources"] and np.allclose(found, numbers, atol=1e-4)


@pytest.mark.parametrize(("case", "numbers"), CASES, ids=[f"{case['fit']} {case['settings']}" for case, _ in CASES])
def test_vectors_sources_and_confidences(case, numbers, tmp_path):
    nlp = load(case)
    assert agrees(nlp, case, numbers)
    nlp.to_disk(tmp_path / "again")
    assert agrees(spacy.load(tmp_path / "again"), case, numbers)


def test_a_trained_model_predicts_as_it_did_and_does_not_warn(tmp_path):
    spacy.load(FOLDER / "all").to_disk(tmp_path / "again")
    with warnings.catch_warnings(action="error", category=UserWarning):
        for nlp in map(spacy.load, (FOLDER / "all", tmp_path / "again")):
            for text, cats in EXPECTED["cats"].items():
                assert nlp(text).cats == pytest.approx(cats, abs=1e-4)
