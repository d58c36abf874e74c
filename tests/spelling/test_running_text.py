"""Corrections in real sentences, on the builtin table."""

import json

import pytest
from spacy.matcher import Matcher

pytestmark = pytest.mark.models


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Teh PAYMNET was  late.", "The PAYMENT was  late."),
        ("it came two days leter than planned", "it came two days later than planned"),
        ("I sent a leter to him", "I sent a letter to him"),
        ("you sent the wrong parcle", "you sent the wrong parcel"),
        ("chek the bil", "check the bill"),
        ("My card was de clined", "My card was declined"),
        ("good manage-\nment here", "good management here"),
        ("thx, pls call the ppl", "thanks, please call the people"),
        ("r u goin home?", "are you going home?"),
        ("I need to transfer money into myaccount", "I need to transfer money into my account"),
        ("my acount, acording to the adress", "my account, according to the address"),
        ("my farnily is in hosp1tal", "my family is in hospital"),
    ],
)
def test_corrected_text(english, text, expected):
    assert english(text)._.oov_corrected == expected


@pytest.mark.parametrize(
    "text",
    [
        "We had n = 20 and r = .5 at 10 u per dose (b).",
        "I have 2 dogs and vitamin b tablets.",
        "Hypoactivity and nonurologic pain followed in premedicated rats.",
        "The multicenter pretreatment study of atopic patients found H1N1.",
        "Post it under #myaccount, and vice versa.",
        "We read about Vasco da Gama at gate B4, with an m8 nut.",
        "Senator Lott bought a Shure microphone in Woking.",
        "Tests for ova followed another bout.",
        "a well-\nknown fact",
        "",
    ],
)
def test_right_text_stays(english, text):
    assert english(text)._.oov_corrected == text


def test_a_capital_and_a_recurrence_make_a_correction_less_sure(english):
    once, named, often = (
        english(text)[2] for text in ("we met bosten today", "we met Bosten today", "we met bosten today " * 6)
    )
    assert once._.oov_correction == "boston"
    assert all(not t._.oov_correction or t._.oov_confidence < once._.oov_confidence for t in (named, often))


def test_spans_tokens_and_the_matcher(english):
    doc = english("I read\nthe newsspaper todday")
    assert (doc[3:5]._.oov_corrected, doc[4]._.oov_corrected, doc[1]._.oov_corrected) == (
        "the newspaper",
        "newspaper",
        "read",
    )
    for pattern in ({"oov_corrected": "newspaper"}, {"oov_correction": {"IN": ["newspaper"]}}):
        matcher = Matcher(english.vocab)
        matcher.add("found", [[{"_": pattern}]])
        assert [span.text for span in matcher(doc, as_spans=True)] == ["newsspaper"]


def test_the_command(cli, write):
    texts = write("texts.txt", "A newsspaper\r\n\r\n  the blizard\n")
    assert (
        cli("correct", "builtin", texts, "--protect", write("keep.txt", "blizard\n"))
        == "A newspaper\n\n  the blizard\n"
    )
    first = json.loads(cli("correct", "builtin", texts, "--json").splitlines()[0])
    (change,) = first["changes"]
    assert first["text"][change["start"] : change["end"]] == change["text"] == "newsspaper"
    assert change["correction"] == "newspaper" and change["confidence"] > 0.7


@pytest.mark.parametrize("word", ["pydantic", "Pozza", "dizocilpine", "newsspaper", "recieve", "destract", "myaccount"])
def test_a_lone_word_is_corrected_as_lookup_corrects_it(english, word):
    (expected,) = english.get_pipe("oov_vectors").embedder.lookup([word]).corrections
    assert english(word)[0]._.oov_correction == expected


def test_code_in_markdown_stays(cli, write, tmp_path):
    code = "\n```python\nfor indx in recieve: pritn\n```\n\n    newsspaper\n"
    texts = write("t.md", f"A newsspaper{code}")
    cli("correct", "builtin", texts, "--out", tmp_path / "o.md")
    assert (tmp_path / "o.md").read_text() == cli("correct", "builtin", texts) == f"A newspaper{code}"
