"""Vector files, word pairs, corpora, and the project's training data."""

import gzip
import json

import numpy as np
import pytest
import spacy
from gensim.models import KeyedVectors
from spacy.tokens import DocBin

from experiments.classification_data import read_own
from experiments.tagging_data import read_tagged
from spacy_oov import InputError
from spacy_oov.corpus import read_corpus
from spacy_oov.tools.pairs import Pairs, read_pairs
from spacy_oov.tools.vector_files import read_vectors, write_vectors
from tests.toy import toy_table

ROWS = "cat 1.0 2.0\nat 5 3.0 4e0\n\xa0 -5.0 6.0\n"
BINARY = b"2 2\ncat " + np.array([1, 2], "<f4").tobytes() + b"\ndog " + np.array([3, 4], "<f4").tobytes() + b"\n"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("glove.txt", ROWS),
        ("w2v.txt", "3 2\n" + ROWS),
        ("ft.vec", "\ufeff3 2 \r\n" + ROWS.replace("\n", " \r\n") + "\r\n"),
        ("ft.vec.gz", gzip.compress(f"3 2\n{ROWS}".encode())),
        ("twice.txt", ROWS + "cat 9.0 9.0"),
    ],
)
def test_text_vectors(write, name, content):
    table = read_vectors(write(name, content))
    assert table.words == ["cat", "at 5", "\xa0"]
    assert table.data.tolist() == [[1, 2], [3, 4], [-5, 6]]


@pytest.mark.parametrize("name", ["v.txt", "v.bin", "v.bin.gz", "v.vec.gz"])
def test_vectors_go_to_gensim_and_back_exactly(tmp_path, name):
    table, binary = toy_table(), ".bin" in name
    write_vectors(table, tmp_path / name)
    theirs = KeyedVectors.load_word2vec_format(str(tmp_path / name), binary=binary)
    theirs.save_word2vec_format(str(tmp_path / f"again-{name}"), binary=binary)
    back = read_vectors(tmp_path / f"again-{name}")
    assert back.words == table.words
    assert np.array_equal(back.data, table.data)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (ROWS + "dog 1.0\n", "line 4: 1 numbers .*'dog', where the file has 2"),
        (ROWS + "dog 1.0 2.0 3.0\n", "line 4: 3 numbers"),
        (ROWS + "dog 1.0 nan\n", "line 4: NaN"),
        (ROWS + "dog 1.0 1e99\n", "line 4: NaN or infinity"),
        ("5 2\n" + ROWS, "line 4: the file ends after 3 rows"),
        (BINARY[:-5], "row 2: the file ends"),
        ("My vectors\n" + ROWS, "line 1: expected a word and its numbers"),
        ("999999999 300\n", "limits"),
        ("", "holds no vectors"),
    ],
)
def test_bad_vectors(write, content, message):
    with pytest.raises(InputError, match=f"v.txt.*{message}"):
        read_vectors(write("v.txt", content))


def test_a_truncated_gzip_file(write):
    with pytest.raises(InputError, match="cut short"):
        read_vectors(write("v.txt.gz", gzip.compress(ROWS.encode() * 500)[:-20]))


@pytest.mark.parametrize(
    "content",
    [
        "a\tb\t1.5\nc\td\t2\ne\tf\t3\n",
        "\ufeffa b 1.5\r\n\r\nc  d  2\r\ne f 3",
        "My pairs;;\nWord 1;Word 2;Score\na;b;1,5\nc;d;2\n;;\ne;f;3\n",
        'id,word1,word2,POS,length,SimLex999\n1,a,b,N,7,1.5\n2,"c",d,V,7,2\n3,e,f,N,7,3\n',
    ],
)
def test_pairs(write, content):
    assert read_pairs(write("pairs.txt", content)) == Pairs(["a", "c", "e"], ["b", "d", "f"], [1.5, 2, 3])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a\tb\t1\nc\td\tn/a\ne\tf\t3\n", "line 2"),
        ("a\tb\nc\td\t2\ne\tf\t3\ng\th\t4\n", "line 1"),
        ("a,b,NaN\nc,d,2\ne,f,3\ng,h,4\n", "line 1"),
        ("a,b,1,5\nc,d,2,5\ne,f,3,0\n", "one score or two columns"),
        ("just words\n", "no line with two words"),
    ],
)
def test_bad_pairs(write, content, message):
    with pytest.raises(InputError, match=message):
        read_pairs(write("pairs.txt", content))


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


def test_every_kind_of_labelled_data_gives_the_same_texts(write, tmp_path):
    items = [(f"text, number {i}", "ab"[i % 2]) for i in range(20)]
    for i, (text, label) in enumerate(items):
        write(f"classes/{label}/{i}.txt", text)
    paths = [
        write("a.csv", "Text,Label\r\n" + "".join(f'"{text}",{label}\r\n' for text, label in items)),
        write("a.tsv", "label\ttext\n" + "".join(f"{label}\t{text}\n" for text, label in items)),
        write("a.jsonl", "".join(json.dumps({"text": text, "label": label}) + "\n" for text, label in items)),
        tmp_path / "classes",
    ]
    for splits in map(read_own, paths):
        assert sorted(splits.train + splits.dev + splits.test) == sorted(items)
        assert len(splits.test) == 4


@pytest.mark.parametrize(
    "content",
    [
        "do\tVB\nn't\tRB\n\n#\tSYM\n",
        "\ufeffword tag\r\ndo VB\r\nn't  RB|JJ\r\n\r\n\r\n# SYM",
        "# text = x\n1-2\tdon't"
        + "\t_" * 8
        + "\n1\tdo\t_\tAUX\tVB"
        + "\t_" * 5
        + "\n2\tn't\t_\tPART\tRB"
        + "\t_" * 5
        + "\n\n1\t#\t_\tSYM"
        + "\t_" * 6,
    ],
)
def test_tagged_sentences(write, content):
    assert read_tagged(write("a.txt", content)) == [[("do", "VB"), ("n't", "RB")], [("#", "SYM")]]


def test_a_word_without_its_tag(write):
    with pytest.raises(InputError, match="line 2: 1 columns"):
        read_tagged(write("a.txt", "do\tVB\nit\n"))
