import numpy as np
import pytest
import spacy
from spacy.tokens import Doc, DocBin

from spacy_oov import OOVError
from spacy_oov.text.abbreviations import definitions
from tests.toy import cosine, toy_pipeline


@pytest.fixture
def nlp(expanded):
    nlp = expanded()
    nlp.add_pipe("oov_context")
    return nlp


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("We used timed artificial insemination (TAI).", {"TAI": "timed artificial insemination"}),
        ("The WHO (World Health Organization) met.", {"WHO": "World Health Organization"}),
        ("Two heart rate monitors (HRMs; n = 2) broke.", {"HRMs": "heart rate monitors"}),
        (
            "Levels of interleukin-2 (IL-2) and quality of life [QoL] rose.",
            {"IL-2": "interleukin-2", "QoL": "quality of life"},
        ),
        ("It rose (n = 5) in cats (see below), in Paris (France) and in 2020 (USA).", {}),
    ],
)
def test_definitions(text, expected):
    assert {short: text[start:end] for short, start, end in definitions(text)} == expected


@pytest.mark.parametrize(
    "text", ["VPC . the violin piano concert (VPC) . two VPCs", "VPCs (violin piano concert) . a VPC"]
)
def test_an_abbreviation_takes_its_long_form_throughout(nlp, text):
    doc = nlp(text)
    for token in (doc[0], doc[-1]):
        assert token._.oov_long_form.text == "violin piano concert"
        assert token.similarity(token._.oov_long_form) == pytest.approx(1, abs=1e-4)
    assert nlp("a VPC")[1]._.oov_long_form is None


def test_a_definition_overrules_the_table_in_its_document_only(nlp):
    doc = nlp("guitar of a lizard (GOAL) . GOAL goal")
    assert cosine(doc[-2].vector, doc[-1].vector) < 0.6
    assert np.array_equal(nlp.vocab["GOAL"].vector, doc[-1].vector)


@pytest.mark.parametrize("phrase", ["black ice", "Black-ice", "black ices"])
def test_a_span_uses_a_known_phrase(nlp, phrase):
    doc = nlp(f"the {phrase} .")
    whole, by_words = nlp.vocab[phrase].vector, nlp.make_doc(phrase).vector
    assert cosine(doc[1:-1].vector, whole) > max(0.85, (1 + cosine(by_words, whole)) / 2)
    assert cosine(doc[1:2].vector, doc[1].vector) > 0.999


def test_an_unknown_word_leans_on_its_contexts(expanded):
    nlp = expanded()
    nlp.add_pipe("oov_context")
    music, sport = (nlp(f"{words} xqzjv {words}. " * 3)[3] for words in ("violin piano cello", "tennis racket umpire"))
    guitar = nlp.vocab["guitar"]
    assert music.similarity(guitar) > max(sport.similarity(guitar), nlp.vocab["xqzjv"].similarity(guitar)) + 0.1


def test_common_words_count_for_less_unless_weighted_is_off(nlp):
    text, plain = "the the a of . walrus", toy_pipeline()
    assert cosine(nlp(text).vector, plain("walrus").vector) > cosine(plain(text).vector, plain("walrus").vector) + 0.2
    nlp.replace_pipe("oov_context", "oov_context", config={"weighted": False})
    assert np.allclose(nlp(text).vector, plain(text).vector, atol=1e-5)


@pytest.mark.filterwarnings("ignore:.*W109")
def test_the_overlay_survives_docbins_processes_and_slicing(nlp, tmp_path):
    text = "a black ice . violin piano concert (VPC) . VPC xqzjv"
    doc = nlp(text)
    nlp.to_disk(tmp_path / "saved")
    other = spacy.load(tmp_path / "saved")
    (stored,) = DocBin().from_bytes(DocBin(docs=[doc], store_user_data=True).to_bytes()).get_docs(other.vocab)
    joined = Doc.from_docs([nlp("the kitten"), doc])
    for copy in (stored, next(other.pipe([text], n_process=2)), joined[2:].as_doc(copy_user_data=True)):
        assert np.allclose(copy._.oov_vector, doc.vector, atol=1e-5)
        assert np.allclose(copy[1:3]._.oov_vector, doc[1:3].vector, atol=1e-5)
        assert np.allclose(copy[-2]._.oov_vector, doc[-2].vector, atol=1e-5)
        assert copy[-2]._.oov_long_form.text == "violin piano concert"


def test_a_document_is_read_alike_alone_and_in_a_batch(nlp):
    texts = ["a black", "ice xqzjv kitten", "", " ", "(", "guitar (G)"]
    assert np.allclose([doc.vector for doc in nlp.pipe(texts)], [nlp(text).vector for text in texts], atol=1e-5)


def test_it_needs_oov_vectors():
    nlp = toy_pipeline()
    nlp.add_pipe("oov_context")
    with pytest.raises(OOVError, match="no oov_vectors component"):
        nlp("kitten")


TWO_MEANINGS = "piano concert (PC) . a PC . pepper carrot (PC) . a PC"


def test_a_mention_has_the_meaning_before_it(nlp):
    doc = nlp(TWO_MEANINGS)
    assert [doc[i]._.oov_long_form.text for i in (7, -1)] == ["piano concert", "pepper carrot"]
    assert doc[7].similarity(doc[-1]) < 0.6


def test_a_short_form_leaves_the_ordinary_word(nlp):
    doc = nlp("attic (A) . A kitten of A")
    assert [bool(token._.oov_long_form) for token in doc if token.text == "A"] == [True, False, True]


def test_entries_stay_on_their_own_tokens(nlp):
    doc = nlp(TWO_MEANINGS)
    joined = Doc.from_docs(
        [doc[:6].as_doc(copy_user_data=True), nlp.make_doc("a of the kitten of the guitar of a fever")]
    )
    assert [token.text for token in joined if token._.oov_long_form] == ["PC"]
    assert np.array_equal(joined[7]._.oov_vector, nlp.vocab["of"].vector)
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[7:9])
    assert doc[7]._.oov_long_form is None


def test_a_length_that_was_read_early_is_not_kept(nlp):
    doc = nlp.make_doc("the the the walrus")
    assert doc.vector_norm
    assert nlp(doc).similarity(nlp("walrus")) == pytest.approx(cosine(doc.vector, nlp.vocab["walrus"].vector), abs=1e-5)


def test_codes_and_unknown_names_count_for_little_unless_they_are_own_terms(expanded, write, nlp):
    def shift(pipeline, word):
        return 1 - pipeline(f"violin {word}").similarity(pipeline("violin"))

    assert max(shift(nlp, word) for word in ("QX48213", "https://example.org/a", "Dafigor")) < 0.05
    own = expanded(knowledge=[write("terms.csv", "term,synonyms\nQX48213,tractor\n")])
    own.add_pipe("oov_context")
    assert shift(own, "QX48213") > 0.15


def test_a_batchs_vectors_follow_later_changes(nlp):
    first, merged, edited = nlp.pipe(["kitten violin", "kitten puppy violin", "piano"])
    assert np.allclose(first.vector, nlp(first.text).vector, atol=1e-6)
    with merged.retokenize() as retokenizer:
        retokenizer.merge(merged[:2])
    assert np.array_equal(merged.vector, merged[:].vector)
    before = edited.vector
    nlp.vocab.set_vector("piano", -before)
    assert edited.vector @ before < 0
