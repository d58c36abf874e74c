"""Names get their meaning from the text around them, on the builtin table."""

import random

import numpy as np
import pytest

import spacy_oov
from spacy_oov.sources.table.builtin import builtin_table
from spacy_oov.util.arrays import unit
from tests.toy import cosine

pytestmark = pytest.mark.models
RENAMED = {"violin": "Blundstones", "kitchen": "webpack", "hospital": "hosiptal", "volcano": "Recieva"}


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    """Each line has some near neighbours of one word."""
    table, rng = builtin_table(), random.Random(0)
    rows = {word: row for word, row in zip(table.words, table.rows.tolist(), strict=True) if word.islower()}
    words = list(rows)[:14_000]
    vectors = unit(table.data[[rows[word] for word in words]])
    lines = []
    for i in [*range(500, 3_000), *map(words.index, list(RENAMED) * 3)]:
        near = [words[j] for j in np.argsort(-vectors @ vectors[i])[1:25]]
        lines += [[*rng.sample(near, 3), words[i], *rng.sample(near, 3)] for _ in range(3)]
    path = tmp_path_factory.mktemp("corpus") / "texts.txt"
    path.write_text("\n".join(" ".join(RENAMED.get(word, word) for word in line) for line in lines), "utf8")
    return path


def likeness(embedder, one, other):
    return cosine(*embedder.embed([one, other]))


def test_contexts_overrule_letters_and_the_recent_list_but_not_a_typo(corpus):
    before, after = spacy_oov.load(), spacy_oov.load(corpus=corpus)
    for meant, name, misleading in (("violin", "Blundstones", "stones"), ("kitchen", "webpack", "web")):
        assert likeness(before, name, misleading) > likeness(before, name, meant)
        assert likeness(after, name, meant) > likeness(after, name, misleading) + 0.2
    assert likeness(after, "hosiptal", "hospital") > 0.85
    assert likeness(after, "Recieva", "volcano") > likeness(after, "Recieva", "receive")
    assert after.lookup(["Blundstones"]).confidences > before.lookup(["Blundstones"]).confidences + 0.1


def test_the_commands_show_what_a_corpus_does(corpus, cli, tmp_path):
    assert "A corpus would help" in cli("coverage", "builtin", corpus)
    assert "Blundstones: before, " in cli("fit", "builtin", tmp_path / "out", "--corpus", corpus)


def test_a_small_corpus_says_so_and_does_no_harm(write):
    words = ["newsspaper", "doglessness", "numbat"]
    with pytest.warns(UserWarning, match="too small"):
        fitted = spacy_oov.load(corpus=write("few.txt", f"We saw the {' and the '.join(words)} there."))
    assert min(map(cosine, fitted.embed(words), spacy_oov.load().embed(words))) > 0.9


def test_one_document_moves_a_name_and_leaves_its_word_alone(english):
    doc = english("I laced my Zarvello over wool socks. Zarvello soles are leather, and my feet love Zarvello sandals")
    alone, boots = english.vocab["Zarvello"].vector, english.vocab["boots"].vector
    assert cosine(doc[3].vector, boots) > cosine(alone, boots) + 0.2
    assert np.array_equal(alone, spacy_oov.load(revise=["typos"]).embed(["Zarvello"])[0])


def test_a_guessed_name_is_unsure_and_plain_words_run_together_are_not():
    name, phrase = spacy_oov.load().lookup(["Blundstones", "legaladvice"]).confidences
    assert name < 0.5 < phrase


@pytest.mark.parametrize("codes", [("B07XJ8C8F5", "U2723QE"), ("INV-20931", "TK-88217"), ("a81f3c9e", "7d2b60fa")])
def test_unrelated_codes_are_not_alike(english, codes):
    assert likeness(english.vocab.vectors.embedder, *codes) < 0.7


def test_one_code_is_alike_however_it_is_written(english):
    assert likeness(english.vocab.vectors.embedder, "ZK-9917QA", "zk9917qa") > 0.8
