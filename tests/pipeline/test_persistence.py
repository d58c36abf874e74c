"""A word's vector is the same wherever and however the pipeline travels."""

import json
import multiprocessing
import pickle
import shutil
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import spacy
from spacy.tokens import DocBin

from spacy_oov import FormatError, TableError
from spacy_oov.sources.knowledge.pack import read_pack
from spacy_oov.vectors.stored import FORMAT
from tests.conftest import ROOT, python
from tests.toy import toy_pipeline

TEXT = "numbat kittten guitarconcert 12345 KITTEN"


def vectors(doc):
    return np.array([token.vector for token in doc])


@pytest.fixture
def expected(expanded):
    return vectors(expanded()(TEXT))


def test_a_new_process_loads_the_fit_with_no_import_of_ours(saved, expected, empty_cache):
    script = f"""
import json, sys, spacy
print(json.dumps([token.vector.tolist() for token in spacy.load({str(saved)!r})({TEXT!r})]))
assert not {{"nltk", "gensim", "pecanpy", "sklearn", "wordfreq", "spacy_oov.vectors.fitting"}} & set(sys.modules)
"""
    assert np.array_equal(json.loads(python("-c", script)), expected)
    assert not empty_cache.exists()


def test_to_bytes(nlp, expected):
    other = spacy.blank("en")
    other.add_pipe("oov_vectors")
    assert np.array_equal(vectors(other.from_bytes(nlp.to_bytes())(TEXT)), expected)


def test_pickle(saved, expected):
    copy = pickle.loads(pickle.dumps(spacy.load(saved)))
    assert np.array_equal(copy.vocab["numbat"].vector, expected[0])
    assert np.array_equal(vectors(copy(TEXT)), expected)
    assert np.array_equal(vectors(pickle.loads(pickle.dumps(copy(TEXT)))), expected)


def test_docbin(nlp, saved, expected):
    (doc,) = (
        DocBin().from_bytes(DocBin(docs=[nlp(TEXT)], store_user_data=True).to_bytes()).get_docs(spacy.load(saved).vocab)
    )
    assert np.array_equal(vectors(doc), expected)
    assert doc[0]._.oov_source == "wordnet"


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_two_processes(saved, expected, write, method):
    if method not in multiprocessing.get_all_start_methods():
        pytest.skip(f"this platform has no {method}")
    script = f"""
import json, multiprocessing, spacy

@spacy.Language.component("record")
def record(doc):
    doc.user_data["in worker"] = [token.vector.tolist() for token in doc]
    return doc

if __name__ == "__main__":
    multiprocessing.set_start_method({method!r})
    nlp = spacy.load({str(saved)!r})
    nlp.add_pipe("record")
    docs = list(nlp.pipe([{TEXT!r}] * 4, n_process=2, batch_size=1))
    print(json.dumps([doc.user_data["in worker"] for doc in docs] + [[t.vector.tolist() for t in docs[0]]]))
"""
    assert np.array_equal(json.loads(python(write("run.py", script))), [expected] * 5)


def test_memory_zone(nlp, expected):
    strings = len(nlp.vocab.strings)
    for _ in range(2):
        with nlp.memory_zone():
            assert np.array_equal(vectors(nlp(TEXT)), expected)
    assert len(nlp.vocab.strings) == strings


def test_sourced_component(saved, expected):
    nlp = toy_pipeline()
    nlp.add_pipe("oov_vectors", source=spacy.load(saved))
    assert np.array_equal(vectors(nlp(TEXT)), expected)


def test_threads_share_a_pipeline_whose_cache_is_too_small(expanded, expected):
    nlp = expanded(cache_size=2)
    with ThreadPoolExecutor(8) as pool:
        results = list(pool.map(lambda _: vectors(nlp(TEXT)), range(40)))
    assert np.array_equal(results, [expected] * 40)


def test_saving_over_the_folder_that_is_mapped(saved, expected, tmp_path):
    nlp = spacy.load(shutil.copytree(saved, tmp_path / "copy"), config={"components.oov_vectors.memory_map": True})
    nlp.to_disk(tmp_path / "copy")
    assert np.array_equal(vectors(nlp(TEXT)), expected)


def test_initialize_keeps_a_loaded_fit_after_set_vector(saved, expected):
    nlp = spacy.load(saved)
    nlp.vocab.set_vector("zork", expected[1])
    nlp.initialize()
    assert np.array_equal(vectors(nlp(TEXT)), expected)


def test_a_fit_for_another_table_is_refused(saved, tmp_path):
    copy = shutil.copytree(saved, tmp_path / "copy")
    toy_pipeline(seed=1).vocab.to_disk(copy / "vocab")
    with pytest.raises(TableError, match="another vector table"):
        spacy.load(copy)


def flipped(content):
    return content[:-40] + bytes([content[-40] ^ 1]) + content[-39:]


DAMAGE = [lambda b: b[: len(b) // 2], lambda b: b[:5], lambda b: b"", flipped, lambda b: pickle.dumps(b[:99])]


@pytest.mark.parametrize("damage", DAMAGE)
def test_damage_is_reported(saved, mini_pack, tmp_path, write, damage):
    fit = shutil.copytree(saved, tmp_path / "copy") / "oov_vectors" / "fit.safetensors"
    fit.write_bytes(damage(fit.read_bytes()))
    with pytest.raises(FormatError, match=r"fit\.safetensors is not a whole"):
        spacy.load(tmp_path / "copy")
    with pytest.raises(FormatError, match=r"bad\.pack is not a whole"):
        read_pack(write("bad.pack", damage(mini_pack.read_bytes())))


def test_a_newer_format_asks_for_an_upgrade(nlp):
    component = nlp.get_pipe("oov_vectors")
    version = rb"\"version\": %d"
    with pytest.raises(FormatError, match=r"format 9.*Upgrade"):
        component.from_bytes(component.to_bytes().replace(version % FORMAT.version, version % 9))


def test_the_first_format_opens_whole():
    folder = ROOT / "tests" / "fixtures" / "format-1"
    nlp = spacy.load(folder / "pipeline")
    for word, (source, vector) in json.loads((folder / "expected.json").read_text("utf8")).items():
        assert nlp.vocab.vectors.embedder.answer(word).source == source
        assert np.allclose(nlp.get_pipe("oov_vectors").embed([word])[0], vector, atol=2e-3)
    lexicon = read_pack(folder / "lexicon.pack")
    numbat = lexicon.ids.tolist().index("numbat-n")
    assert lexicon.words.take(lexicon.glosses[numbat]) == ["badger", "rabbit"]
    assert lexicon.nodes.take(slice(None)).shape == (len(lexicon.ids), 8)
