import numpy as np
import pytest
import spacy
from hypothesis import example, given
from hypothesis import strategies as st

from spacy_oov.sources.table.table import Table
from spacy_oov.util.hashing import HashIndex, Letters, hashes
from spacy_oov.util.text import MAX_LENGTH
from spacy_oov.vectors.fitting.learn import learn
from spacy_oov.vectors.stages.inducer import Inducer
from tests.toy import toy_lexicon, toy_table

BITS = [
    "kitten",
    "numbat",
    "guitar",
    "s",
    "ing",
    "-",
    "_",
    " ",
    "#",
    "é",
    "\u0301",
    "\0",
    "\u200d",
    "👩",
    "12",
    ".",
    "A",
    "ß",
    "ﷺ",
]
WORDS = st.one_of(st.text(max_size=30), st.lists(st.sampled_from(BITS), max_size=6).map("".join))
HOSTILE = [
    "a" * 10**6,
    "-" * 5000,
    "a" + "\u0301" * 5000,
    "\0",
    "👩‍👩‍👧‍👦",
    "Ã©â€™",
    "\ud83d",
    "ﷺ" * 200,
    "a-" * 120,
    "1." * 120,
    "ab" * 128,
]


@pytest.fixture(scope="module")
def inducer(expanded):
    return expanded().vocab.vectors.embedder.inducer


@pytest.fixture(scope="module")
def loaded(saved):
    return spacy.load(saved).vocab.vectors.embedder.inducer


@given(st.lists(WORDS, max_size=12))
@example(HOSTILE)
def test_any_word_is_safe_and_alike_in_a_batch_alone_and_after_loading(inducer, loaded, words):
    together = inducer.induce(words)
    assert np.isfinite(together.vectors).all()
    assert ((together.confidences >= 0) & (together.confidences <= 1)).all()
    assert together.vectors.any(axis=1).tolist() == [source is not None for source in together.sources]
    assert np.array_equal(loaded.induce(words).vectors, together.vectors)
    for i, word in enumerate(words):
        alone = inducer.induce([word])
        assert alone.sources == [together.sources[i]]
        np.testing.assert_allclose(alone.vectors[0], together.vectors[i], atol=1e-5)


def test_hostile_tokens_pass_through_a_pipeline(nlp):
    doc = nlp(spacy.tokens.Doc(nlp.vocab, words=[word for word in HOSTILE if word != "\ud83d"]))
    assert np.isfinite(doc.vector).all()
    assert nlp.get_pipe("oov_vectors").embed(HOSTILE).shape[0] == len(HOSTILE)


def test_the_length_limit(inducer):
    assert inducer.induce(["x" * MAX_LENGTH, "x" * (MAX_LENGTH + 1)]).sources == ["features", None]


def test_the_order_of_keys_and_rows_does_not_matter():
    table, rng = toy_table(), np.random.default_rng(0)
    keys, rows = rng.permutation(len(table.words)), rng.permutation(len(table.words))
    shuffled = Table([table.words[i] for i in keys], np.argsort(rows)[keys], table.data[rows])
    words = ["numbat", "kittten", "guitarconcert"]
    first, second = (Inducer(learn(t, lexicons=[toy_lexicon()]), t.data).induce(words) for t in (table, shuffled))
    np.testing.assert_allclose(first.vectors, second.vectors, atol=1e-3)


def test_zero_and_nan_rows_are_not_learned_from():
    table = toy_table()
    table.data[table.words.index("kitten")], table.data[table.words.index("guitar")] = np.nan, 0
    induced = Inducer(learn(table), table.data).induce(["kittten", "guitarr", "KITTEN", "a-guitar"])
    assert np.isfinite(induced.vectors).all() and induced.vectors.any(axis=1).all()


def test_a_very_long_search_keeps_each_keys_position():
    keys = hashes([str(number) for number in range(250_000)])
    asked, values = HashIndex.of(keys[::7]).find_all(keys)
    assert np.array_equal(asked, np.arange(0, len(keys), 7)) and np.array_equal(asked, 7 * values)


@given(st.lists(st.text(max_size=12), min_size=1, max_size=8))
def test_hashes_of_deletions_match_those_of_the_strings(words):
    _, deletions = Letters.of(words).deletions()
    assert np.array_equal(deletions, hashes([w[:i] + w[i + 1 :] for w in words for i in range(len(w))]))


@given(st.lists(st.text("abc", max_size=3)), st.lists(st.text("abcd", max_size=3), max_size=40))
@example(["a", "b", "a"], ["a", "c"] * 20)
def test_the_index_is_a_multimap(stored, asked):
    found = zip(*HashIndex.of(hashes(stored)).find_all(hashes(asked)), strict=True)
    assert sorted(found) == [(i, j) for i, a in enumerate(asked) for j, b in enumerate(stored) if a == b]
