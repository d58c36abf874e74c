import pickle

import numpy as np
import pytest
import spacy

import spacy_oov
from spacy_oov import InputError
from spacy_oov.sources.table.vector_files import write_vectors
from tests.toy import TOPIC_WORDS, WIDTH, toy_table

WORDS = ["kitten", "KITTEN", "numbat", "thundder", " "]


@pytest.fixture(scope="module")
def embedder(saved):
    return spacy_oov.load(saved)


def test_it_answers_as_the_pipeline_does(embedder, saved):
    found = embedder.lookup(WORDS)
    assert np.array_equal(found.vectors, [spacy.load(saved).vocab[word].vector for word in WORDS])
    assert found.sources == ["table", "variant", "wordnet", "features", None]
    assert found.corrections == [None, None, None, "thunder", None]
    assert found.confidences[[0, 1, 4]].tolist() == [1, 1, 0]
    assert embedder.explain("thundder").correction == "thunder"
    assert embedder.lookup([]).vectors.shape == (0, WIDTH)


def test_a_vector_file_with_settings_and_own_data(tmp_path, write):
    write_vectors(toy_table(), tmp_path / "v.bin")
    terms = write("terms.csv", "term,synonyms\nzork,trumpet\n")
    embedder = spacy_oov.load(tmp_path / "v.bin", lang="de", knowledge=terms, sources=["terms"])
    assert embedder.lookup(["zork", "kittten"]).sources == ["terms", None]
    with pytest.raises(InputError, match="no setting 'revize'"):
        spacy_oov.load(tmp_path / "v.bin", revize=True)


def test_it_pickles_as_its_path(embedder, nlp):
    assert len(pickle.dumps(embedder)) < 1_000
    for original in (embedder, nlp.get_pipe("oov_vectors").embedder):
        assert np.array_equal(pickle.loads(pickle.dumps(original)).embed(WORDS), embedder.embed(WORDS))


def test_tokens_spans_none_and_padded_strings(embedder, nlp):
    doc = nlp("kitten black ice")
    given = embedder.embed([doc[0], doc[1:], None, " kitten\n", np.str_("numbat ")])
    assert np.array_equal(given, embedder.embed(["kitten", "black ice", "", "kitten", "numbat"]))
    with pytest.raises(InputError, match="Item 1 is a int"):
        embedder.embed(["kitten", 7])


def test_an_open_search_leaves_out_the_query(embedder):
    found, nothing = embedder.most_similar(["Guitar", " "], n=5)
    assert len(found) == 5 and nothing == [] and "guitar" not in dict(found)
    assert [score for _, score in found] == sorted((score for _, score in found), reverse=True)
    assert all(term.startswith((*TOPIC_WORDS["music"], "music")) for term, _ in found)


def test_a_search_among_terms_weighs_meaning_and_spelling(embedder):
    among = ["violin concert", "badger", "fever tablet", "guiter"[::-1], "badger"]
    assert embedder.most_similar(["the trumpet"], n=1, among=among)[0][0].term == "violin concert"
    assert [term for term, _ in embedder.most_similar(["badger"], n=9, among=among)[0]][:1] == ["badger"]
    best = [embedder.most_similar(["rocket"], 1, ["racket", "tractor"], spelling=share)[0][0].term for share in (0, 1)]
    assert best == ["tractor", "racket"]
    assert embedder.most_similar(["a"], among=[]) == [[]]


def test_a_search_in_blocks_finds_what_one_block_does(embedder, monkeypatch):
    whole = embedder.most_similar(["guitar", "numbat"], 7, spelling=0.3)
    monkeypatch.setattr("spacy_oov.search.search._TERMS", 5)
    parts = embedder.most_similar(["guitar", "numbat"], 7, spelling=0.3)
    assert [[term for term, _ in found] for found in parts] == [[term for term, _ in found] for found in whole]


def test_own_terms_are_searched(expanded, write):
    component = expanded(knowledge=[write("terms.csv", "term,synonyms\nzork,trumpet\n")]).get_pipe("oov_vectors")
    assert "zork" in dict(component.most_similar(["trumpet"], n=15)[0])


def test_a_phrase_of_any_length_gets_the_mean_of_its_words(nlp):
    short, long, word = nlp.get_pipe("oov_vectors").embed(["guitar kitten", "guitar kitten " * 40, "x" * 300])
    assert long.any() and np.allclose(long, short, atol=1e-4) and not word.any()
