"""Each "never" of docs/typos.md, as a property."""

import unicodedata
from functools import cache

import pytest
import spacy
from hypothesis import assume, given
from hypothesis import strategies as st

import spacy_oov
from spacy_oov.sources.knowledge.word_lists import commonest
from spacy_oov.spelling.chat import listed_forms
from spacy_oov.spelling.dictionary import keys_of
from spacy_oov.spelling.english import english_words
from spacy_oov.spelling.language import language_of

pytestmark = pytest.mark.models


def is_listed(word):
    return english_words().dictionary.has(keys_of([word])).item()


@cache
def assisted(lang):
    return spacy_oov.assist(spacy.blank(lang))


def common_words(lang, shortest=3):
    return st.deferred(
        lambda: st.sampled_from([w for w in commonest(lang, 20_000) if w.isalpha() and len(w) >= shortest])
    )


@st.composite
def typos(draw):
    word = draw(common_words("en", 6))
    at = draw(st.integers(1, len(word) - 2))
    return word[:at] + word[at + 1] + word[at] + word[at + 2 :]


CASES = st.sampled_from([str.lower, str.title, str.upper])
# Other typos and chat make a correction likelier.
FRAMES = st.sampled_from(["{}", "thx u, i realy liek teh {} alot", "We sent the {} on Monday."])
NOT_PROSE = '`{}`|```\nx {} y\n```|https://example.org/{}|/usr/{}/bin|<{}>|{{{}}}|my_{}|{}()|#{}|@{}|--{}|"{}": 1'


def edit_of(nlp, frame, word):
    start = frame.index("{}")
    tokens = nlp(frame.format(word)).char_span(start, start + len(word), alignment_mode="expand")
    return next(filter(None, (token._.oov_correction for token in tokens)), None)


@given(common_words("en"), CASES, FRAMES)
def test_a_dictionary_word_is_never_respelt(english, word, case, frame):
    assume(is_listed(word) and len(english.tokenizer(case(word))) == 1)
    assert edit_of(english, frame, case(word)) is None


def test_no_long_chat_form_is_a_dictionary_word(english):
    assert not [item.form for item in listed_forms() if len(item.form) > 2 and is_listed(item.form)]
    assert edit_of(english, "thx u, im {} my car", "parkin") is None


@given(typos(), st.sampled_from(NOT_PROSE.split("|")), FRAMES)
def test_what_is_not_prose_is_never_changed(english, typo, pattern, frame):
    code = pattern.format(typo)
    assert code in english(frame.format(f"\n{code}\n"))._.oov_corrected


@pytest.fixture(scope="module")
def with_own_words(expanded, tmp_path_factory):
    folder = tmp_path_factory.mktemp("own")
    (folder / "terms.csv").write_text("term,synonyms\nBlizard,violin\nkiten,puppy\n")
    return expanded(knowledge=[folder / "terms.csv"], revise=True, protect=["thudner"])


@given(st.sampled_from(["blizard", "kiten", "thudner"]), CASES, FRAMES)
def test_own_and_protected_words_are_never_changed(with_own_words, word, case, frame):
    assert edit_of(with_own_words, frame, case(word)) is None


@given(common_words("en", 6), st.sampled_from(language_of("en").negations), FRAMES)
def test_a_negation_is_never_dropped(english, word, prefix, frame):
    assert edit_of(english, frame, prefix + word) != word


@given(common_words("en", 9), FRAMES)
def test_a_negation_is_never_added(english, word, frame):
    for prefix in language_of("en").negations:
        assert edit_of(english, frame, word.removeprefix(prefix)) != word or not word.startswith(prefix)


@given(common_words("sv", 4), st.sampled_from(["o", "i", "a", "in", "des"]))
def test_no_opening_is_dropped_in_another_language(word, prefix):
    assume(prefix != word[0])
    assert edit_of(assisted("sv"), "Det är helt {} för oss.", prefix + word) != word


@given(common_words("en", 5), st.sampled_from(language_of("en").opposites), st.booleans())
def test_opposite_prefixes_are_never_swapped(english, word, pair, is_reversed):
    typed, opposite = pair.split()[:: -1 if is_reversed else 1]
    assert not (edit_of(english, "{}", typed + word) or "").startswith(opposite)


@given(st.lists(common_words("sv"), min_size=1, max_size=8))
def test_decomposed_text_gets_the_same_edits_and_stays_decomposed(words):
    text = " ".join(["på", *words, "förklarnig"])
    composed, decomposed = (assisted("sv")(unicodedata.normalize(form, text)) for form in ("NFC", "NFD"))
    assert decomposed._.oov_corrected == unicodedata.normalize("NFD", composed._.oov_corrected)


@pytest.fixture(scope="module")
def with_corpus(expanded, tmp_path_factory):
    (corpus := tmp_path_factory.mktemp("corpus") / "c.txt").write_text("a blizard and a thudner storm\n" * 3)
    with pytest.warns(UserWarning, match="too small"):
        return expanded(corpus=corpus)


@given(st.sampled_from(["blizard", "thudner"]), CASES, FRAMES)
def test_a_word_that_recurs_in_the_corpus_is_never_changed(with_corpus, word, case, frame):
    assert edit_of(with_corpus, frame, case(word)) is None
