import textwrap

import pytest

from spacy_oov.text.abbreviations import definitions


def found(text):
    return {short: " ".join(text[start:end].split()) for short, start, end in definitions(text)}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ask the Harbour Safety Office (the “HSO”).", {"HSO": "Harbour Safety Office"}),
        ("a master service agreement (hereinafter, MSA)", {"MSA": "master service agreement"}),
        ("It fell. The U.K. Space Agency (UKSA) paid.", {"UKSA": "U.K. Space Agency"}),
        ("resistant S. aureus (RSA)", {"RSA": "resistant S. aureus"}),
        ("Summary\nBody mass index (BMI)", {"BMI": "Body mass index"}),
        ("one sign—body mass index (BMI)", {"BMI": "body mass index"}),
        ("İİİ had a\xa0low body mass index (BMI)", {"BMI": "body mass index"}),
        ("as in large institutions (Li, 2012)", {}),
        ("(i) stock and its insurance (ii) debts", {}),
        ("the initial volume (iv) was low", {"iv": "initial volume"}),
        ("grades (Ⓐs)", {}),
    ],
)
def test_definitions(text, expected):
    assert found(text) == expected


@pytest.mark.parametrize("width", range(12, 60, 7))
def test_wrapping_changes_nothing(width):
    text = "We logged the resting heart rate (RHR) and the QoL (quality of life) of the old men in our care."
    assert found(textwrap.fill(text, width)) == found(text) == {"RHR": "resting heart rate", "QoL": "quality of life"}
