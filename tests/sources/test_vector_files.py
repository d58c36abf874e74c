"""Vector files."""

import bz2
import gzip
import io
import lzma
import pickle
import tarfile
import zipfile

import numpy as np
import pytest

from spacy_oov import InputError
from spacy_oov.sources.table.vector_files import read_vectors, write_vectors
from tests.toy import toy_table

ROWS = "cat 1.0 2.0\nat 5 3.0 4e0\n\xa0 -5.0 6.0\n"
BINARY = b"2 2\ncat " + np.array([1, 2], "<f4").tobytes() + b"\ndog " + np.array([3, 4], "<f4").tobytes() + b"\n"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("glove.txt", ROWS),
        ("w2v.txt", "3 2\n" + ROWS),
        ("ft.vec", "\ufeff3 2 \r\n" + ROWS.replace("\n", " \r\n") + "\r\n"),
        ("ft.vec.gz", gzip.compress(f"3 2\n{ROWS}".encode(), mtime=0)),
        ("twice.txt", ROWS + "cat 9.0 9.0"),
    ],
)
def test_text_vectors(write, name, content):
    table = read_vectors(write(name, content))
    assert table.words == ["cat", "at 5", "\xa0"]
    assert table.data.tolist() == [[1, 2], [3, 4], [-5, 6]]


@pytest.mark.parametrize("name", ["v.txt", "v.bin", "v.bin.gz", "v.vec.gz"])
def test_vectors_go_to_gensim_and_back_exactly(tmp_path, name):
    KeyedVectors = pytest.importorskip("gensim.models").KeyedVectors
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


def archived(name, files):
    buffer = io.BytesIO()
    if name.endswith(".zip"):
        with zipfile.ZipFile(buffer, "w") as archive:
            for member, content in files.items():
                archive.writestr(member, content)
    else:
        with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
            for member, content in files.items():
                info = tarfile.TarInfo(member)
                info.size = len(content)
                archive.addfile(info, io.BytesIO(content))
    return buffer.getvalue()


@pytest.mark.parametrize("name", ["v.vec.zip", "v.tar.gz", "v.bin.bz2", "v.bin.xz"])
def test_as_tables_are_published(write, name):
    packers = {"bz2": bz2.compress, ".xz": lzma.compress}
    content = (
        packers[name[-3:]](BINARY) if name[-3:] in packers else archived(name, {"README": b"x", "a/v.bin": BINARY})
    )
    assert read_vectors(write(name, content)).data.tolist() == [[1, 2], [3, 4]]


@pytest.mark.parametrize("end", [b"\n", b""])
def test_binary_keys_with_spaces(write, end):
    words = ["ice cream", "cat", "New York City", "a b", *(f"w{i}" for i in range(3_000))]
    data = np.random.default_rng(0).normal(size=(len(words), 20)).astype("<f4")
    body = b"".join(word.encode() + b" " + row.tobytes() + end for word, row in zip(words, data, strict=True))
    table = read_vectors(write("v.bin", b"%d 20\n" % len(words) + body))
    assert table.words == words and np.array_equal(table.data, data)


@pytest.mark.parametrize("header", [b"", b"5 2\n"])
def test_odd_text_keys(write, header):
    rows = b"web 2.0 0.125 0.250\n 1.000 1.000\ncaf\xc3 1.000 1.000\ncat 3.000 4.000\ndog 5.000 6.000\n"
    with pytest.warns(UserWarning, match="skipped 2 rows"):
        table = read_vectors(write("v.txt", header + rows))
    assert (table.words, table.data[0].tolist()) == (["web 2.0", "cat", "dog"], [0.125, 0.25])


@pytest.mark.parametrize("key", ["/c/en/{}", "{}|NOUN"])
def test_tagged_keys_are_noticed(write, key):
    with pytest.warns(UserWarning, match="carry a tag"):
        read_vectors(write("v.txt", "".join(f"{key.format(word)} 1.0 2.0\n" for word in ("cat", "dog"))))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("v.model", pickle.dumps({"a": 1}), "is a pickle"),
        ("v.npy", b"\x93NUMPY\x01\x00", "is a numpy array"),
        ("v.bin", b"\xba\x16\x4f\x2f\x0c\0", "is a fastText model"),
        ("v.zip", archived(".zip", {"50d.txt": b"", "100d.txt": b""}), "2 data files .50d.txt, 100d.txt"),
        ("v.txt.gz", gzip.compress(b"a" * 10**7, mtime=0), "line 1: over 400,000 characters"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_files_are_called_what_they_are(write, name, content, message):
    with pytest.raises(InputError, match=message):
        read_vectors(write(name, content))
