from dataclasses import replace

import numpy as np
import pytest
from sklearn.cross_decomposition import CCA as IterativeCCA

from spacy_oov.sources.knowledge.lexicon import Lexicon, Synset
from spacy_oov.sources.table.table import Table
from spacy_oov.util.arrays import Quantised, unit
from spacy_oov.util.solvers import kernel_ridge
from spacy_oov.vectors.estimates import Estimates
from spacy_oov.vectors.evidence.base import Batch
from spacy_oov.vectors.evidence.lexical.align import CCA
from spacy_oov.vectors.fitting.learn import learn
from spacy_oov.vectors.stages.inducer import Inducer
from tests.toy import TOPICS, cosine, topic_of, toy_table, toy_texts


@pytest.fixture(scope="module")
def shared(expanded):
    return expanded()


def estimate(nlp, word, slot):
    inducer = nlp.vocab.vectors.embedder.inducer
    pieces = inducer.contributions(word) + inducer.guesser.guess(inducer.guesser.batch([word])).contributions(0)
    found = [item.vector for item in pieces if item.evidence == slot]
    assert found, f"{slot} is silent on {word}"
    return found[0]


@pytest.mark.parametrize(
    ("word", "slot", "meant"),
    [
        ("thundre", "spelling", "thunder"),
        ("thunser", "spelling", "thunder"),
        ("thuuuunderrr", "spelling", "thunder"),
        ("blisurd", "spelling", "blizzard"),
        ("guitar_concert", "last part", "concert"),
        ("guitar concert", "other parts", "guitar"),
        ("GuitarConcert", "other parts", "guitar"),
        ("#guitarconcert", "last part", "concert"),
        ("post-concert", "last part", "concert"),
        ("guitaroconcert", "other parts", "guitar"),
        ("🍕", "emoji name", "pizza"),
        ("🙃", "token class", "☺"),
        ("numbat", "definition", "badger"),
        ("numbat", "neighbours", "animal"),
    ],
)
def test_each_evidence_points_at_its_word(shared, word, slot, meant):
    assert cosine(estimate(shared, word, slot), shared.vocab[meant].vector) > 0.8


@pytest.mark.parametrize(
    ("word", "known"),
    [
        ("NAÏVE", "naive"),
        ("cafe\u0301", "café"),
        ("cafe", "café"),
        ("ｋｉｔｔｅｎ", "kitten"),
        ("don’t", "don't"),
        ("TURKEY", "turkey"),
        ("Ｔurkey", "Turkey"),
        ("ŧhunđer", "thunder"),
        ("viølın", "violin"),
    ],
)
def test_variants_take_the_table_words_vector(shared, word, known):
    assert shared.vocab.vectors.embedder.answer(word).source == "variant"
    assert np.array_equal(shared.vocab[word].vector, shared.vocab[known].vector)


@pytest.mark.parametrize(
    ("word", "topic"),
    [
        ("numbats", "animal"),
        ("Numbat", "animal"),
        ("geese", "animal"),
        ("black_ice", "weather"),
        ("black ices", "weather"),
    ],
)
def test_inflections_and_phrases_find_their_lemma(shared, word, topic):
    assert shared.vocab.vectors.embedder.answer(word).source == "wordnet"
    assert topic_of(shared, word) == topic


@pytest.mark.parametrize(("word", "like"), [("714562", "500"), ("🙃", "☺")])
def test_tokens_land_among_their_class(shared, word, like):
    nearest_topic = max(shared.vocab[word].similarity(shared.vocab[topic]) for topic in TOPICS)
    assert shared.vocab[word].similarity(shared.vocab[like]) > max(nearest_topic, 0.5)


def test_endings_are_learned_from_the_table():
    table = toy_table(all_inflected=True)  # enough examples for the combiner to learn a weight from
    place = table.words.index("guitaring")
    rest = Table(table.words[:place] + table.words[place + 1 :], np.delete(table.rows, place), table.data)
    inducer = Inducer(learn(rest), table.data)
    assert "relatives" in [item.evidence for item in inducer.contributions("guitaring")]
    assert cosine(inducer.induce(["guitaring"]).vectors[0], table.data[place]) > 0.9


def test_evidence_never_reads_a_words_own_row(shared):
    inducer = shared.vocab.vectors.embedder.inducer
    poisoned = inducer.space.data.copy()
    poisoned[shared.vocab.vectors.find(key="badger")] = np.nan
    batch = Batch(
        ["badger", "Badger", "badgers"],
        replace(inducer.space, data=poisoned),
        inducer.fit.senses,
        None,
        inducer.fit.speller.known,
    )
    assert np.isfinite(Estimates(inducer.fit.evidence, batch).gram()).all(axis=(1, 2)).tolist() == [True, True, False]


def test_cca_matches_scikit_learn():
    rng = np.random.default_rng(0)
    left = rng.normal(size=(500, 4))
    right = left @ rng.normal(size=(4, 6)) * [1, 0.5, 0.2, 0.1, 0.1, 0] + rng.normal(size=(500, 6))
    ours = CCA.fit(left, right, shrinkage=0)
    theirs = IterativeCCA(3, tol=1e-12, max_iter=5_000).fit(left, right).transform(left, right)
    for k in range(3):
        assert ours.correlations[k] == pytest.approx(np.corrcoef(theirs[0][:, k], theirs[1][:, k])[0, 1], abs=1e-4)
        assert abs(cosine(ours.from_left(left)[:, k], theirs[0][:, k])) == pytest.approx(1, abs=1e-4)


def test_align_carries_a_node_into_the_tables_space():
    table, rng = toy_table(), np.random.default_rng(1)
    words = [*table.words, "zork"]
    nodes = np.vstack([table.data, table.data[table.words.index("guitar")]]) @ rng.normal(size=(48, 48))
    lexicon = Lexicon.build("graph", None, [Synset(str(i), [word]) for i, word in enumerate(words)])
    inducer = Inducer(learn(table, lexicons=[replace(lexicon, nodes=Quantised.of(nodes))]), table.data)
    assert cosine(inducer.induce(["zork"]).vectors[0], table.data[table.words.index("guitar")]) > 0.85


def test_contexts_place_a_word_that_nothing_else_knows(expanded, write):
    texts = [text for text, _ in toy_texts(800)] + ["the violin piano zork chorus cello ."] * 20
    nlp = expanded(corpus=write("texts.txt", "\n".join(texts)))
    assert nlp("Zork")[0]._.oov_source == "corpus"
    assert topic_of(nlp, "zork") == "music"


def test_sources_can_leave_out_all_that_the_corpus_taught(expanded, write):
    texts = [text for text, _ in toy_texts(800)] + ["the violin piano zork chorus cello ."] * 20
    corpus = write("texts.txt", "\n".join(texts))

    def heard(**config):
        return {
            part.evidence
            for part in expanded(corpus=corpus, **config).vocab.vectors.embedder.inducer.contributions("zork")
        }

    assert heard() - heard(sources=["features"]) >= {"context"}
    assert not heard(sources=["features"]) & {"context"}


def test_kernel_ridge_estimates_each_example_without_its_own_target():
    rng = np.random.default_rng(0)
    places, targets = unit(rng.normal(size=(30, 4))), rng.normal(size=(30, 3))
    kernel = np.exp(places @ places.T)
    duals, _ = kernel_ridge(kernel[:-1, :-1].copy(), targets[:-1], 0.5)
    assert np.allclose(kernel_ridge(kernel.copy(), targets, 0.5)[1][-1], kernel[-1, :-1] @ duals)
