"""Typos, run-together words and phrases."""

import numpy as np
import pytest

from spacy_oov.sources.table.frequency import in_frequency_order
from spacy_oov.sources.table.spacy_tables import blank_pipeline
from spacy_oov.sources.table.table import Table
from tests.toy import cosine, toy_table


@pytest.fixture(scope="module")
def embedder(expanded, tmp_path_factory):
    terms = tmp_path_factory.mktemp("terms") / "terms.csv"
    terms.write_text("term,synonyms\nZorkomycin,tablet\n")
    return expanded(knowledge=[terms]).get_pipe("oov_vectors").embedder


@pytest.mark.parametrize(
    ("typo", "meant"),
    [
        ("thudner", "thunder"),
        ("blizard", "blizzard"),
        ("simptom", "symptom"),
        ("guiiiitar", "guitar"),
        ("zorkomicin", "Zorkomycin"),
    ],
)
def test_a_typo_is_the_word_that_was_meant(embedder, typo, meant):
    found = embedder.lookup([typo, meant])
    assert (found.corrections, found.sources[0]) == ([meant, None], "features")
    assert cosine(*found.vectors) > 0.9


@pytest.mark.parametrize(
    "text",
    [
        "guitar winter concert",
        "#guitarwinterconcert",
        "GuitarWinterConcert",
        "@guitar_winter_concert",
        "guitar wintter concert",
    ],
)
def test_several_words_are_their_mean(embedder, text):
    assert cosine(embedder.embed([text])[0], embedder.embed(["guitar", "winter", "concert"]).mean(axis=0)) > 0.97


def test_german_without_umlauts():
    table = toy_table()
    renamed = [{"kitten": "Kätzchen", "goal": "Fußgänger"}.get(word, word) for word in table.words]
    nlp = blank_pipeline(Table(renamed, table.rows, table.data), "de")
    embed = nlp.add_pipe("oov_vectors").embed
    assert np.array_equal(embed(["Kaetzchen", "katzchen", "Fussgaenger"]), embed(["Kätzchen", "Kätzchen", "Fußgänger"]))


def test_frequency_order_is_told_from_other_orders():
    rng = np.random.default_rng(0)
    words = ["".join(rng.choice(list("abcdefgh"), rng.integers(2, 6 if i < 400 else 14))) for i in range(5_000)]
    orders = [words, sorted(words), sorted(words, key=len), rng.permutation(words).tolist()]
    assert [in_frequency_order(order) for order in orders] == [True, False, False, False]
