import csv
import datetime
import io
import json
import zipfile

import openpyxl
import pytest
import xlsxwriter

from spacy_oov import InputError
from spacy_oov.cli.reports.pairs import read_pairs
from spacy_oov.files.disk import read_lines
from spacy_oov.files.rewriting import rewrite
from spacy_oov.files.texts import read_texts
from spacy_oov.search.catalogue import read_catalogue
from spacy_oov.sources.knowledge.readers import read_knowledge


@pytest.fixture
def workbook(tmp_path):
    def make(*sheets, formats=None):
        book = openpyxl.Workbook()
        for rows in sheets:
            sheet = book.create_sheet()
            for row in rows:
                sheet.append(row)
        for cell, pattern in (formats or {}).items():
            sheet[cell].number_format = pattern
        book.save(tmp_path / "book.xlsx")
        return tmp_path / "book.xlsx"

    return make


@pytest.mark.parametrize(
    "header",
    ["comment_id,comment", "Post ID;Post", "note_type|Review Text", "Subject\ttext", '"a,\nb",Body', "body,text"],
)
def test_a_plain_heading_is_taken(write, header):
    gap = next(gap for gap in ";|\t," if gap in header)
    assert list(read_texts(write("t.csv", f"An export\r\n\r\n{header}\r\n17{gap}a cat\r\n"))) == ["a cat"]


@pytest.mark.parametrize(
    ("header", "flags"),
    [
        ("comment,reply body,message", "--column text=comment or --column text=message"),
        ("id,Customer Comment,n", "--column 'text=Customer Comment'"),
        ("comment_id,comment_date,n", "--column text=HEADING"),
        ("text,n,Text", "--column text=1 or --column text=3"),
    ],
)
def test_otherwise_the_user_is_asked(write, header, flags):
    with pytest.raises(InputError, match=flags):
        list(read_texts(write("t.csv", f"{header}\n1,2,3\n")))


def test_a_table_without_a_header_is_read_by_number(write):
    path = write("t.txt", "good\ta cat\nbad\ta dog\n")
    with pytest.raises(InputError, match="--column"):
        list(read_texts(path))
    assert list(read_texts(path, {"text": "2"})) == ["a cat", "a dog"]


@pytest.mark.parametrize(
    "content",
    [
        "id,name,long wait\nK,Kettle,19\nT,Toaster,25\n",
        "Store ID,SKU,Name\nV,K,Kettle\nV,T,Toaster\n",
        "Item Code,maker_name,item_name\nK,Acme,Kettle\nT,Acme,Toaster\n",
    ],
)
def test_a_catalogues_other_columns_are_left_out(write, content):
    with pytest.warns(UserWarning, match="not used"):
        assert read_catalogue(write("c.csv", content), "en") == [("K", "Kettle"), ("T", "Toaster")]


def test_a_doubtful_id_is_asked_about(write):
    path = write("c.csv", "name,area code\nKettle,20\nToaster,20\n")
    with pytest.raises(InputError, match="--column 'id=area code', or --column id= to read none"):
        read_catalogue(path, "en")
    with pytest.warns(UserWarning, match="area code"):
        assert read_catalogue(path, "en", {"id": ""}) == [("Kettle", "Kettle"), ("Toaster", "Toaster")]


def test_a_named_heading_must_be_in_some_input(write, cli, saved):
    write("in/a.csv", "Frage\nkitten\n"), write("in/b.csv", "text\nviolin\n")
    folder = write("in/c.txt", "piano").parent
    assert json.loads(cli("coverage", saved, folder, "--column", "text=frage", "--json"))["tokens"] == 3
    assert "'Frge'" in cli("coverage", saved, folder, "--column", "text=Frge", fails=True)


def test_a_workbooks_ids_are_as_displayed(workbook):
    ids = [7, 1234567, 2.5, datetime.datetime(2024, 3, 1), 12.0, "007"]
    formats = {"A3": "0000", "A4": '"P"00000\\-00', "A5": "0.00"}
    path = workbook([["Notes"]], [["Stock"], ["id", "name"], *([key, "Kettle"] for key in ids)], formats=formats)
    assert [key for key, _ in read_catalogue(path, "en")] == ["0007", "P12345-67", "2.50", "2024-03-01", "12", "007"]


def test_other_readers_take_workbooks(workbook, write):
    assert read_pairs(workbook([["a", "b", 1], ["c", "d", 2.5], ["e", "f", 3]])).scores == [1, 2.5, 3]
    with pytest.raises(InputError, match="could each be meant"):
        list(read_texts(workbook([["text"], ["old"]], [["text"], ["new"]])))
    with pytest.raises(InputError, match="not a whole"):
        read_knowledge(write("a.xlsx", "term,definition"), "en")


def shout(texts):
    return (text.replace("cat", "CAT") for text in texts)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("t.csv", '\ufeffTitle\r\n\r\nid;text;n\r\n"007"; "a ""cat"";\r\nor two";" 1"\r\n;;\r\n\r\n2;;\r\n3;a cat'),
        ("t.csv", ",text\n,a cat\n"),
        ("t.tsv", 'id\ttext\n"1\t"wet" cat\n'),
        ("t.txt", "a cat {}\r\n\r\n  one cat\rlast cat"),
        ("t.jsonl", '{"Text":"a c\\u0061t","text" : "cat","n":1.10e30,"text2":[{"text":"dog"}]}\n"cat"\n'),
        ("t.json", ' [\n {"text": "a cat"} ,{"text": null}, "cat"\n]\n'),
        ("t.jsonl", '{"id": 1, "Text": "a caté"}\r\n\r\n{"text":"dog"}\r\n'),
    ],
)
def test_a_rewritten_file_differs_only_in_its_texts(write, tmp_path, name, content):
    rewrite(write(name, content), out := tmp_path / f"out-{name}", shout, {})
    assert out.read_bytes().decode() == content.replace("cat", "CAT")


def test_only_the_text_column_is_rewritten(write, workbook, tmp_path):
    rewrite(write("t.csv", "kind,text\ncat,cat\n"), tmp_path / "o.csv", shout, {})
    assert list(csv.reader(io.StringIO((tmp_path / "o.csv").read_text())))[1] == ["cat", "CAT"]
    rewrite(workbook([["kind", "text"], [], ["cat", "a cat"], ["=1+1", 5]]), tmp_path / "o.xlsx", shout, {})
    rows = list(openpyxl.load_workbook(tmp_path / "o.xlsx").worksheets[1].values)
    assert rows == [("kind", "text"), (None, None), ("cat", "a CAT"), ("=1+1", 5)]


def test_a_long_line_is_cut_between_words(write):
    pieces = [piece for _, piece in read_lines(write("t.txt", "one two three four\nfive"), 9, pieces=True)]
    assert pieces == ["one two ", "three ", "four\n", "five"]


def test_a_corrected_workbook_keeps_values_runs_and_carriage_returns(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "t.xlsx") as book:
        (sheet := book.add_worksheet()).write_column(0, 0, ["text", "a cat\r\n& <b>"])
        sheet.write_rich_string(2, 0, " a cat of 10", book.add_format({"font_script": 1}), "3")
        sheet.write_formula(3, 0, '="cat"', None, "cat")
        sheet.insert_textbox("D2", "a note")
    assert list(read_texts(path)) == ["a cat\r\n& <b>", "a cat of 103", "cat"]
    rewrite(path, out := tmp_path / "o.xlsx", shout, {})
    assert list(read_texts(out)) == ["a CAT\r\n& <b>", "a CAT of 103", "cat"]
    runs = openpyxl.load_workbook(out, rich_text=True).active["A3"].value
    assert (runs[0], runs[1].font.vertAlign) == (" a CAT of 10", "superscript")
    assert b"a note" in zipfile.ZipFile(out).read("xl/drawings/drawing1.xml")


def test_a_named_column_makes_a_text_file_a_table(write, tmp_path):
    rewrite(write("t.txt", "note,body\ncat,cat\n"), tmp_path / "o.txt", shout, {"text": "body"})
    assert (tmp_path / "o.txt").read_text() == "note,body\ncat,CAT\n"


def test_a_long_cell_is_read(write):
    assert len(next(read_texts(write("t.csv", 'text,n\n"' + "a b\n" * 50_000 + 'c",1\n')))) == 200_001


def test_a_heading_may_give_two_names(write):
    lexicon = read_knowledge(write("g.csv", "Term/Phrase,Definition / Meaning\nzork,a horn\n"), "en")
    assert "zork" in lexicon.words.tolist()
