"""Pipelines saved by the first release go on giving their own vectors, sources, confidences and predictions."""

import json
import warnings

import numpy as np
import pytest
import spacy
from spacy.tokens import Doc

from spacy_oov import InputError
from spacy_oov.formats import fits as migrations
from tests.conftest import ROOT

FOLDER = ROOT / "tests" / "fixtures" / "format-1-full"
EXPECTED = json.loads((FOLDER / "expected.json").read_text("utf8"))
CASES = list(zip(EXPECTED["cases"], np.load(FOLDER / "expected.npy"), strict=True))


def load(case):
    return spacy.load(FOLDER / case["fit"], config={"components": {"oov_vectors": case["settings"]}})


def agrees(nlp, case, numbers):
    found = nlp.get_pipe("oov_vectors").embedder.lookup(EXPECTED["words"])
    vectors = [token.vector for token in Doc(nlp.vocab, words=EXPECTED["words"])]
    return found.sources == case["sources"] and np.allclose(np.c_[found.confidences, vectors], numbers, atol=1e-4)


@pytest.mark.parametrize(("case", "numbers"), CASES, ids=[f"{case['fit']} {case['settings']}" for case, _ in CASES])
def test_vectors_sources_and_confidences(case, numbers, tmp_path):
    nlp = load(case)
    assert agrees(nlp, case, numbers)
    nlp.to_disk(tmp_path / "again")
    assert agrees(spacy.load(tmp_path / "again"), case, numbers)


def test_a_trained_model_predicts_as_it_did_and_does_not_warn(tmp_path):
    spacy.load(FOLDER / "all").to_disk(tmp_path / "again")
    with warnings.catch_warnings(action="error", category=UserWarning):
        warnings.filterwarnings("ignore", ".*W095")  # spaCy's own, if it is older than the one that saved the fixture
        for nlp in map(spacy.load, (FOLDER / "all", tmp_path / "again")):
            for text, cats in EXPECTED["cats"].items():
                assert nlp(text).cats == pytest.approx(cats, abs=1e-4)


@pytest.mark.parametrize(
    "constant",
    [
        *(
            "stretch most_stretch sharpening doubt_stretch doubt_sharpening verbatim_share lexicon_bonus own_floor".split()
        ),
        *("fixed_floor fixed_confidence restoring_bonus shared_row least_confidence unmarked_confidence".split()),
        *("inflected_weight other_case_weight most_senses".split()),
    ],
)
def test_the_fixtures_notice_a_change_to_each_stored_constant(constant, monkeypatch):
    values = migrations._TUNING_1 if constant in migrations._TUNING_1 else migrations._SENSES_1
    # Three are limits, which act only on the most extreme words.
    changed = {"most_stretch": 4.5, "least_confidence": 0.3, "most_senses": 11}.get(
        constant, 0.8 * values[constant] or 0.8
    )
    monkeypatch.setitem(values, constant, changed)
    assert not all(agrees(load(case), case, numbers) for case, numbers in CASES)


def test_revise_asks_for_a_new_fit():
    with pytest.raises(InputError, match=r"format 1\. Fit anew"):
        load({"fit": "all", "settings": {"revise": True}})
