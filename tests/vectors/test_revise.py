import json
from dataclasses import replace

import numpy as np
import pytest
import spacy

from spacy_oov import InputError
from spacy_oov.vectors.settings import Settings
from spacy_oov.vectors.stages.inducer import Inducer
from tests.toy import cosine, topic_of, toy_table

GLOSSARY = """term,definition,synonyms,broader term
GOAL,a fever or cough,kidney symptom; zork,medicine
Walrus,a rocket or glider,,
"""


@pytest.fixture
def terms(write):
    return write("terms.csv", GLOSSARY)


def sources(nlp, text):
    return [token._.oov_source for token in nlp(text)]


def test_own_terms_come_before_rows_and_variants_when_asked(expanded, terms):
    text = "GOAL GOALs Walrus goal goals Goal walrus medicine"
    assert sources(expanded(knowledge=[terms]), "GOAL Walrus") == ["variant", "variant"]
    nlp = expanded(knowledge=[terms], revise=["own"])
    assert [source == "terms" for source in sources(nlp, text)] == [True] * 3 + [False] * 5
    assert [topic_of(nlp, word) for word in ("GOAL", "goal", "Walrus", "walrus")] == [
        "medicine",
        "sport",
        "vehicle",
        "animal",
    ]
    assert min(cosine(nlp.vocab["GOAL"].vector, nlp.vocab[word].vector) for word in ("zork", "kidney symptom")) > 0.9
    assert sources(nlp, "numbat badger") == ["wordnet", "table"]
    assert "terms" not in sources(expanded(knowledge=[terms], revise=["own"], sources=["variant"]), text)


def test_weak_rows_are_blended_beside_the_table(expanded):
    nlp, table = expanded(revise=["weak"]), toy_table()
    vector, row = nlp.vocab["walruslike"].vector, table.data[table.words.index("walruslike")]
    assert sources(nlp, "walruslike . 100") == ["revised", "table", "table"]
    assert 0.9 < cosine(vector, row) < 0.9999 and np.linalg.norm(vector) == pytest.approx(np.linalg.norm(row), rel=1e-4)
    assert np.array_equal(nlp.vocab.vectors.data, table.data)
    assert np.array_equal(nlp.vocab.vectors.get_batch(["walruslike"])[0], vector)
    nlp.vocab.set_vector("walruslike", row[::-1].copy())
    for i in range(150):  # enough for the table to grow again
        nlp.vocab.set_vector(f"new{i}", row)
    nlp.vocab.set_vector("walrus", row)
    assert np.array_equal(nlp.vocab["walruslike"].vector, row[::-1])
    assert np.array_equal(nlp.vocab["walrus"].vector, row)
    assert np.array_equal(nlp.vocab.vectors.data[: len(table.data)], table.data)


def test_a_wrong_value_is_named(expanded):
    with pytest.raises(InputError, match=r"revise is .*typo'"):
        expanded(revise=["typo"])


def test_the_commands(cli, plain_model, terms, tmp_path, write):
    said = cli("fit", plain_model, tmp_path / "out", "--knowledge", terms, "--no-wordnet")
    assert "terms: 2 terms are used, and the table's rows hide 3" in said and "--revise-only own" in said
    assert "all 5 terms are used" in cli("fit", tmp_path / "out", tmp_path / "own", "--revise-only", "own")
    assert sources(spacy.load(tmp_path / "own"), "GOAL walruslike") == ["terms", "table"]
    (word,) = json.loads(cli("explain", tmp_path / "out", "walruslike", "--revise", "--json"))
    assert word["source"] == "revised" and "table row" in [piece["name"] for piece in word["evidence"]]
    assert sum(abs(piece["weight"]) for piece in word["evidence"]) == pytest.approx(1)
    report = json.loads(
        cli("coverage", tmp_path / "out", write("t.txt", "walruslike thundder ."), "--revise", "--json")
    )
    assert (report["revised"]["types"], report["commonest"][0]["correction"]) == (1, "thunder")
    cli("export", tmp_path / "out", tmp_path / "plain", "--revise", "--words", write("w.txt", "GOAL\nwalruslike"))
    assert topic_of(spacy.load(tmp_path / "plain"), "GOAL") == "medicine"
    assert "typos" in cli("explain", plain_model, "a", "--revise-only", "typo", fails=True)


def test_rows_that_were_revised_in_fitting_are_as_those_revised_later(expanded):
    fit, table = expanded(revise=True).get_pipe("oov_vectors").embedder.inducer.fit, toy_table()
    words = [table.words[i] for i in fit.revised_rows.find(table.words, table.rows, table.data)]
    for data in (table.data, -table.data):  # the user may have changed the rows since
        ready, later = (
            Inducer(replace(fit, revised_rows=rows), data, Settings(revise=True)).vectors_of(words)
            for rows in (fit.revised_rows, None)
        )
        assert ready.sources == later.sources and "revised" in ready.sources
        assert np.allclose(ready.vectors, later.vectors, rtol=2e-3, atol=1e-4)
