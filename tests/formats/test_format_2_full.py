"""A pipeline of format 2 in which every stored constant acts: misspelt rows, cautions, emoji, splits and the overlay."""

import json
import pickle
from dataclasses import replace

import numpy as np
import pytest
import spacy
from spacy.tokens import DocBin

from tests.conftest import ROOT
from tests.formats.test_format_2 import measure

FOLDER = ROOT / "tests" / "fixtures" / "format-2-full"
CASES = [{}, {"revise": True}, {"revise": ["typos"], "restore_pruned": True}]
TYPOS = {"sofarrigon", "lubeccupen", "focuvun"}
EDITED = [1, 2]  # the texts that have those
TUNING = """stretch most_stretch sharpening doubt_stretch doubt_sharpening doubt_below blind_below verbatim_share
    lexicon_bonus dictionary_bonus rare_bonus own_floor fixed_floor fixed_confidence restoring_bonus restoring_sharpening
    shared_row least_confidence least_chance kept_spelling doubtful_correction row_chance handle_mark phrase_confidence
    compound_confidence unmarked_confidence revision revision_bonus revision_sharpening row_sharpening revision_rank
    common_rank full_confidence phrase_share"""
CONTEXTS = "context_below context_weight context_words"
SPELLER = "typo_caution row_caution split_caution split_bonus unrelated_bonus foreign_caution"
# These are limits, which act only on the most extreme words.
LIMITS = {"most_stretch": 2, "least_confidence": 0.95, "row_chance": 0.8, "context_below": 0.01}
LIMITS |= {"verbatim_share": 1.5, "own_floor": 9, "least_chance": 0.4}


def load(settings):
    return spacy.load(FOLDER / "pipeline", config={"components": {"oov_vectors": settings}})


@pytest.fixture(scope="module")
def expected():
    return json.loads((FOLDER / "expected.json").read_text("utf8"))


@pytest.fixture(scope="module")
def pipelines():
    return [load(settings) for settings in CASES]


def owned_by_the_fit(nlp, expected):
    """The rows of all but the typos and their texts, whose corrections are the installed release's."""
    rows = [True] * len(expected["words"])
    for doc in map(nlp.make_doc, expected["texts"]):
        tokens = [token.text not in TYPOS for token in doc]
        rows += [all(tokens), *tokens]
    return np.array(rows)


def agrees(nlp, case, expected):
    (sources, numbers), rows = measure(nlp, expected), owned_by_the_fit(nlp, expected)
    wanted = np.load(FOLDER / "expected.npy")[case]
    return sources == expected["labels"][case][0] and np.allclose(numbers[rows], wanted[rows], atol=1e-4)


def stored_docs_agree(nlp, expected):
    stored = DocBin(store_user_data=True).from_disk(FOLDER / "docs.spacy").get_docs(nlp.vocab)
    vectors = [item._.oov_vector for doc in stored for item in (doc, *doc)]
    return np.allclose(vectors, np.load(FOLDER / "expected.npy")[0, len(expected["words"]) :, 1:], atol=1e-4)


@pytest.mark.parametrize("case", range(len(CASES)), ids=map(str, CASES))
def test_a_saved_pipeline_and_its_copy(case, expected, tmp_path):
    nlp = load(CASES[case])
    assert agrees(nlp, case, expected)
    nlp.to_disk(tmp_path / "again")
    assert agrees(spacy.load(tmp_path / "again"), case, expected)


def test_it_corrects_listed_words(expected):
    sources, corrections = expected["labels"][1]
    assert sum(source == "revised" and bool(word) for source, word in zip(sources, corrections, strict=True)) > 10


def changed(fit, name):
    if name in ("calibration", "row_noise"):
        return replace(fit, **{name: None})
    parts = {"tuning": TUNING, "speller": SPELLER, "in_document": CONTEXTS}
    part = next(part for part, names in parts.items() if name in names.split())
    value = LIMITS.get(name, 0.8 * getattr(getattr(fit, part), name))
    return replace(fit, **{part: replace(getattr(fit, part), **{name: value})})


@pytest.mark.parametrize("constant", f"{TUNING} {SPELLER} {CONTEXTS} calibration row_noise".split())
def test_the_fixture_notices_a_change_to_each_stored_constant(constant, pipelines, expected):
    def agrees_after_the_change(case, nlp):
        embedder = nlp.get_pipe("oov_vectors").embedder
        stored = embedder.source.stored
        embedder.source.stored = replace(stored, fit=changed(stored.fit, constant))
        embedder.forget()
        try:
            return agrees(nlp, case, expected) and (case > 0 or stored_docs_agree(nlp, expected))
        finally:
            embedder.source.stored = stored

    assert not all(agrees_after_the_change(case, nlp) for case, nlp in enumerate(pipelines))


def test_stored_docs(expected):
    nlp = load({})
    stored = list(DocBin(store_user_data=True).from_disk(FOLDER / "docs.spacy").get_docs(nlp.vocab))
    assert stored_docs_agree(nlp, expected)
    for doc, fresh in zip(stored, nlp.pipe(expected["texts"]), strict=True):
        assert [str(token._.oov_long_form) for token in doc] == [str(token._.oov_long_form) for token in fresh]


def test_a_pickled_text_vectorizer(expected, monkeypatch):
    monkeypatch.chdir(ROOT)
    vectorizer = pickle.loads((FOLDER / "vectorizer.pickle").read_bytes())
    differences = vectorizer.transform(expected["texts"]) - np.load(FOLDER / "vectorizer.npy")
    assert np.allclose(np.delete(differences, EDITED, axis=0), 0, atol=1e-4)
    assert vectorizer.get_params()["revise"] is True
