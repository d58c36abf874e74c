"""Train, check, mend the labels, label the rest, and train again."""

import csv
import json
import zipfile

import numpy as np
import openpyxl
import pytest
import spacy

from spacy_oov.cli import main
from spacy_oov.training.predictions import Task
from spacy_oov.training.reading.records import Labelled
from spacy_oov.training.report import report_on
from tests.toy import TOPIC_WORDS, toy_texts

ROWS = [(f"{text} 4111111111111111", "=music" if topic == "music" else topic) for text, topic in toy_texts(90)]
WRONG = ("walrus pigeon beaver", "=music")
NEW = [(text, "=music" if topic == "music" else topic) for text, topic in toy_texts(20, seed=1)]


def as_csv(header, rows):
    return header + "\n" + "".join(",".join(map(str, row)) + "\n" for row in rows)


def rows_of(path):
    return list(csv.reader(path.read_text("utf-8-sig").splitlines(True)))


@pytest.fixture(scope="module")
def model(saved, tmp_path_factory):
    folder = tmp_path_factory.mktemp("loop")
    (folder / "t.csv").write_text(as_csv("text,label", [*ROWS[:5], WRONG, *ROWS[5:]]))
    with pytest.raises(SystemExit, match="0"):
        main(["train", str(saved), *(str(folder / name) for name in ("t.csv", "model")), "--review", f"{folder}/r.csv"])
    return folder / "model"


def test_the_wrong_label_comes_first(model):
    header, first, *rest = rows_of(model.parent / "r.csv")
    assert header == ["row", "text", "label", "predicted", "score"] and len(rest) == len(ROWS)
    assert first[:4] == ["7", WRONG[0], "'=music", "animal"]


def test_the_model_holds_no_training_text(model):
    assert not [path for path in model.rglob("*") if path.is_file() and b"4111111111111111" in path.read_bytes()]


def test_evaluate(cli, model, write, tmp_path):
    rows = [(i, text, label.upper()) for i, (text, label) in enumerate([*NEW[:-1], ("kitten rabbit", "<B>")])]
    data, page = write("t.csv", as_csv("id,text,label", rows)), tmp_path / "page.html"
    report = json.loads(cli("evaluate", model, data, "--json", "--html", page))["textcat"]
    assert report["score"] == 0.95 and report["labels"][0]["label"] == "<B>"
    assert "&lt;B&gt;" in page.read_text("utf8") and "<B>" not in page.read_text("utf8")
    assert "accuracy 0.950" in cli("evaluate", model, data)


def test_a_pipeline_that_cannot_do_it_says_so(cli, saved, write):
    data = write("t.csv", as_csv("id,text,label", [(1, "a cat", 0), (2, "a dog", 1), (3, "a cow", 1)]))
    assert "no trained component" in cli("evaluate", saved, data, fails=True)
    assert "no classifier, tagger or entity recogniser" in cli("predict", saved, data, fails=True)


def test_the_report():
    task = Task("textcat", ("a", "b"))
    scored = [("a", 0.9), ("a", 0.8), ("a", 0.4), ("b", 0.1)]
    predictions = [task.compare_chances(Labelled("", 0, [own]), {"a": a, "b": 1 - a}) for own, a in scored]
    report = report_on("textcat", predictions, np.arange(4), "")
    assert (report.score, report.baseline) == (0.75, 0.75)
    assert report.interval == pytest.approx((0.301, 0.954), abs=1e-3)
    assert report.labels == [("b", 0.5, 1, pytest.approx(2 / 3), 1), ("a", 1, pytest.approx(2 / 3), 0.8, 3)]
    assert report.macro_f1 == pytest.approx((0.8 + 2 / 3) / 2) and (0.7, 0.75, 1) in report.thresholds


def test_a_labelled_table_keeps_all_that_it_had(cli, model, write, tmp_path):
    content = 'Export\r\nid;text;score\r\n007;"violin; piano";=1+1\r\n8\r\n\r\n9;qwxzk vbnmq;\r\n'
    cli("predict", model, write("t.csv", content), "--out", out := tmp_path / "o.csv", "--min-score", 0.6)
    title, header, first, empty, blank, strange = out.read_bytes().decode().split("\r\n")[:-1]
    assert (title, header, empty, blank) == ("Export", "id;text;score;predicted_2;score_2", "8;;;;", "")
    assert first.startswith('007;"violin; piano";=1+1;\'=music;0.') and strange.startswith("9;qwxzk vbnmq;;;0.")


def test_a_labelled_workbook(cli, model, tmp_path):
    (book := openpyxl.Workbook()).active.append(["text", "n"])
    book.active.append(["violin piano", "=1+1"])
    book.active["D2"].number_format = "0.00"
    book.save(tmp_path / "t.xlsx")
    cli("predict", model, tmp_path / "t.xlsx", "--out", out := tmp_path / "o.xlsx")
    header, row = openpyxl.load_workbook(out, read_only=True).active.iter_rows()
    assert [cell.value for cell in header] == ["text", "n", "predicted", "score"]
    assert [cell.data_type for cell in row] == ["s", "f", "s", "n"] and row[2].value == "=music"
    with zipfile.ZipFile(tmp_path / "t.xlsx") as before, zipfile.ZipFile(out) as after:
        assert [name for name in before.namelist() if before.read(name) != after.read(name)] == [
            "xl/worksheets/sheet1.xml"
        ]


def test_plain_texts_are_printed(cli, model, write):
    printed = cli("predict", model, write("t.txt", "kitten rabbit\n\n"))
    assert [line.split("\t")[::2] for line in printed.splitlines()] == [["animal", "kitten rabbit"], ["", ""]]


def test_predicted_entities_train_again(cli, saved, write, tmp_path):
    pets = TOPIC_WORDS["animal"][:6]
    records = [
        {"text": f"{pet} {text}", "label": [[0, len(pet), "PET"]]} for pet in pets for text in TOPIC_WORDS["music"][:5]
    ]
    data = write("t.jsonl", "".join(json.dumps(record) + "\n" for record in records))
    cli("train", saved, data, tmp_path / "model", "--steps", 20)
    cli("predict", tmp_path / "model", data, "--out", out := tmp_path / "o.jsonl")
    assert [json.loads(line)["predicted"] for line in out.read_text().splitlines()] == [r["label"] for r in records]
    wrong = write("w.jsonl", out.read_text() + json.dumps({"text": f"{pets[0]} violin", "predicted": []}))
    cli("evaluate", tmp_path / "model", wrong, "--column", "label=predicted", "--review", tmp_path / "r.csv")
    ((row, _, words, label, predicted, *_),) = rows_of(tmp_path / "r.csv")[1:]
    assert (row, words, label, predicted) == ("31", pets[0], "", "PET")


def test_explain(cli, model):
    (found,) = json.loads(cli("explain", model, "kitten rabbit violin", "--json"))
    assert found["labels"][0][0] == "animal" and found["words_against"][0][0] == "violin"
    assert {word for word, _ in found["words_for"]} == {"kitten", "rabbit"}


def test_dev_is_not_learned_and_its_overlap_is_named(cli, saved, write, tmp_path, capsys):
    data, dev = write("t.csv", as_csv("text,label", ROWS)), write("d.csv", as_csv("text,label", [*NEW, ROWS[0]]))
    cli("train", saved, data, tmp_path / "a")
    with pytest.raises(SystemExit, match="0"):
        main(["train", *map(str, (saved, data, tmp_path / "b", "--dev", dev))])
    assert "overlaps" in capsys.readouterr().err
    assert spacy.load(tmp_path / "a")(NEW[0][0]).cats == spacy.load(tmp_path / "b")(NEW[0][0]).cats


def test_outputs_are_checked_first_and_lose_nothing(cli, saved, write, tmp_path):
    data, out = write("t.csv", as_csv("text,label", ROWS)), tmp_path / "model"
    assert "Cannot write" in cli("train", saved, tmp_path / "absent.csv", data / "model", fails=True)
    assert "outside that folder" in cli("train", saved, data, out, "--review", out / "r.csv", fails=True)
    cli("train", saved, data, out)
    (out / ".git" / "refs").mkdir(parents=True)
    cli("train", saved, data, out, "--force")
    assert (out / ".git" / "refs").is_dir()
    assert "inputs" in cli("predict", out, data, "--out", data, "--force", fails=True)


@pytest.mark.parametrize("file", ["config.cfg", "meta.json", "tokenizer"])
def test_a_damaged_model_is_named(cli, saved, write, tmp_path, file):
    spacy.load(saved).to_disk(tmp_path / "model")
    write(f"model/{file}", "[damaged")
    assert "Cannot open" in cli("correct", tmp_path / "model", write("t.txt", "a"), fails=True)
