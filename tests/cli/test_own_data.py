"""Nothing of the user's is lost on the way through the commands."""

import os
import shutil
import sys
from dataclasses import replace

import numpy as np
import pytest
import spacy

from spacy_oov.cli import main
from spacy_oov.cli.export import export
from spacy_oov.sources.knowledge.pack import read_source
from spacy_oov.sources.table.vector_files import write_vectors
from tests.toy import topic_of, toy_table


@pytest.fixture
def terms(write):
    return write("terms.csv", "term,synonyms\nzork,trumpet\nwalrus,violin\nZX900B,tractor\n")


def test_an_output_folder_never_replaces_an_input(cli, saved, plain_model, tmp_path):
    donor, fitted = shutil.copytree(plain_model, tmp_path / "donor"), shutil.copytree(saved, tmp_path / "fitted")
    assert "one of this command's inputs" in cli("fit", saved, donor, "--donor", donor, "--force", fails=True)
    assert "one of this command's inputs" in cli("export", fitted, fitted, "--force", fails=True)
    assert (fitted / "oov_vectors").exists() and not (donor / "oov_vectors").exists()


def test_force_replaces_any_components_files(cli, nlp, tmp_path):
    nlp.add_pipe("sentencizer")
    nlp.to_disk(tmp_path / "model")
    for out in ("again", "again", "model"):
        cli("fit", tmp_path / "model", tmp_path / out, "--force")
    assert spacy.load(tmp_path / "again").pipe_names == ["oov_vectors", "sentencizer"]


def test_adding_keeps_the_old_terms_without_their_file(cli, plain_model, terms, write, tmp_path):
    out, options = tmp_path / "out", ["--no-wordnet", "--revise-only", "own"]
    assert "walrus: before, " in cli("fit", plain_model, out, "--knowledge", terms, *options)
    terms.unlink()
    cli("fit", out, out, "--force", "--add", "--knowledge", write("more.csv", "term,synonyms\nblivet,fever\n"))
    nlp = spacy.load(out)
    assert [token._.oov_source for token in nlp("zork blivet zx900b")] == ["terms", "more", "terms"]
    assert np.array_equal(nlp.vocab["zx900b"].vector, nlp.vocab["ZX900B"].vector)


def test_export_keeps_own_meanings_or_warns(cli, plain_model, terms, write, tmp_path):
    words = write("words.txt", "kittten\n")
    cli("fit", plain_model, tmp_path / "own", "--knowledge", terms, "--no-wordnet", "--revise-only", "own")
    cli("export", tmp_path / "own", tmp_path / "plain", "--words", words)
    assert topic_of(spacy.load(tmp_path / "plain"), "walrus") == "music"
    with pytest.warns(UserWarning, match="walrus.*--revise-only own"):
        export(str(tmp_path / "own"), tmp_path / "other", words, revise=False)


def test_packs_names_and_cutting(cli, plain_model, terms, tmp_path):
    assert "already uses the name" in cli("pack", terms, tmp_path / "a.pack", "--name", "table", fails=True)
    cli("pack", plain_model, tmp_path / "whole.pack")
    cli("pack", tmp_path / "whole.pack", tmp_path / "cut.pack", "--most-words", 120)
    assert len(read_source(tmp_path / "cut.pack").words) == 120


@pytest.mark.skipif(sys.platform != "linux", reason="other systems have no such names")
def test_a_file_name_that_is_not_utf_8(cli, saved, write, tmp_path):
    cli("coverage", saved, write(os.fsdecode(b"caf\xe9.txt"), "numbat"), "--html", tmp_path / "page.html")
    assert "numbat" in (tmp_path / "page.html").read_text("utf8")


def test_a_table_with_no_plain_word_is_fitted(cli, tmp_path):
    table = toy_table()
    write_vectors(replace(table, words=[f"/c/en/{word}" for word in table.words]), tmp_path / "v.txt")
    cli("fit", tmp_path / "v.txt", tmp_path / "out", "--no-wordnet")
    assert spacy.load(tmp_path / "out")("teh dogcat")._.oov_corrected == "teh dogcat"


def test_json_comes_without_notes(saved, write, capsys):
    arguments = ["coverage", str(saved), str(write("t.csv", "id,text\n1,my dog\n"))]
    for flags in ([], ["--json"]):
        with pytest.raises(SystemExit, match="0"):
            main([*arguments, *flags])
        assert ("text = text" in capsys.readouterr().err) != bool(flags)
