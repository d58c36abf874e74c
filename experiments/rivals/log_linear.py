"""Larochelle and Bengio's Log-Lin tagger: logistic regression on the features of a window of words."""

import warnings
from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression

from experiments.datasets.tagging_data import Sentence
from spacy_oov.training.architectures.feature_embed import feature_matrix, frequent_features

_OFFSETS = range(-2, 2)  # two words to the left and one to the right, their best window


def train_log_linear(
    train: Sequence[Sentence], dev: Sequence[Sentence], affixes: Sequence[int]
) -> Callable[[Sequence[Sentence]], list[str]]:
    """The L2 penalty is chosen on `dev`."""
    numbers = frequent_features(Counter(word for s in train for word, _ in s), affixes, True, min_count=3)

    def design(sentences: Sequence[Sentence]) -> sparse.csr_matrix:
        words = [word for sentence in sentences for word, _ in sentence]
        features = feature_matrix(words, numbers, affixes, True)
        owners = np.repeat(np.arange(len(sentences)), [len(sentence) for sentence in sentences])
        blocks = []
        for offset in _OFFSETS:
            places = np.arange(len(words)) + offset
            inside = (places >= 0) & (places < len(words)) & (owners[places % len(words)] == owners)
            blocks.append(sparse.diags_array(inside.astype(np.float32)) @ features[places % len(words)])
        return sparse.csr_matrix(sparse.hstack(blocks))

    def tags(sentences: Sequence[Sentence]) -> list[str]:
        return [tag for sentence in sentences for _, tag in sentence]

    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # the dev error has settled well before the loss does
        models = [
            LogisticRegression(C=c, solver="saga", max_iter=8, random_state=0).fit(design(train), tags(train))
            for c in (0.3, 1.0)
        ]
    best = max(models, key=lambda model: model.score(design(dev), tags(dev)))
    return lambda sentences: best.predict(design(sentences)).tolist()
