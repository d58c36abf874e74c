"""What no network may overrule."""

import pytest

from spacy_oov.spelling.derivation import derivation, may_correct
from spacy_oov.spelling.language import language_of
from tests.toy import cosine, toy_pipeline

ENGLISH = language_of("en")
KNOWN = {"activity", "medicated", "decrement", "accident", "sting"}


@pytest.mark.parametrize(
    ("typed", "meant", "allowed"),
    [
        ("hypotonus", "hypertonus", False),
        ("hypertonus", "hypotonus", False),
        ("granulocytosis", "agranulocytosis", False),
        ("unsalted", "salted", False),
        ("unfun", "fun", False),
        ("premedicated", "premeditated", False),
        ("decremental", "decrement", False),
        ("decremental", "detrimental", False),
        ("accidently", "accidentally", True),
        ("intersting", "interesting", True),
        ("bout", "about", True),
    ],
)
def test_a_correction_keeps_prefixes_and_stems(typed, meant, allowed):
    assert may_correct(typed, meant, derivation(typed, KNOWN, ENGLISH), ENGLISH) == allowed


@pytest.mark.parametrize(
    ("word", "meant"),
    [
        ("v1olin", "violin"),
        ("m0ns00n", "monsoon"),
        ("mu˙in", "muffin"),
        ("mu\uf001n", "muffin"),
        ("rnonkey", "monkey"),
        ("cloctor", "doctor"),
        ("violin1", None),
        ("H1N1", None),
        ("g0al", None),
    ],
)
def test_scanned_words(nlp, word, meant):
    assert nlp.get_pipe("oov_vectors").embedder.lookup([word]).corrections == [meant]


def test_protected_words_need_no_refit(expanded, nlp):
    careful = expanded(protect=["Thudner"])
    assert [token._.oov_correction for token in careful("thudner THUDNER blizard")] == [None, None, "blizzard"]
    assert nlp("thudner")[0]._.oov_correction == "thunder"
    assert careful.get_pipe("oov_vectors").to_bytes() == nlp.get_pipe("oov_vectors").to_bytes()


def test_own_terms_are_never_corrected_and_their_typos_are(expanded, write):
    terms = write("terms.csv", "term,synonyms\nZentra,trumpet\nBlizard Pro,violin\n")
    doc = expanded(knowledge=[terms], revise=True)("Zentar zentra blizard")
    assert [token._.oov_correction for token in doc] == ["Zentra", None, None]


@pytest.mark.parametrize("form", ["Doctor_innen", "Doctor*innen", "Doctor:in", "DoctorInnen", "Doctor/-innen"])
def test_a_german_gender_form_means_its_noun(form):
    nlp = toy_pipeline("de")
    nlp.add_pipe("oov_vectors")
    assert cosine(nlp.vocab[form].vector, nlp.vocab["doctor"].vector) > 0.8
    nlp.add_pipe("oov_context")
    assert cosine(nlp(form)[-1].vector, nlp.vocab["doctor"].vector) > 0.8
