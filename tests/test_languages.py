from functools import cache

import pytest
import spacy

import spacy_oov
from spacy_oov.sources.knowledge import word_lists, wordnets
from spacy_oov.spelling.building.vocabulary import language_words
from spacy_oov.spelling.dictionary import keys_of
from spacy_oov.util.languages import is_language

pytestmark = pytest.mark.models


def test_assist_restores_accents_without_a_table(tmp_path):
    nlp = spacy_oov.assist(spacy.blank("de"))
    nlp.to_disk(tmp_path)
    for pipeline in (nlp, spacy.load(tmp_path)):
        doc = pipeline("Wir koennen die Pruefung spaeter schon machen, Herr Goethe")
        assert doc._.oov_corrected == "Wir können die Prüfung später schon machen, Herr Goethe"
    assert doc[1].norm_ == "können"


def test_a_loaded_pipeline_without_a_table_is_refused_at_once(tmp_path):
    spacy.blank("fr").to_disk(tmp_path)
    with pytest.raises(spacy_oov.TableError, match="spacy download fr_core_news_md"):
        spacy.load(tmp_path).add_pipe("oov_vectors")


def test_a_failed_assist_changes_nothing():
    nlp = spacy.blank("yo")
    with pytest.raises(spacy_oov.TableError, match="no dictionary"):
        spacy_oov.assist(nlp)
    assert nlp.component_names == [] and nlp("a b").text == "a b"


def test_language_codes():
    assert is_language("kmr", "kmr") and "je" in word_lists.frequencies("hr") and "ang" in word_lists.frequencies("tl")


def test_the_shipped_links():
    assert any("chien" in link for link in wordnets.shipped_links("fr")) and not wordnets.shipped_links("yo")


@pytest.mark.parametrize(
    ("lang", "lemmas", "slips"),
    [
        ("fr", {"être": "être", "etre": "être", "côté": "côté", "cote": "cote"}, {"etre"}),
        ("es", {"días": "día", "dias": "día"}, {"dias"}),
        ("pl", {"życie": "życie", "Zycie": "Zyta", "swoją": "swój", "swoja": "swój"}, {"zycie"}),
        ("ro", {"casă": "casă", "casa": "casă"}, set()),
        ("de", {"möchte": "mögen", "mochte": "mögen"}, set()),
    ],
)
def test_a_listed_form_without_its_accents_is_no_word(lang, lemmas, slips, monkeypatch):
    shares = {word.lower(): 1e-5 if word.isascii() else 1e-4 for word in lemmas}
    monkeypatch.setattr(word_lists, "frequencies", lambda _: shares)
    monkeypatch.setattr(word_lists, "lemmas", cache(lambda _: lemmas))
    is_word = language_words(lang).dictionary.has(keys_of(list(shares)))
    assert {word for word, is_listed in zip(shares, is_word, strict=True) if not is_listed} == slips


@pytest.mark.parametrize(
    ("lang", "texts"),
    [
        ("nl", {"Na veel commissiewerk heb ik een afspraaak.": "Na veel commissiewerk heb ik een afspraak."}),
        ("el", {"ΥΠΟΥΡΓΕΙΟ ΠΑΙΔΕΙΑΣ": None, "την ικανοποίησή μας": None, "οι προδιαγραφες": "οι προδιαγραφές"}),
        (
            "ro",
            {
                "Am prins un peşte mare.": None,
                "Este în afara casei şi a oraşuuli.": "Este în afara casei şi a oraşului.",
            },
        ),
        ("hi", {"भारत सरकाार ने कहा": "भारत सरकार ने कहा"}),
    ],
)
def test_a_language_keeps_its_words_and_letters(lang, texts):
    nlp = spacy_oov.assist(spacy.blank(lang))
    assert {text: nlp(text)._.oov_corrected for text in texts} == {text: right or text for text, right in texts.items()}


def test_correct_needs_no_table_and_refuses_another_language(cli, write):
    texts = write("t.txt", "Ich moechte ueber diestraße nach Hause.\n")
    assert cli("correct", "blank:de", texts) == "Ich möchte über die Straße nach Hause.\n"
    assert "blank:nl" in cli("correct", "builtin", texts, "--lang", "nl", fails=True)
