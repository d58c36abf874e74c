"""A word has one answer, however it is asked for, and a document has one analysis."""

import random
from dataclasses import replace

import pytest
import spacy

import spacy_oov
from spacy_oov.answering import Answerer
from spacy_oov.sources.knowledge.pack import wordnet_lemmas
from spacy_oov.spelling.building import synthetic
from spacy_oov.spelling.candidates import Candidates
from spacy_oov.spelling.known_words import KnownWords
from tests.conftest import ROOT
from tests.toy import cosine


@pytest.fixture(scope="module")
def doubtful():
    rng = random.Random(0)
    words = rng.sample([word for word in wordnet_lemmas() if word.isalpha() and len(word) > 5], 300)
    typos = [synthetic.typo(word, rng) for word in words]
    return [word for word in (*typos, *map(str.title, typos), "Intelence", "theri", "profesor") if word.isalpha()]


@pytest.mark.parametrize("components", [["oov_vectors"], ["oov_vectors", "oov_context"]])
def test_a_word_has_one_confidence_and_one_correction(components, doubtful):
    nlp = spacy.blank("en")
    for name in components:
        nlp.add_pipe(name)
    embedder = nlp.get_pipe("oov_vectors").embedder
    tokens = [doc[0] for doc in nlp.pipe(doubtful) if len(doc) == 1]
    found = embedder.lookup(tokens)
    assert [token._.oov_confidence for token in tokens] == pytest.approx(found.confidences.tolist())
    assert [token._.oov_correction for token in tokens] == found.corrections
    assert [embedder.explain(t.text).confidence for t in tokens[-3:]] == pytest.approx(found.confidences[-3:].tolist())


def test_min_confidence_goes_by_that_confidence(doubtful):
    confidences = spacy_oov.load().lookup(doubtful).confidences
    has_vector = spacy_oov.load(min_confidence=0.5).embed(doubtful).any(axis=1)
    assert has_vector.tolist() == (confidences >= 0.5).tolist()
    assert not has_vector[doubtful.index("Intelence")]


def test_a_named_correction_is_the_vector_too(doubtful):
    embedder = spacy_oov.load()
    named = [pair for pair in zip(doubtful, embedder.lookup(doubtful).corrections, strict=True) if pair[1]]
    assert len(named) > 100 and min(cosine(*embedder.embed(pair)) for pair in named) > 0.74


def test_the_chance_of_a_correction_has_its_own_attribute(english):
    right, wrong = english("I sent the paymnet")[-2:]
    assert right._.oov_correction_chance == 0 and wrong._.oov_correction_chance > 0.9
    assert wrong._.oov_confidence == english("paymnet")[0]._.oov_confidence


@pytest.mark.filterwarnings("ignore:This model was trained with")
def test_a_fit_without_a_speller_leaves_its_lexicons_words_alone():
    old = spacy_oov.load(ROOT / "tests" / "fixtures" / "format-1-full" / "wordnet").fit
    embedder = spacy_oov.load()
    stored = embedder.current_fit()
    embedder.source.stored = replace(stored, fit=replace(stored.fit, speller=old.speller, tuning=old.tuning))
    embedder.forget()
    assert embedder.lookup(["maniraptor", "goverment"]).corrections == [None, "government"]


def test_each_step_is_done_once(monkeypatch):
    nlp = spacy.blank("en")
    nlp.add_pipe("oov_vectors")
    nlp.add_pipe("oov_context")
    nlp("warm up")
    calls = {"answers": [], "find": [], "cuts": []}

    def record(cls, name):
        method = getattr(cls, name)
        monkeypatch.setattr(
            cls, name, lambda self, items, *rest: calls[name].append(items) or method(self, items, *rest)
        )

    record(Answerer, "answers")
    record(Candidates, "find")
    record(KnownWords, "cuts")
    doc = nlp("The left ventricle (LV) needs tretament, said Zorblatt of the LV clinic")
    assert doc.vector.any() and "treatment" in doc._.oov_corrected
    assert len(calls["answers"]) <= 3
    assert sum(forms.count("tretament") for forms in calls["find"]) == 1
    assert sum(forms.count("tretament") for forms in calls["cuts"]) == 1


def test_a_word_that_folds_into_more_letters_is_read(english):
    assert english("it is standardmäßig on")._.oov_corrected.startswith("it is standard")


@pytest.mark.models
def test_a_mention_is_less_sure_where_its_document_overrules_the_correction():
    nlp = spacy.blank("en")
    nlp.add_pipe("oov_vectors")
    (alone,) = nlp("newsspaper")
    (in_code,) = (token for token in nlp("Call `x = newsspaper + 1` here") if token.text == alone.text)
    assert (alone._.oov_correction, in_code._.oov_correction) == ("newspaper", None)
    assert in_code._.oov_confidence < 0.6 < alone._.oov_confidence
