import json

import pytest
import spacy
from spacy.tokens import DocBin

from spacy_oov import InputError
from spacy_oov.files.texts import read_corpus


def test_every_kind_of_corpus_gives_the_same_tokens(write, tmp_path):
    texts = ["A numbat, asleep.", "Café"]
    write("folder/b/2.txt", texts[1]), write("folder/a.txt", texts[0]), write("folder/.DS_Store", b"\0\xff")
    paths = [
        write("a.txt", "\ufeff" + "\r\n\r\n".join(texts)),
        write("a.jsonl", "".join(json.dumps({"id": 1, "Text": text}) + "\n" for text in texts)),
        write("a.spacy", DocBin(docs=spacy.blank("en").pipe(texts)).to_bytes()),
        tmp_path / "folder",
    ]
    for path in paths:
        assert list(read_corpus(path, "en")) == [["A", "numbat", ",", "asleep", "."], ["Café"]]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonl", '{"text": "a"}\n{"tex', "line 2: not valid JSON"),
        ("a.jsonl", '{"body": "a"}', "line 1: no string"),
        ("a.spacy", "junk", "not a whole"),
        ("a.txt", "\n\n", "no text"),
    ],
)
def test_bad_corpora(write, name, content, message):
    with pytest.raises(InputError, match=message):
        list(read_corpus(write(name, content), "en"))
