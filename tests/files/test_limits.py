import gzip
from functools import partial

import pytest

from spacy_oov.errors import InputError
from spacy_oov.sources.knowledge.readers import read_knowledge
from spacy_oov.sources.table.vector_files import read_vectors

ENTRY = '{"word": "cat", "lang_code": "en", "senses": [{"glosses": ["an animal"]}]}\n'
knowledge = partial(read_knowledge, lang="en")


@pytest.mark.parametrize(
    ("name", "record", "limit", "read"),
    [
        ("a.obo.gz", "[Term]\nid: A:1\nname: cat\n", "sources.knowledge.readers.obo.MAX_TERMS", knowledge),
        ("a.jsonl.gz", ENTRY, "sources.knowledge.readers.wiktionary.MAX_SENSES", knowledge),
        ("a.jsonl.gz", ENTRY.replace(": ", ":"), "sources.knowledge.readers.wiktionary.MAX_SENSES", knowledge),
        ("a.tab.gz", "02121620-n\teng:lemma\tcat\n", "sources.knowledge.readers.omw.MAX_LINES", knowledge),
        ("a.txt.gz", "cat 0.1 0.2\n", "sources.table.vector_files.MAX_ROWS", read_vectors),
    ],
)
def test_a_file_past_its_limit_is_refused_before_it_is_parsed(write, monkeypatch, name, record, limit, read):
    monkeypatch.setattr(f"spacy_oov.{limit}", 50)
    assert len(read(write(name, gzip.compress((record * 50).encode()))).words) > 0
    broken_early = record * 30 + "not a record\n" + record * 30
    with pytest.raises(InputError, match=f"{name} has over 50 "):
        read(write(name, gzip.compress(broken_early.encode())))


def test_other_languages_do_not_count_towards_wiktionarys_limit(write, monkeypatch):
    monkeypatch.setattr("spacy_oov.sources.knowledge.readers.wiktionary.MAX_SENSES", 50)
    lexicon = knowledge(write("a.jsonl", ENTRY.replace('"en"', '"enm"') * 100 + ENTRY))
    assert len(lexicon.ids) == 1
