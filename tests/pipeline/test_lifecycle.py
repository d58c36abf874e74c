"""The component in a long-lived process, while files, tables and docs change around it."""

import os
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import spacy
from spacy.pipeline import Pipe

from spacy_oov import TableError
from spacy_oov.sources.table.spacy_tables import blank_pipeline
from spacy_oov.sources.table.table import Table
from tests.conftest import python
from tests.toy import cosine, topic_of, toy_pipeline, toy_table, toy_texts


def test_it_is_a_pipe(nlp):
    assert isinstance(nlp.get_pipe("oov_vectors"), Pipe) and not nlp.get_pipe("oov_vectors").is_trainable


def test_files_that_are_overwritten_under_a_running_process(saved, tmp_path):
    copy = shutil.copytree(saved, tmp_path / "copy")
    script = f"""
import pathlib, spacy
nlp = spacy.load({str(copy)!r})
pathlib.Path({str(copy)!r}, "oov_vectors", "fit.safetensors").write_bytes(b"")
print(nlp("numbat")[0]._.oov_source)
"""
    assert python("-c", script).strip() == "wordnet"


def test_docs_of_other_vocabs_leave_the_component_with_its_own(saved, tmp_path):
    nlp = spacy.load(saved)
    assert not nlp(spacy.blank("en")("numbat"))[0].has_vector
    assert nlp(toy_pipeline()("numbat"))[0]._.oov_source == "wordnet"
    with pytest.raises(TableError, match="another vector table"):
        nlp(toy_pipeline(seed=1)("numbat"))
    assert nlp.get_pipe("oov_vectors").vocab is nlp.vocab
    nlp.to_disk(tmp_path / "again")
    assert spacy.load(tmp_path / "again")("numbat")[0]._.oov_source == "wordnet"


def test_a_sourced_component_is_saved_with_a_table_that_grew(saved, tmp_path):
    nlp = toy_pipeline()
    nlp.add_pipe("oov_vectors", source=spacy.load(saved))
    nlp.vocab.set_vector("zork", nlp("numbat").vector)
    nlp.to_disk(tmp_path / "again")
    assert [token._.oov_source for token in spacy.load(tmp_path / "again")("zork numbat")] == ["table", "wordnet"]


def test_a_document_larger_than_the_cache_is_induced_once(expanded, monkeypatch):
    nlp = expanded(cache_size=8)
    doc = nlp(" ".join(f"zork{i}" for i in range(100)))
    monkeypatch.setattr("spacy_oov.vectors.stages.inducer.Inducer.answers", None)
    assert all(token.has_vector for token in doc)


def turn_in_place(vectors):
    vectors.data[:] = -vectors.data[:, ::-1]


def turn_by_assignment(vectors):
    vectors.data = -vectors.data[:, ::-1].copy()


@pytest.mark.parametrize("turn", [turn_in_place, turn_by_assignment])
def test_a_changed_table_is_refitted_or_refused(nlp, saved, tmp_path, turn):
    loaded = spacy.load(saved)
    for pipeline in (nlp, loaded):
        pipeline("numbat")
        pipeline.vocab.set_vector("zork", pipeline.vocab["kitten"].vector)
        turn(pipeline.vocab.vectors)
    assert cosine(nlp("numbat").vector, nlp.vocab["badger"].vector) > 0.5
    for use in (lambda: loaded("numbat"), lambda: loaded.to_disk(tmp_path / "blessed")):
        with pytest.raises(TableError, match="another vector table"):
            use()


def test_one_changed_row_is_noticed_on_saving(saved):
    nlp = spacy.load(saved)
    nlp.vocab.vectors.data[nlp.vocab.vectors.find(key="guitar")] *= 3
    with pytest.raises(TableError, match="another vector table"):
        nlp.to_bytes()


@pytest.mark.parametrize("change", ["deduplicate_vectors", "prune_vectors"])
def test_a_loaded_fit_follows_merged_rows(expanded, tmp_path, write, change):
    table = toy_table()
    twins = Table([*table.words, "twin"], np.arange(len(table.words) + 1), np.vstack([table.data, table.data[:1]]))
    terms = write("terms.csv", "term,synonyms\nzork,trumpet\n")
    expanded(blank_pipeline(twins, "en"), knowledge=[terms]).to_disk(tmp_path / "saved")
    nlp = spacy.load(tmp_path / "saved")
    before = nlp("zork").vector
    getattr(nlp.vocab, change)(*[250] * (change == "prune_vectors"))
    nlp.to_disk(tmp_path / "again")
    for pipeline in (nlp, spacy.load(tmp_path / "again")):
        assert (pipeline("zork")[0]._.oov_source, topic_of(pipeline, "zork")) == ("terms", "music")
        assert change == "prune_vectors" or np.allclose(pipeline("zork").vector, before, atol=1e-5)


def test_a_refit_names_the_knowledge_that_it_drops(expanded, write):
    nlp = expanded(knowledge=[write("terms.csv", "term,synonyms\nzork,trumpet\n")])
    with pytest.warns(UserWarning, match="had learned from: terms"):
        nlp.get_pipe("oov_vectors").initialize(corpus=write("t.txt", "a violin"), wordnet=False)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_corpus_from_a_pipe(expanded, tmp_path):
    os.mkfifo(pipe := tmp_path / "texts")
    text = "\n".join([text for text, _ in toy_texts(100)] + ["violin zork piano"] * 3)
    threading.Thread(target=pipe.write_text, args=(text,), daemon=True).start()
    assert expanded(corpus=pipe)("zork")[0]._.oov_source == "corpus"


def test_the_recipes_for_threads_in_the_docs(saved):
    nlp, lock = spacy.load(saved), threading.Lock()
    embedder, strings = nlp.get_pipe("oov_vectors").embedder, len(nlp.vocab.strings)

    def handle(number):
        with lock, nlp.memory_zone():
            vector = nlp(f"zork{number}").vector
        return np.allclose(vector, embedder.embed([f"zork{number}"])[0])

    with ThreadPoolExecutor(8) as pool:
        assert all(pool.map(handle, range(200)))
    assert len(nlp.vocab.strings) == strings


def test_spacys_own_layer_reads_a_merged_token_as_it_would_without_us(nlp):
    outputs, layer = [], spacy.registry.layers.get("spacy.StaticVectors.v2")(8).initialize(X=[nlp("kitten")])
    for pipeline in (toy_pipeline(), nlp):
        for text in ("the guitar concert of a kitten", "a black ice storm ."):
            doc = pipeline.make_doc(text)
            with doc.retokenize() as retokenizer:
                retokenizer.merge(doc[1 : 3 + ("ice" in text)])
            outputs.append(layer.predict([doc]).data)
    assert np.allclose(np.vstack(outputs[:2]), np.vstack(outputs[2:]), atol=1e-5) and outputs[0][1].any()
    assert doc[1]._.oov_source == "features"
    assert spacy.blank("en").from_config(nlp.config).from_bytes(nlp.to_bytes())("numbat")[0].has_vector


def test_reading_a_phrase_and_running_a_layer_leave_the_table_as_it_is(nlp):
    table, layer = nlp.vocab.vectors, spacy.registry.layers.get("spacy.StaticVectors.v2")(8).initialize(X=[nlp("a")])
    before = table.shape, table.n_keys, table.to_bytes(exclude=["strings"])
    assert nlp.vocab["black ice"].vector.any()
    layer.predict([nlp("a kitten")])
    assert (table.shape, table.n_keys, table.to_bytes(exclude=["strings"])) == before
    assert table.find(keys=["black ice"]).tolist() == [-1] and type(table.data * 2) is np.ndarray
