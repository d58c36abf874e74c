"""Annotation tools' exports are read as the tools mean them, or refused."""

import json

import pytest
import spacy

from spacy_oov import InputError
from spacy_oov.training.data import Dataset
from spacy_oov.training.near_copies import near_copies
from spacy_oov.training.reading.records import Choices
from tests.training.test_reading import lines

NLP = spacy.blank("en")
NAMES = ["Ann", "Bob", "Cyd", "Dee", "Eve", "Fay"]


@pytest.fixture
def read(write):
    return lambda name, content, **choices: Dataset.read(write(name, content), NLP, Choices(**choices))


def entities(data):
    return [[(e.text[start:end], label) for start, end, label in e.marks] for e in data.examples]


def test_a_half_done_export_is_refused_until_its_blanks_are_explained(read):
    done = [{"text": f"{name} rang {i} times", "label": [[0, 3, "PER"]]} for i, name in enumerate(NAMES * 5)]
    content = lines([*done, *({"text": f"Gus wrote {i} notes", "label": []} for i in range(40))])
    with pytest.raises(InputError, match=r"last 40 texts.*--blanks"):
        read("a.jsonl", content)
    assert [len(read("a.jsonl", content, blanks=blanks).examples) for blanks in ("unknown", "no")] == [30, 70]


def test_offsets_in_utf16_units(read):
    records = [{"text": f"🙂🙂 met {name} and left", "label": [[9, 12, "PER"]], "Comments": []} for name in NAMES]
    assert entities(read("a.jsonl", lines(records))) == [[(name, "PER")] for name in NAMES]


def test_a_cell_that_starts_with_a_space_keeps_its_offsets(read):
    rows = "".join(f'"  {name} rang","[[2, 5, ""PER""]]"\n' for name in NAMES)
    assert entities(read("a.csv", f"text,label\n{rows}")) == [[(name, "PER")] for name in NAMES]


def test_label_studios_answer_wins_over_an_imported_label(read):
    records = [
        {"text": f"note {name}", "label": "old", "topic": "ab"[i % 2], "annotator": 1, "annotation_id": i + 1}
        for i, name in enumerate(NAMES)
    ]
    try:
        assert read("a.json", json.dumps(records)).labels == ["a", "b"]
    except InputError as error:
        assert "--column label=" in str(error)
    assert read("a.json", json.dumps(records), label="topic").labels == ["a", "b"]


def test_a_yes_to_one_span_leaves_the_rest_unknown(read):
    span = {"start": 0, "end": 3, "label": "PER"}
    data = read("a.jsonl", lines([{"text": "Ann met Bob", "spans": [span], "answer": "accept", "_view_id": "ner"}]))
    assert [token.ent_iob_ for token in data.doc(data.examples[0], NLP)] == ["B", "", ""]


def test_brat(write, tmp_path):
    write("brat/a.txt", "Ann lives in Bath")
    write("brat/a.ann", "T1\tPER 0 3\tAnn\nT2\tLOC 13 17\tBath\nR1\tIn Arg1:T1 Arg2:T2\n")
    assert entities(Dataset.read(tmp_path / "brat", NLP)) == [[("Ann", "PER"), ("Bath", "LOC")]]


def test_webanno(read):
    head = "#FORMAT=WebAnno TSV 3.3\n#T_SP=de.tudarmstadt.ukp.dkpro.core.api.ner.type.NamedEntity|value\n\n\n"
    words = "#Text=Ann Lee rang\n1-1\t0-3\tAnn\tPER[1]\t\n1-2\t4-7\tLee\tPER[1]\t\n1-3\t8-12\trang\t_\t\n"
    assert entities(read("a.tsv", head + words)) == [[("Ann Lee", "PER")]]


def test_parquet_and_a_nested_key(read, tmp_path):
    pyarrow = pytest.importorskip("pyarrow")
    parquet = pytest.importorskip("pyarrow.parquet")
    records = [{"doc": {"body": f"note {name}"}, "label": "ab"[i % 2]} for i, name in enumerate(NAMES)]
    parquet.write_table(pyarrow.Table.from_pylist(records), tmp_path / "a.parquet")
    from_parquet = Dataset.read(tmp_path / "a.parquet", NLP, Choices(text="doc.body"))
    for data in (from_parquet, read("a.jsonl", lines(records), text="doc.body")):
        assert [(e.text, e.labels) for e in data.examples[:2]] == [("note Ann", ["a"]), ("note Bob", ["b"])]


def test_folders_of_tables_are_no_classes(write, tmp_path):
    for year in (2023, 2024):
        write(f"data/{year}/a.csv", f"text,label\nlate in {year},time\ndear in {year},price\n")
    assert Dataset.read(tmp_path / "data", NLP).labels == ["time", "price"]


def test_two_tag_sets_are_never_mixed(read):
    words = [("It", "PRON", "PRP"), ("rained", "VERB", "_"), ("today", "NOUN", "_")]
    content = "".join(f"{i}\t{w}\t_\t{u}\t{x}\t_\t_\t_\t_\t_\n" for i, (w, u, x) in enumerate(words, 1))
    assert read("a.conllu", content).examples[0].tags == ["PRON", "VERB", "NOUN"]


def test_a_stray_zero_among_blanks_is_asked_about(read):
    content = "text,a,b\nfirst,1,0\n" + "".join(f"note {name},1,\nline {name},,1\n" for name in NAMES)
    with pytest.raises(InputError, match="--blanks no"):
        read("a.csv", content)
    assert read("a.csv", content, blanks="no").examples[1].denied == {"b"}


def test_a_reply_is_a_near_copy_and_a_template_is_not():
    ticket = "My card was swallowed by the machine outside the station on Monday"
    reply = f"Thanks for writing to us today. You said: {ticket}. We have sent a new one by post, and are sorry."
    alerts = [f"Request {1000 + 37 * i} failed with status {status}" for i, status in enumerate([401, 404, 500] * 20)]
    groups = near_copies([ticket, reply, *alerts])
    assert groups[0] == groups[1]
    assert len(set(groups[2:].tolist())) >= 3
