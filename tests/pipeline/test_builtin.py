"""Pipelines that have no table."""

import warnings

import numpy as np
import pytest
import spacy
from spacy.training import Example
from thinc.api import Config

import spacy_oov
from tests.toy import WIDTH, toy_pipeline, toy_table


def blank():
    nlp = spacy.blank("en")
    nlp.add_pipe("oov_vectors")
    return nlp


def test_a_table_that_arrives_later_wins(plain_model):
    loaded, assigned, by_hand, table = blank(), blank(), blank(), toy_table()
    loaded.vocab.from_disk(plain_model / "vocab")
    assigned.vocab.from_bytes(toy_pipeline().vocab.to_bytes())
    for word, vector in zip(table.words, table.data, strict=True):
        by_hand.vocab.set_vector(word, vector)
    for nlp in (loaded, assigned, by_hand):
        assert nlp("kitten")[0].vector.shape == (WIDTH,) and "London" not in nlp.vocab.strings


@pytest.mark.models
def test_a_small_pipeline_gets_vectors_and_predicts_as_before(tmp_path):
    nlp, text = spacy.load("en_core_web_sm"), "The numbat read a newsspaper in London."
    before = nlp(text).to_json()
    nlp.add_pipe("oov_vectors")
    with warnings.catch_warnings(action="error"):
        assert nlp.vocab["numbat"].similarity(nlp.vocab["marsupial"]) > 0.5 > nlp("cat").similarity(nlp("loan"))
    assert nlp(text).to_json() == before
    nlp.to_disk(tmp_path / "saved")
    assert np.array_equal(spacy.load(tmp_path / "saved")(text).vector, nlp(text).vector)
    assert (tmp_path / "saved" / "vocab" / "oov_table.safetensors").stat().st_size > 1e7


@pytest.mark.models
def test_saving_a_memory_zone_or_an_edit_may_come_first():
    expected = spacy_oov.load().embed(["numbat"])[0]
    copied, zoned, edited = blank().from_bytes(blank().to_bytes()), blank(), blank()
    with zoned.memory_zone():
        zoned("a word")
    edited.vocab.set_vector("zork", np.ones(300, dtype="f"))
    for nlp in (copied, zoned):
        assert np.array_equal(nlp("numbat").vector, expected)
        assert nlp.get_pipe("oov_vectors").embedder.explain("numbat").nearest
    assert edited("zork").vector.min() == 1 and edited("cat")[0]._.oov_source == "table"


@pytest.mark.models
def test_training_says_when_it_falls_back(caplog):
    nlp = blank()
    nlp.initialize(lambda: [Example.from_dict(nlp.make_doc("a cat"), {})])
    assert [record.message for record in caplog.records if "builtin" in record.message] != []


@pytest.mark.models
def test_commands_need_no_model(cli, tmp_path):
    assert "anteater" in cli("explain", "builtin", "numbat")
    spacy.cli.init_config(lang="en", pipeline=["ner"], optimize="efficiency").to_disk(tmp_path / "in.cfg")
    assert "builtin English table" in cli("patch-config", tmp_path / "in.cfg", tmp_path / "out.cfg")


def test_a_model_on_the_builtin_table_can_be_sourced(cli, write, tmp_path):
    cli("train", "builtin", write("t.csv", "text,label\na cat,pet\na loan,money\n"), model := tmp_path / "model")
    names = ["oov_vectors", "textcat"]
    config = {"nlp": {"lang": "en", "pipeline": names}, "components": {name: {"source": str(model)} for name in names}}
    nlp = spacy.util.load_model_from_config(Config(config), auto_fill=True)
    with nlp.select_pipes(disable=names):
        nlp.initialize()
    nlp.to_disk(tmp_path / "assembled")
    assert spacy.load(tmp_path / "assembled")("a numbat").cats == spacy.load(model)("a numbat").cats


@pytest.mark.models
def test_a_blank_text_keeps_its_has_vector():
    nlp = spacy.load("en_core_web_sm")
    nlp.add_pipe("oov_vectors")
    assert nlp(" \n").has_vector and not nlp("").has_vector
