"""End to end on en_core_web_lg, en_core_web_md and the whole of WordNet."""

import numpy as np
import pytest
import spacy
from spacy.errors import Errors
from spacy.training import Example

from experiments.measuring.headline import words_by_rank
from experiments.measuring.technical_prose import with_unseen_typos
from spacy_oov.cli.reports.evaluation import lookup
from spacy_oov.sources.table.spacy_tables import table_of
from spacy_oov.sources.table.table import without
from spacy_oov.util.arrays import dots, unit
from spacy_oov.vectors.fitting.inputs import FitInputs
from spacy_oov.vectors.stages.inducer import Inducer
from tests.conftest import ROOT

pytestmark = pytest.mark.models

TEXT = "Dr. Zorkovsky's numbat startled a reflexologist in Wollombi on 2026-12-25, said the newsspaper. Amaaaazinggg!"


def predictions(nlp):
    doc = nlp(TEXT)
    return doc.to_array(["TAG", "HEAD", "DEP", "ENT_IOB", "ENT_TYPE"]).tolist(), doc.tensor.tolist()


@pytest.fixture(scope="module")
def lg():
    nlp = spacy.load("en_core_web_lg")
    nlp.add_pipe("oov_vectors")
    return nlp


@pytest.fixture(scope="module")
def revised():
    nlp = spacy.load("en_core_web_lg")
    nlp.add_pipe("oov_vectors", config={"revise": True})
    nlp.add_pipe("oov_context")
    return nlp


@pytest.mark.parametrize(
    ("word", "source", "near", "far"),
    [
        ("numbat", "wordnet", "marsupial", "number"),
        ("numbats", "wordnet", "marsupials", "numbers"),
        ("black_hole", "wordnet", "quasar", "white"),
        ("solar wind", "wordnet", "solar", "banana"),
        ("reflexologist", "recent", "therapist", "reflection"),
        ("unshelving", "features", "shelving", "banana"),
        ("newsspaper", "features", "newspaper", "paper"),
        ("amaaaazinggg", "features", "amazing", "amazon"),
        ("714562", "features", "12345", "house"),
        ("#blessed", "features", "blessed", "hashtag"),
        ("#throwbackthursday", "features", "Thursday", "banana"),
        ("bronchoalveolar", "recent", "pulmonary", "bronco"),
        ("DeepSpeech", "features", "speech", "banana"),
        ("2026-12-25", "features", "2012-06-19", "house"),
        ("https://example.org/a/b", "features", "www.google.com", "example"),
        ("🍕", "features", "pizza", "guitar"),
        ("🙃", "features", "smile", "banana"),
        ("covid", "recent", "pandemic", "ovid"),
        ("@john_smith", "features", "John", "banana"),
    ],
)
def test_words_land_near_their_meaning(lg, word, source, near, far):
    lexeme = lg.vocab[word]
    assert lg.vocab.vectors.embedder.answer(word).source == source
    assert lexeme.similarity(lg.vocab[near]) > max(0.3, lexeme.similarity(lg.vocab[far]) + 0.1)


GLOSSARY = {
    "zorbicillin,an antibiotic like penicillin,,": "antibiotic",
    "quarnex,a contract that transfers a mortgage to another lender,,": "mortgage",
    "blivet,a small sailing boat with one mast,,": "boat",
    "drovnik,,trumpet,": "trumpet",
    "plimzor,,,cheese": "cheese",
}


def test_hidden_words_are_recovered_and_a_short_glossary_places_its_terms(lg, write):
    """One fit serves both, since it takes half a minute."""
    glossary = write("terms.csv", "\n".join(["term,definition,synonyms,broader term", *GLOSSARY]))
    rest = without(table := table_of(lg), hidden := words_by_rank(table, 3))
    inducer, rows = Inducer(FitInputs("en", knowledge=(glossary,)).learn(rest), rest.data), lookup(table)
    assert dots(unit(inducer.induce(hidden).vectors), unit(rows(hidden))).mean() > 0.61
    terms = inducer.induce([row.split(",")[0] for row in GLOSSARY]).vectors
    similarities = dots(unit(terms), unit(rows(list(GLOSSARY.values()))))
    assert similarities.min() > 0.3 and similarities.mean() > 0.5


def test_real_typos_of_untrained_words_are_mended_in_real_sentences(english):
    """spaCy's own messages, with codespell's misspellings."""
    texts = [" ".join(text.split()) for code, text in vars(Errors).items() if code.startswith("E")]
    typed, meant = zip(*with_unseen_typos(texts), strict=True)
    assert np.mean([doc._.oov_corrected == text for doc, text in zip(english.pipe(typed), meant, strict=True)]) > 0.65
    assert np.mean([doc._.oov_corrected == doc.text for doc in english.pipe(texts)]) > 0.96


def test_keyboard_mash_scores_low(lg):
    mash, typo = (lg(word)[0]._.oov_confidence for word in ("xfhgkshgg", "newsspaper"))
    assert mash < 0.2 < 0.7 < typo


def test_typos_are_corrected_and_other_words_are_not(lg):
    meant = {"envirnmentel": "environmental", "resterount": "restaurant", "Klarna": None, "potoroo": None}
    meant |= dict.fromkeys(["sneller", "overheden"])  # Dutch, and one slip from "seller" and "overhead"
    assert dict(zip(meant, lg.vocab.vectors.embedder.lookup(list(meant)).corrections, strict=True)) == meant


def test_revise_corrects_listed_misspellings_only(revised):
    doc = revised("definately recieve colour kinda Smyth")
    assert [token._.oov_correction for token in doc] == ["definitely", "receive", None, None, None]
    assert doc[0].similarity(revised.vocab["definitely"]) > 0.95


@pytest.mark.parametrize(("typo", "meant"), [("becuase", "because"), ("becauuse", "because"), ("Recieve", "receive")])
def test_a_typo_weighs_as_much_in_a_mean_as_the_word_that_was_meant(revised, typo, meant):
    assert revised.vocab[typo].vector_norm == pytest.approx(revised.vocab[meant].vector_norm, rel=0.05)


def test_revise_treats_a_word_alike_in_each_case_unless_it_is_a_name(revised):
    assert revised.vocab["Marsupial"].similarity(revised.vocab["marsupial"]) > 0.95
    assert revised.vocab["Trump"].similarity(revised.vocab["Obama"]) > revised.vocab["trump"].similarity(
        revised.vocab["Obama"]
    )


def test_a_span_means_its_phrase(lg, revised):
    before, after = (nlp("too much red tape")[2:].similarity(nlp.vocab["bureaucracy"]) for nlp in (lg, revised))
    assert after > before + 0.1


def test_pretrained_components_predict_as_before(lg, revised):
    assert predictions(lg) == predictions(revised) == predictions(spacy.load("en_core_web_lg"))


def test_frozen_components_stay_unchanged_beside_a_new_one(lg):
    nlp = spacy.load("en_core_web_lg")
    before, frozen = predictions(nlp), nlp.pipe_names
    nlp.add_pipe("oov_vectors", first=True)
    model = spacy.util.load_config(ROOT / "experiments" / "ensemble.cfg", interpolate=True)["components"]["textcat"][
        "model"
    ]
    model["tok2vec"]["embed"]["@architectures"] = "spacy_oov.MultiHashEmbed.v3"
    examples = [
        Example.from_dict(nlp.make_doc(text), {"cats": {"a": a, "b": 1 - a}})
        for a, text in enumerate(["numbat", "newsspaper"])
    ]
    nlp.add_pipe("textcat", config={"model": model}).initialize(lambda: examples, nlp=nlp)
    optimizer = nlp.create_optimizer()
    for _ in range(10):
        nlp.update(examples, sgd=optimizer, exclude=frozen)
    assert nlp("numbat").cats["b"] > 0.6
    assert predictions(nlp) == before


def test_only_real_opposites_among_emoji_are_pushed_apart(lg):
    assert lg.vocab["👍"].similarity(lg.vocab["good"]) > lg.vocab["👍"].similarity(lg.vocab["bad"])
    assert lg.vocab["👮"].similarity(lg.vocab["🚓"]) > 0.5


def test_rare_terms_and_names_are_no_typos(revised):
    doc = revised("hypoactivity granulocytosis chloroprocaine pydantic u")
    assert [token._.oov_correction for token in doc[:4]] == [None] * 4
    assert revised.vocab["u"].similarity(revised.vocab["you"]) > revised.vocab["u"].similarity(revised.vocab["e"])


def test_the_pruned_model():
    nlp = spacy.load("en_core_web_md")
    before = predictions(nlp)
    assert np.array_equal(nlp.vocab["cat"].vector, nlp.vocab["dog"].vector)
    nlp.add_pipe("oov_vectors", config={"restore_pruned": True})
    cat, numbat = nlp("cat numbat")
    assert (cat._.oov_source, numbat._.oov_source) == ("restored", "wordnet")
    assert 0.3 < cat.similarity(nlp.vocab["dog"]) < 0.9
    assert numbat.similarity(nlp.vocab["marsupial"]) > 0.3
    assert cat.similarity(nlp.vocab["kitten"]) > cat.similarity(nlp.vocab["carpet"]) + 0.3
    assert predictions(nlp) == before
    nlp.add_pipe("oov_context")
    short, long = (nlp(f"{start} a dog").similarity(nlp(f"{start} a loan")) for start in ("It's", "It is"))
    assert abs(short - long) < 0.15
