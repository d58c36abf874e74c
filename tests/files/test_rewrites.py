"""A copy changes only what it should, and a workbook is read as its owner means it."""

import zipfile

import openpyxl
import pytest
from openpyxl.worksheet.table import Table

from spacy_oov import InputError
from spacy_oov.files.columns import Column, read_rows
from spacy_oov.files.disk import write_whole
from spacy_oov.files.markup import prose_among
from spacy_oov.files.rewriting import add_columns, rewrite
from spacy_oov.files.scratch import REPLACED, scratch_folder
from spacy_oov.files.sheets import unescaped
from spacy_oov.files.texts import read_texts
from spacy_oov.sources.knowledge.readers.glossary import read_names


@pytest.mark.parametrize(
    "suffix, page",
    [
        (".md", "See [YES][NO] and [NO].\n\n[NO]: https://example.org/NO 'NO'"),
        (".md", "1) ```\n   NO\n   ```\n\nYES\n\n<script>\nNO\n\nNO\n</script>\n"),
        (".md", "---\ntitle: NO\n---\n# YES\nRun `make\nNO` for <kbd>NO</kbd> *YES*.\n\n> YES\n>\n>     NO\n"),
        (".md", "- YES\n\n    YES, in the same item\n\n| YES | `NO` |\n| - | - |\n\n<!-- NO -->"),
        (".html", "<style>NO</style><p class='NO'>YES<br>YES</p><pre><b>NO</b></pre>YES"),
    ],
)
def test_what_is_prose(suffix, page):
    places = {word: [i + 1 for i in range(len(page)) if page.startswith(word, i)] for word in ("YES", "NO")}
    assert prose_among(page, sorted(places["YES"] + places["NO"]), suffix) == set(places["YES"])


@pytest.mark.models
def test_correct_mends_a_page_and_refuses_unknown_markup(cli, write, tmp_path):
    page = "Run `make\r\nrecieve` for the %s.\r\n"
    cli("correct", "builtin", write("a.md", page % "newsspaper"), "--out", tmp_path / "o.md")
    assert (tmp_path / "o.md").read_bytes() == (page % "newspaper").encode()
    assert "Markdown" in cli("correct", "builtin", write("a.rst", "x"), "--out", tmp_path / "o.rst", fails=True)


def lengths(texts):
    return ([str(len(text))] for text in texts)


def test_one_column_gets_commas(write, tmp_path):
    add_columns(write("a.csv", 'text\nwet, cold\n"dry, hot"\nmild\n'), tmp_path / "o.csv", ["size"], lengths, {})
    assert (tmp_path / "o.csv").read_text() == 'text,size\n"wet, cold",9\n"dry, hot",8\nmild,4\n'


@pytest.fixture
def book():
    made = openpyxl.Workbook()
    for row in (["id", "text"], [1, "wet"], [2, "cold"]):
        made.active.append(row)
    return made


def with_sizes(book, tmp_path):
    book.save(tmp_path / "a.xlsx")
    add_columns(tmp_path / "a.xlsx", tmp_path / "o.xlsx", ["size"], lengths, {})
    return openpyxl.load_workbook(tmp_path / "o.xlsx").active


def test_new_columns_join_a_table(book, tmp_path):
    book.active.add_table(Table(displayName="Notes", ref="A1:B3"))
    table = with_sizes(book, tmp_path).tables["Notes"]
    assert (table.ref, table.autoFilter.ref, table.column_names) == ("A1:C3", "A1:C3", ["id", "text", "size"])


def test_new_columns_join_a_filter_and_pass_merged_cells(book, tmp_path):
    book.active.auto_filter.ref = "A1:B3"
    book.active.merge_cells("B2:D2")
    sheet = with_sizes(book, tmp_path)
    assert (sheet.auto_filter.ref, sheet["E1"].value, sheet["E2"].value) == ("A1:E3", "size", "3")


def test_a_cell_of_the_type_str_is_changed(book, tmp_path):
    book.save(tmp_path / "plain.xlsx")
    row = b'<row r="4"><c r="B4" t="str"><v>damp</v></c></row></sheetData>'
    with zipfile.ZipFile(tmp_path / "plain.xlsx") as plain, zipfile.ZipFile(tmp_path / "a.xlsx", "w") as changed:
        for name in plain.namelist():
            changed.writestr(name, plain.read(name).replace(b"</sheetData>", row))
    rewrite(tmp_path / "a.xlsx", tmp_path / "o.xlsx", lambda texts: map(str.upper, texts), {})
    assert list(read_texts(tmp_path / "o.xlsx")) == ["WET", "COLD", "DAMP"]


@pytest.mark.parametrize("heading", ["text", "Feedback given"])
def test_a_second_sheet_of_data_is_not_dropped(heading, book, tmp_path):
    second = book.create_sheet("March")
    for row in ([heading], *([f"note {i}"] for i in range(30))):
        second.append(row)
    book.save(tmp_path / "a.xlsx")
    with pytest.raises(InputError, match="'Sheet', 'March'"):
        list(read_texts(tmp_path / "a.xlsx"))


def test_formulas_without_values_are_named(book, tmp_path):
    book.active["B3"] = "=B2"
    book.save(tmp_path / "a.xlsx")
    with pytest.warns(UserWarning, match="B3"):
        list(read_texts(tmp_path / "a.xlsx"))


def test_an_emoji_in_halves():
    assert unescaped("fine _xD83D__xDE00_ _xD83D_") == "fine 😀 _xD83D_"


def test_a_class_named_question_is_no_heading(write):
    path = write("a.csv", "question,How do I pay\npraise,Well done\nquestion,Where is it\n")
    rows = read_rows(path, {"text": Column(("question",), is_required=True)}, {"text": "1"})
    assert len(list(rows)) == 3


def test_headings_with_a_namespace_and_a_language(write):
    path = write("a.csv", "uri,skos:prefLabel@en,skos:altLabel@en\nx:1,heart attack,MI\n")
    assert list(read_names(path)) == [("x:1", "heart attack"), ("x:1", "MI")]


def test_what_a_killed_command_left_is_cleared_unless_it_is_in_use_or_the_users(write, tmp_path):
    write(".spacy-oov-dead/model/big", "x")
    saved = write(f".spacy-oov-half/{REPLACED}model/big", "x")
    with scratch_folder(tmp_path) as in_use:
        write_whole(tmp_path / "out.txt", "done")
        assert in_use.is_dir()
    assert {path.name for path in tmp_path.iterdir()} == {"out.txt", ".spacy-oov-half"} and saved.exists()
