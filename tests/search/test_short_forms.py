import pytest

import spacy_oov

pytestmark = pytest.mark.models


@pytest.fixture(scope="module")
def embedder():
    return spacy_oov.load()


@pytest.mark.parametrize(
    ("query", "right", "other"),
    [
        ("digoxin .25 mg", "digoxin 0.25 mg", "digoxin 25 mg"),
        ("warfarin 7,5 mg", "warfarin 7.50 mg", "warfarin 75 mg"),
        ("heparin 5,000 units", "heparin 5000 units", "heparin 5 units"),
        ("heparin 25.000 units", "heparin 25 000 units", "heparin 25 units"),
        ("Twenty-third Avenue", "23rd Avenue", "3rd Avenue"),
        ("size twelve boots", "size 12 boots", "size 11 boots"),
        ("PNG", "Papua New Guinea", "Panama"),
        ("D.R.C.", "Democratic Republic of the Congo", "Dominica"),
        ("World Health Organization", "WHO", "World Bank"),
        ("W. Virginia", "West Virginia", "Virginia"),
        ("Jr Engineer", "Junior Engineer", "Engineer"),
        ("Assistant Manager", "Asst. Mgr.", "Manager"),
    ],
)
def test_the_same_thing_scores_well_above_another(embedder, query, right, other):
    ((first, second),) = embedder.index([other, right]).search([query])
    assert first.term == right and first.score > second.score + 0.08


@pytest.mark.models
def test_a_typo_beats_a_word_with_the_same_consonants():
    index = spacy_oov.load().index(["stp", "mdr", "suboxone", "nitrofurantoin"])
    *loose, close, closer = (hits[0].score for hits in index.search(["stopping", "murder", "suboxon", "nitrofuratoin"]))
    assert max(loose) < 0.75 < min(close, closer)


@pytest.mark.models
def test_a_closing_full_stop_cuts_no_word():
    assert spacy_oov.load().index(["vitamin analogue", "vitamin A"]).search(["vitamin A."])[0][0].term == "vitamin A"
