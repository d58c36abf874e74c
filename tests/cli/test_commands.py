import json
import os

import numpy as np
import pytest
import spacy
from scipy import stats
from spacy.vectors import Vectors

from spacy_oov.cli.reports.evaluation import pearson, spearman
from spacy_oov.sources.table.vector_files import read_vectors, write_vectors
from tests.conftest import python
from tests.toy import topic_of, toy_table, toy_texts


def test_explain(cli, saved):
    numbat, kitten, space = json.loads(cli("explain", saved, "numbat", "kitten", " ", "--json"))
    assert (numbat["source"], numbat["senses"][0]["id"]) == ("wordnet", "numbat-n")
    assert sum(abs(piece["weight"]) for piece in numbat["evidence"]) == pytest.approx(1)
    assert (kitten["source"], kitten["nearest"][0][0], kitten["evidence"]) == ("table", "kitten", [])
    assert (space["source"], space["nearest"]) == (None, [])


def test_users_text_stays_text_on_the_terminal(saved):
    printed = python("-m", "spacy_oov", "explain", saved, "[red]x[/red]\x1b[2J")
    assert r"[red]x[/red]\x1b[2J" in printed and "\x1b" not in printed


def test_evaluate(cli, plain_model, mini_pack, write):
    pairs = write(
        "pairs.tsv", "kitten\trabbit\t9\nkitten\tguitar\t1\nviolin\tpiano\t8\nviolin\tfever\t2\nnumbat\tbadger\t7\n"
    )
    report = json.loads(cli("evaluate", plain_model, pairs, "--knowledge", mini_pack, "--json"))
    before, after = report["similarity"][str(pairs)].values()
    assert (before["coverage"]["value"], after["coverage"]["value"]) == (0.8, 1)
    assert after["pearson"]["value"] > max(before["pearson"]["value"], 0.8)
    cosine = report["hidden_words"]["cosine"]
    assert 0.8 < cosine["low"] < cosine["value"] < cosine["high"] < 1
    table = cli("evaluate", plain_model, pairs, "--hide", "--hidden-words", 0, "--knowledge", mini_pack)
    assert "0.000 [0.000, 0.000]" in next(line for line in table.splitlines() if " before " in line)


def test_correlations_match_scipy():
    left, right = np.random.default_rng(0).integers(5, size=(2, 40)).astype(float)
    assert pearson(left, right) == pytest.approx(stats.pearsonr(left, right).statistic)
    assert spearman(left, right) == pytest.approx(stats.spearmanr(left, right).statistic)


def test_fit_writes_a_pipeline_that_needs_none_of_its_inputs(cli, write, tmp_path):
    inputs = (
        tmp_path / "v.bin.gz",
        write("terms.csv", "term,synonyms\nzork,trumpet\n"),
        write("texts.txt", "\n".join(t for t, _ in toy_texts(200))),
    )
    write_vectors(toy_table(), inputs[0])
    cli("fit", inputs[0], tmp_path / "out", "--lang", "de", "--knowledge", inputs[1], "--corpus", inputs[2])
    for path in inputs:
        path.unlink()
    nlp = spacy.load(tmp_path / "out")
    assert (nlp.lang, nlp("zork")[0]._.oov_source, topic_of(nlp, "zork")) == ("de", "terms", "music")
    cli("fit", tmp_path / "out", tmp_path / "again", "--min-confidence", 0.01)
    assert spacy.load(tmp_path / "again")("zork")[0]._.oov_source == "terms"


def test_fit_loses_nothing(cli, saved, write, tmp_path):
    assert "line 2" in cli("fit", write("bad.txt", "a 1.0 2.0\nb 1.0\n"), tmp_path / "out", fails=True)
    assert [path.name for path in tmp_path.iterdir()] == ["bad.txt"]
    cli("fit", saved, tmp_path / "out")
    assert "--force" in cli("fit", saved, tmp_path / "out", fails=True)
    cli("fit", saved, tmp_path / "out", "--force")
    notes = write("notes/todo.txt", "keep me")
    assert "other things" in cli("fit", saved, notes.parent, "--force", fails=True)
    assert notes.read_text() == "keep me"
    assert "no installed spaCy pipeline" in cli("fit", "no_such_model", tmp_path / "x", fails=True)


def test_export(cli, saved, write, tmp_path):
    expected = spacy.load(saved).get_pipe("oov_vectors").embed(["kitten", "black ice", "kittten"])
    options = (
        "--words",
        write("words.txt", "\ufeffblack ice\r\nkitten\r\n"),
        "--corpus",
        write("texts.txt", "a kittten"),
    )
    assert "2 new rows" in cli("export", saved, tmp_path / "plain", *options)
    plain = spacy.load(tmp_path / "plain")
    assert type(plain.vocab.vectors) is Vectors and "oov" not in plain.config.to_str()
    assert np.array_equal([plain.vocab[word].vector for word in ("kitten", "black ice", "kittten")], expected)
    cli("export", saved, tmp_path / "v.bin", *options)
    table = read_vectors(tmp_path / "v.bin")
    assert np.array_equal(table.data[table.words.index("black_ice")], expected[1])


def test_coverage(cli, saved, write, tmp_path):
    texts = write("<i>texts.txt", "kitten numbat numbat  KITTEN\nkittten a<script>b guitar kitten\n")
    report = json.loads(cli("coverage", saved, texts, "--json", "--html", tmp_path / "page.html"))
    assert report["sources"]["wordnet"] == {
        "tokens": 2,
        "types": 1,
        "token_share": 2 / report["tokens"],
        "type_share": 1 / report["types"],
    }
    assert sum(share["tokens"] for share in report["sources"].values()) == report["missing"]["tokens"]
    assert report["commonest"][0]["word"] == "numbat"
    page = (tmp_path / "page.html").read_text("utf8")
    assert "&lt;i&gt;texts" in page and "numbat" in page
    assert not any(text in page for text in ("<script", "<i>", "http"))
    assert "filled by wordnet" in cli("coverage", saved, texts)
    cli("coverage", saved, write("known.txt", "kitten"), "--html", tmp_path / "page.html")
    assert "0.0%" in (tmp_path / "page.html").read_text("utf8")


def test_min_confidence_0_overrides_a_saved_value(cli, saved, tmp_path):
    cli("fit", saved, tmp_path / "strict", "--min-confidence", 0.99)
    cli("fit", tmp_path / "strict", tmp_path / "kept")
    cli("fit", tmp_path / "strict", tmp_path / "lax", "--min-confidence", 0)
    assert [spacy.load(tmp_path / name)("numbat")[0].has_vector for name in ("kept", "lax")] == [False, True]


def test_no_output_replaces_an_input_by_any_name(cli, saved, write, tmp_path):
    write_vectors(toy_table(), table := tmp_path / "v.txt")
    content, texts, config = table.read_bytes(), write("t.txt", "kitten"), write("a.cfg", "[nlp]")
    os.link(table, hard := tmp_path / "hard.txt")
    for arguments in (
        ("coverage", table, texts, "--html", hard),
        ("coverage", saved, tmp_path, "--html", texts),
        ("coverage", saved, texts, "--html", saved / "config.cfg"),
        ("export", table, tmp_path / "." / "v.txt", "--force"),
        ("export", saved, texts, "--words", texts, "--force"),
        ("fit", table, table, "--force"),
        ("patch-config", config, config, "--force"),
    ):
        assert "one of this command's inputs" in cli(*arguments, fails=True)
    assert (table.read_bytes(), texts.read_text()) == (content, "kitten")


@pytest.mark.parametrize("command", ["fit", "export"])
def test_force_replaces_only_the_pipeline(cli, saved, write, tmp_path, command):
    cli("fit", saved, out := tmp_path / "out")
    kept = [write(f"out/{name}", "numbat") for name in ("texts.txt", "notes/a.md", "vocab/mine.txt")]
    cli(command, saved, out, "--corpus", kept[0], "--force")
    assert [path.read_text() for path in kept] == ["numbat"] * 3
    assert (out / "oov_vectors").exists() == (command == "fit") and spacy.load(out)("numbat")[0].has_vector


def test_similar(cli, saved, write):
    (result,) = json.loads(cli("similar", saved, "numbat", "--among", write("t.txt", "guitar\nbadger\n"), "--json"))
    assert [match["term"] for match in result["matches"]] == ["badger", "guitar"]
    assert "score" in cli("similar", saved, "numbat", "-n", 2)


def test_output_through_a_windows_pipe(saved, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    assert r"\U0001f355" in python("-m", "spacy_oov", "explain", saved, "🍕")
