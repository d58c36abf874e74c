import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils import estimator_checks

from spacy_oov import InputError
from spacy_oov.sklearn import TextVectorizer
from tests.toy import WIDTH, cosine, toy_texts


def test_a_grid_search_in_two_processes(saved):
    texts, topics = zip(*toy_texts(64), strict=True)
    pipeline = make_pipeline(TextVectorizer(saved, min_confidence=0.01), LogisticRegression(C=10))
    search = GridSearchCV(pipeline, {"textvectorizer__revise": [False, True]}, cv=2, n_jobs=2, error_score="raise")
    assert search.fit(texts, topics).predict(["the viiolin piiano"]).tolist() == ["music"]
    assert len(pickle.dumps(search.best_estimator_[0])) < 1_000
    assert clone(search.best_estimator_[0]).get_params()["min_confidence"] == 0.01


def test_missing_and_wrong_values(saved):
    vectorizer = TextVectorizer(saved)
    assert np.linalg.norm(vectorizer.transform(["kitten", None, np.nan, ""]), axis=1) == pytest.approx([1, 0, 0, 0])
    assert vectorizer.transform([]).shape == (0, WIDTH)
    with pytest.raises(InputError, match="list of texts"):
        vectorizer.transform("kitten")


def test_pandas_and_numpy_values(saved):
    texts = ["the the kitten", "guitar"]
    expected = TextVectorizer(saved, context=False, cache_size=9).transform([*texts, None])
    vectorizer = TextVectorizer(saved, context=np.False_, cache_size=np.int64(9))
    for given in (pd.Series([*texts, pd.NA], dtype="string"), pd.DataFrame({"text": [*texts, np.nan]})):
        assert np.array_equal(vectorizer.transform(given), expected)
    assert np.array_equal(vectorizer.fit_transform(iter(texts)), expected[:2])
    with pytest.raises(InputError, match="2 columns"):
        vectorizer.transform(pd.DataFrame({"a": texts, "b": texts}))


def test_the_labels_decide_what_is_boilerplate_and_no_text_is_kept(saved):
    texts, topics = zip(
        *((f"Doctor Blorvex,\n{text}\ncastle tower", topic) for text, topic in toy_texts(64)), strict=True
    )
    pair, plain = ["Doctor Blorvex,\nviolin\ncastle tower", "violin"], TextVectorizer(saved)
    fitted = TextVectorizer(saved).fit(texts, topics)
    assert cosine(*fitted.transform(pair)) > 0.95 > 0.8 > cosine(*plain.transform(pair))
    assert b"blorvex" not in pickle.dumps(fitted).lower()
    assert np.array_equal(TextVectorizer(saved).fit(texts).transform(pair), plain.transform(pair))
    closing = TextVectorizer(saved).fit(["violin. fever", "violin. castle"] * 20, [0, 1] * 20)
    assert cosine(*closing.transform(["violin. fever", "fever"])) > 0.95


def test_a_pandas_index_is_kept(saved):
    texts = pd.Series(["kitten", "violin"], index=[7, 3])
    assert TextVectorizer(saved).set_output(transform="pandas").fit_transform(texts).index.tolist() == [7, 3]


def test_it_follows_a_saved_pipeline(expanded, tmp_path):
    nlp, text = expanded(), "the the the kitten"
    for weighted in (False, True):
        nlp.add_pipe("oov_context", config={"weighted": weighted})
        nlp.to_disk(tmp_path / "model")
        assert np.allclose(
            TextVectorizer(tmp_path / "model", normalize=False).transform([text])[0], nlp(text).vector, atol=1e-5
        )
        nlp.remove_pipe("oov_context")


def test_long_runs_and_long_texts(saved):
    vectors = TextVectorizer(saved).transform(["kitten " + "!" * 50_000, " " * 1_000_001 + "kitten", "kitten"])
    assert np.allclose(vectors, vectors[2], atol=1e-5)


@pytest.mark.parametrize(
    "check",
    """check_estimator_cloneable check_estimator_repr check_no_attributes_set_in_init check_get_params_invariance
    check_set_params check_valid_tag_types check_mixin_order check_estimator_tags_renamed""".split(),
)
def test_scikit_learns_checks_that_need_no_numeric_input(saved, check):
    getattr(estimator_checks, check)("TextVectorizer", TextVectorizer(saved))


@pytest.mark.parametrize("labels", [["a", -1, "b", "b"], ["a", None, "b", np.nan], [["a"], ["a", "b"], [], ["b"]]])
def test_any_labels_are_taken(saved, labels):
    texts = ["kitten", "puppy", "violin", "piano"] * 8
    assert TextVectorizer(saved).fit(texts, np.array(labels * 8, object)).transform(texts).any()
