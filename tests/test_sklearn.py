import pickle

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

from spacy_oov import InputError
from spacy_oov.sklearn import TextVectorizer
from tests.toy import WIDTH, toy_texts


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
