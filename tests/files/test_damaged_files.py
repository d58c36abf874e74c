"""Whatever happens to a file, each of our parsers gives a value or an InputError."""

import gzip
from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from spacy_oov import InputError
from spacy_oov.cli.reports.export import read_word_list
from spacy_oov.cli.reports.pairs import read_pairs
from spacy_oov.files.texts import read_corpus
from spacy_oov.sources.knowledge.readers import read_knowledge
from spacy_oov.sources.table.vector_files import read_vectors
from spacy_oov.training.data import Dataset
from tests.sources.test_readers import GLOSSARY, LMF, OBO
from tests.sources.test_vector_files import BINARY, ROWS, archived
from tests.sources.test_wiktionary import LINES
from tests.toy import toy_lexicon, toy_pipeline


def knowledge(path):
    return read_knowledge(path, "en")


def labelled(path):
    data = Dataset.read(path, NLP)
    return [data.doc(example, NLP, data.labels) for example in data.examples]


NLP = toy_pipeline()
TOKENIZER = NLP.tokenizer
SAMPLES = {
    "v.txt": (read_vectors, "3 2\n" + ROWS),
    "glove.txt": (read_vectors, ROWS),
    "v.bin": (read_vectors, BINARY),
    "v.txt.gz": (read_vectors, gzip.compress(ROWS.encode(), mtime=0)),
    "v.zip": (read_vectors, archived(".zip", {"v.txt": ROWS.encode()})),
    "v.tar.gz": (read_vectors, archived(".tar.gz", {"v.txt": ROWS.encode()})),
    "k.csv": (knowledge, GLOSSARY),
    "k.tsv": (knowledge, 'term\tdefinition\nzork\t"a\nhorn"\nblick\t"wet" cough\n'),
    "k.obo": (knowledge, OBO),
    "k.xml": (knowledge, LMF),
    "k.jsonl": (knowledge, LINES),
    "k.tab": (knowledge, "# Toy\teng\n01885498-n\teng:lemma\tzork\n"),
    "pairs.csv": (read_pairs, "Title\nid,word1,word2,score\n1,a,b,1.5\n2,c,d,2\n3,e,f,3\n"),
    "pairs.txt": (read_pairs, "a b 1.5\nc d 2\ne f 3\n"),
    "texts.jsonl": (lambda path: list(read_corpus(path, "en", TOKENIZER)), '{"text": "a b"}\n{"text": "\\ud83d c"}\n'),
    "words.txt": (read_word_list, "a\t1\nb c\n"),
    "a.conllu": (labelled, "1-2\tim" + "\t_" * 8 + "".join(f"\n{i}\ta\t_\tX\tY\t_\t_\t_\t_\tname=B-A" for i in (1, 2))),
    "a.csv": (labelled, 'text,label\na b,x\nc d,"[1, 0]"\ne f,x;y\n'),
    "b.csv": (labelled, "sentence_id,word,tag\n1,a,B-X\n1,b,O\n1,b,O\n2,c,O\n2,c,O\n"),
    "a.json": (
        labelled,
        '[{"data": {"t": "a b"}, "annotations": [{"result": [{"value": {"start": 0, "end": 1, "labels": ["X"]}}]}]}]',
    ),
    "a.jsonl": (
        labelled,
        '{"text": "a b", "label": [[0, 1, "X"]]}\n{"tokens": ["a"], "ner_tags": ["O"], "answer": "accept"}\n',
    ),
    "a.yml": (labelled, "nlu:\n- intent: a\n  examples: |\n    - [b](c) d\n"),
    "tags.tsv": (labelled, "do\tVB\nit\tPRP\n\n#\tSYM\n"),
    "entities.tsv": (labelled, "New\tB-LOC\nYork\tI-LOC\n\nit\tO\n"),
}
MARKS = [*(bytes([byte]) for byte in b'\0\t\n\r "!#,-.019:;<>[\\]{}\xc3\xff'), b"", b"null", b"1e99", b"[]"]
EDITS = st.lists(
    st.tuples(st.floats(0, 1), st.sampled_from([0, 0, 1, 1, 3, 20, 10**6]), st.sampled_from(MARKS)),
    min_size=1,
    max_size=4,
)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", SAMPLES)
@settings(max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(EDITS)
def test_a_damaged_file_gives_a_value_or_an_input_error(write, monkeypatch, name, edits):
    monkeypatch.setattr("spacy_oov.sources.knowledge.readers.omw.read_pack", lambda _: toy_lexicon())
    reader, content = SAMPLES[name]
    content = content.encode() if isinstance(content, str) else content
    for place, lost, mark in edits:
        at = int(place * len(content))
        content = content[:at] + mark + content[at + lost :]
    with suppress(InputError):
        assert reader(write(name, content)) is not None
