"""What is corrected in a whole text, and what is not."""

import re

import pytest
import spacy

import spacy_oov

pytestmark = pytest.mark.models


@pytest.mark.parametrize(
    "text",
    [
        "Call `recieve_data()` or see https://example.org/recieve for the details.",
        "It lives in /usr/lib/enviroment and reads {adress} from cfg.defualt_path.",
        "The tokenizer memoizes each bytestring before the linter runs.",
        "The colour of the aluminium was analysed twice.",
        "Wir haben heute keine Zeit und kommen morgen wieder.",
        "hahahhaha that was great",
    ],
)
def test_what_is_left_alone(english, text):
    assert english(text)._.oov_corrected == text


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("The `foo` module was seperated from the rest.", "The `foo` module was separated from the rest."),
        ("It is'nt here", "It isn't here"),
        ("I like it alot", "I like it a lot"),
        ("I dont know why the paymnet failed", "I don't know why the payment failed"),
    ],
)
def test_the_attributes_agree(english, text, meant):
    doc = english(text)
    assert doc._.oov_corrected == doc[:]._.oov_corrected == meant


def test_protected_patterns():
    nlp = spacy_oov.assist(spacy.blank("en"), protect=["recie*", re.compile(r"sepe\w+")])
    assert nlp("We recieved a seperate paymnet")._.oov_corrected == "We recieved a seperate payment"


def test_a_ruler_and_a_merger_after_assist():
    nlp = spacy_oov.assist(spacy.blank("en"))
    patterns = [{"label": "X", "pattern": "credit payment"}, {"label": "Y", "pattern": "Recieve"}]
    nlp.add_pipe("entity_ruler", config={"phrase_matcher_attr": "NORM"}).add_patterns(patterns)
    nlp.add_pipe("merge_entities")
    found = [(entity.label_, entity[0].norm_) for entity in nlp("a credit paymnet to recieve").ents]
    assert found == [("X", "credit payment"), ("Y", "recieve")]
