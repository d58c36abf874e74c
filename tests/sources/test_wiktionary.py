import gzip
import json

import pytest
import spacy

from spacy_oov import InputError
from spacy_oov.sources.knowledge.readers import read_knowledge
from tests.toy import topic_of, toy_pipeline


def entry(word, *senses, lang="en", **more):
    return {"word": word, "lang_code": lang, "pos": "noun", "senses": list(senses), **more}


ENTRIES = [
    {"title": "Module:x", "redirect": "y"},
    entry("zork", {"glosses": ["A kitten or badger."], "tags": ["obsolete"]}, {"glosses": ["A trumpet or violin."]},
          forms=[{"form": "zorkim", "tags": ["plural"]}, {"form": "en-noun", "tags": ["inflection-template"]}]),
    entry("blick", {"glosses": ["Unclear."], "synonyms": [{"word": "fever"}]}, hypernyms=[{"word": "symptom"}]),
    entry("plome", {"glosses": ["Alternative form of zork"], "tags": ["alt-of"], "alt_of": [{"word": "zork"}]}),
    entry("quaf", {"glosses": ["Alternative spelling of blick."]}),
    entry("wreng", {"glosses": ["plural of zork"], "form_of": [{"word": "zork"}]}),
    entry("yot", {"glosses": ["Misspelling of yacht."], "tags": ["alt-of", "misspelling"], "alt_of": [{"word": "yacht"}]}),
    entry("Zug", {"glosses": ["wagon"]}, lang="de"),
]  # fmt: skip
LINES = "".join(json.dumps(item) + "\n" for item in ENTRIES)


def test_all_that_an_entry_says_is_used(cli, plain_model, write, tmp_path):
    cli("pack", write("wiki.jsonl.gz", gzip.compress(LINES.encode())), tmp_path / "a.pack")
    cli("fit", plain_model, tmp_path / "out", "--knowledge", tmp_path / "a.pack", "--no-recent", "--revise-only", "own")
    nlp = spacy.load(tmp_path / "out")
    words = {
        "zork": "music",
        "zorkim": "music",
        "plome": "music",
        "wreng": "music",
        "blick": "medicine",
        "quaf": "medicine",
    }
    assert {word: topic_of(nlp, word) for word in words} == words
    doc = nlp("zork numbat Zug yot fever")
    assert [token._.oov_source for token in doc] == ["wiki", "wordnet", "features", "features", "table"]
    assert doc[3]._.oov_correction == "yacht"


def test_another_language(write):
    nlp = toy_pipeline("de")
    nlp.add_pipe("oov_vectors").initialize(knowledge=write("wiki.jsonl", LINES))
    assert [token._.oov_source for token in nlp("Zug zork")] == ["wiki", "features"]
    with pytest.raises(InputError, match="Its languages: en, de"):
        read_knowledge(write("wiki.jsonl", LINES), "fi")


@pytest.mark.parametrize(
    ("line", "message"), [('{"word": ', "not valid JSON"), ('{"word": "a", "senses": [1]}', "Wiktextract")]
)
def test_a_bad_line(write, line, message):
    with pytest.raises(InputError, match=f"line 9: .*{message}"):
        read_knowledge(write("wiki.jsonl", LINES + line), "en")
