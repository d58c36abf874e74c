"""A scikit-learn transformer from texts to vectors."""

import json
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import Any, Self

import numpy as np
from spacy.language import Language

from spacy_oov.embedder import OPTIONS, SETTINGS
from spacy_oov.errors import InputError
from spacy_oov.pipeline.loading import expand, load_pipeline
from spacy_oov.util.arrays import Array, unit
from spacy_oov.util.extras import require

require("sklearn", extra="sklearn")

from sklearn.base import BaseEstimator, TransformerMixin  # noqa: E402

_SETTINGS = sorted({*SETTINGS, *OPTIONS, "seed"})


class TextVectorizer(TransformerMixin, BaseEstimator):
    """One row per text: its `doc.vector` with `oov_vectors` and, unless `context` is off, `oov_context`.

    `model` and `settings` are as for `spacy_oov.load`. The object holds only those, so it pickles small, and each
    process loads the model once. It learns nothing from the texts.
    """

    def __init__(
        self,
        model: str | Path = "en_core_web_lg",
        *,
        lang: str = "en",
        context: bool = True,
        weighted: bool = True,
        normalize: bool = True,
        **settings: Any,
    ) -> None:
        self.model, self.lang, self.context, self.weighted, self.normalize = model, lang, context, weighted, normalize
        if unknown := settings.keys() - set(_SETTINGS):
            raise InputError(f"There is no setting {sorted(unknown)[0]!r}. Choose among {_SETTINGS}.")
        for name in _SETTINGS:
            setattr(self, name, settings.get(name))

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("model", "lang", "context", "weighted", "normalize", *_SETTINGS)}

    def fit(self, X: Iterable[str], y: object = None) -> Self:
        self.n_features_out_: int = self._pipeline().vocab.vectors_length
        return self

    def transform(self, X: Iterable[str]) -> Array:
        """A missing value, None or NaN, gets zeros."""
        if isinstance(X, str) or getattr(X, "ndim", 1) != 1:
            raise InputError("TextVectorizer takes a list of texts, or one column of them.")
        nlp = self._pipeline()
        vectors = [doc.vector for doc in nlp.pipe(map(_text, X))]
        matrix = np.array(vectors, dtype=np.float32).reshape(-1, nlp.vocab.vectors_length)
        return unit(matrix) if self.normalize else matrix

    def get_feature_names_out(self, input_features: object = None) -> Array:
        return np.array([f"vector{i}" for i in range(self._pipeline().vocab.vectors_length)], dtype=object)

    def __sklearn_is_fitted__(self) -> bool:
        return True

    def _pipeline(self) -> Language:
        given = {name: value for name, value in self.get_params().items() if value is not None and name != "normalize"}
        named = [self.model, *(path for name in OPTIONS for path in np.ravel(given.get(name, [])).tolist())]
        changed = [Path(path).stat().st_mtime for path in named if isinstance(path, str | Path) and Path(path).exists()]
        return _loaded(json.dumps(given, default=str, sort_keys=True), str(Path.cwd()), *changed)


def _text(item: object) -> str:
    if item is None or (isinstance(item, float) and np.isnan(item)):
        return ""
    if not isinstance(item, str):
        raise InputError(f"TextVectorizer was given a {type(item).__name__}. Give it texts.")
    return item.encode(errors="replace").decode()


@lru_cache(maxsize=2)
def _loaded(parameters: str, *what_its_paths_mean: object) -> Language:
    settings = json.loads(parameters)
    nlp = load_pipeline(settings.pop("model"), settings.pop("lang"), trained=False)
    context, weighted = settings.pop("context"), settings.pop("weighted")
    expand(nlp, **settings)
    for name in [name for name in nlp.component_names if nlp.get_pipe_meta(name).factory == "oov_context"]:
        nlp.remove_pipe(name)
    if context:
        nlp.add_pipe("oov_context", config={"weighted": weighted})
    return nlp
