"""A scikit-learn transformer from texts to vectors."""

import json
import os
import threading
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, Self

import numpy as np
from spacy.util import minibatch

from spacy_oov.embedder import OPTIONS, SETTINGS, check_names
from spacy_oov.errors import InputError, TableError
from spacy_oov.formats import vectorizers
from spacy_oov.formats.vectorizers import Boilerplate
from spacy_oov.pipeline.analysis.tokens import tokens_of
from spacy_oov.pipeline.batches import MOST_DOCS
from spacy_oov.pipeline.context.annotation import analyse
from spacy_oov.pipeline.context.component import OOVContext
from spacy_oov.pipeline.context.means import text_vectors
from spacy_oov.pipeline.loading import add_context, expand, load_pipeline
from spacy_oov.pipeline.tokenizing import make_doc
from spacy_oov.sources.table import builtin
from spacy_oov.spelling.protected import protect_items
from spacy_oov.text.analysis import Analysis
from spacy_oov.text.idle_words import WEIGHT, idle_words
from spacy_oov.util.arrays import Array, unit
from spacy_oov.util.extras import require
from spacy_oov.util.inputs import items_of
from spacy_oov.util.signatures import keyword, parameters_of, with_keywords
from spacy_oov.vectors.settings import Settings
from spacy_oov.vectors.source import Options

require("sklearn", extra="sklearn")

from sklearn.base import BaseEstimator, TransformerMixin  # noqa: E402
from sklearn.utils.multiclass import type_of_target  # noqa: E402

_KEPT_STRINGS = 60_000  # new ones. They make tokenizing quick; later ones are let go after their batch


class TextVectorizer(TransformerMixin, BaseEstimator):
    """One row per text: its `doc.vector` with `oov_vectors` and, unless `context` is off, `oov_context`.

    `model` and `settings` are as for `spacy_oov.load`. `fit` records what its vectors come from, and hashes of the
    common words that say nothing of the labels. So it pickles small, and each process loads the model once.
    """

    @with_keywords(keyword(item.name, item.annotation, None) for item in parameters_of(Settings, Options))
    def __init__(
        self,
        model: str | Path | None = None,
        *,
        lang: str = "en",
        context: bool = True,
        weighted: bool | None = None,
        normalize: bool = True,
        **settings: Any,
    ) -> None:
        self.model = model
        self.lang = lang
        self.context = context
        self.weighted = weighted
        self.normalize = normalize
        check_names(settings)
        self.__dict__.update(dict.fromkeys(SETTINGS | OPTIONS) | settings)

    def fit(self, X: Iterable[str], y: Any = None) -> Self:
        self.model_ = builtin.MODEL if self.model is None else self.model
        pipeline = self._pipeline()
        self.n_features_out_: int = pipeline.nlp.vocab.vectors_length
        self.fitted_on_: str | None = pipeline.origin
        self.__dict__.pop("boilerplate_", None)
        self.idle_words_: Array | None = None
        if not isinstance(X, Iterator):
            classes = _classes(y)
            if classes is not None:
                self.idle_words_ = pipeline.idle_words(list(_texts(X)), classes)
        return self

    def transform(self, X: Iterable[str]) -> Array:
        """A missing value gets zeros."""
        pipeline = self._pipeline()
        if vars(self).get("fitted_on_") not in (None, pipeline.origin):
            raise TableError(
                f"{self.model_} or its inputs have changed since this vectorizer was fitted, so what was trained on "
                f"its vectors would be misled. Put the old ones back, or fit the vectorizer and what follows it again."
            )
        parts = [
            pipeline.vectors(texts, *map(vars(self).get, ("boilerplate_", "idle_words_")))
            for texts in minibatch(_texts(X), MOST_DOCS)
        ]
        vectors = np.concatenate([np.zeros((0, pipeline.nlp.vocab.vectors_length), dtype=np.float32), *parts])
        return unit(vectors) if self.normalize else vectors

    def get_feature_names_out(self, input_features: object = None) -> Array:
        return np.array([f"vector{i}" for i in range(self._pipeline().nlp.vocab.vectors_length)], dtype=object)

    def __getstate__(self) -> dict[str, Any]:
        return {**super().__getstate__(), vectorizers.VERSION_KEY: vectorizers.VERSION}

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(vectorizers.upgraded(state))

    def __sklearn_is_fitted__(self) -> bool:
        return True

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = tags.input_tags.allow_nan = True
        tags.input_tags.two_d_array = tags.requires_fit = False
        tags.transformer_tags.preserves_dtype = []
        return tags

    def _pipeline(self) -> "_Pipeline":
        model = self.model or vars(self).get("model_") or builtin.MODEL
        given: dict[str, Any] = self.get_params() | {"model": model, "normalize": None}
        given["protect"] = protect_items(given["protect"])
        parameters = json.dumps({key: value for key, value in given.items() if value is not None}, default=_plain)
        named = [model, *(path for name in ("knowledge", "corpus", "donors") for path in np.ravel(given[name]))]
        return _loaded(parameters, str(Path.cwd()), *(_stamp(Path(path)) for path in named if path))


class _Pipeline:
    def __init__(self, model: str, lang: str, context: bool, weighted: bool | None = None, **settings: Any) -> None:
        self.nlp = nlp = load_pipeline(model, lang, trained=False)
        self._embedder = expand(nlp, **settings)
        if context:
            add_context(nlp, weighted)
        self._context = next((pipe for _, pipe in nlp.pipeline if context and isinstance(pipe, OOVContext)), None)
        self._most_strings = len(nlp.vocab.strings) + _KEPT_STRINGS
        self._lock = threading.Lock()

    @cached_property
    def origin(self) -> str:
        return self._embedder.origin()

    def vectors(self, texts: list[str], boilerplate: Boilerplate | None, idle: Array | None) -> Array:
        with self._bounded_memory():
            docs = [make_doc(self.nlp, text) for text in texts]
            scales = (
                np.array([x for doc in docs for x in boilerplate.scales(tokens_of(doc).words)]) if boilerplate else None
            )
            if idle is not None:
                scales = np.where(np.isin(np.concatenate([doc.to_array("LOWER") for doc in docs]), idle), WEIGHT, 1)
            if self._context:
                read, known = analyse(docs, weighted=self._context.weighted)
                return text_vectors(read, self._embedder, known, weighted=self._context.weighted, scales=scales)
            keys = (doc.to_array(self._embedder.vectors.attr).tolist() for doc in docs)
            return text_vectors([Analysis(own) for own in keys], self._embedder, weighted=False, scales=scales)

    def idle_words(self, texts: list[str], classes: Array) -> Array:
        keys: list[Any] = []
        for part in minibatch(texts, MOST_DOCS):
            with self._bounded_memory():
                keys += [make_doc(self.nlp, text).to_array("LOWER") for text in part]
        return idle_words(keys, classes)

    @contextmanager
    def _bounded_memory(self) -> Iterator[None]:
        with self._lock:  # one thread's leaving a memory zone would free another's strings
            if len(self.nlp.vocab.strings) < self._most_strings:
                yield
            else:
                with self.nlp.memory_zone():
                    yield


@lru_cache(maxsize=2)
def _loaded(parameters: str, *what_its_paths_mean: object) -> _Pipeline:
    return _Pipeline(**json.loads(parameters))


def _classes(labels: Any) -> Array | None:
    """A number from 0 for each text, if the labels are a few classes. Any others say nothing of the words."""
    try:
        if labels is None or type_of_target(labels) not in ("binary", "multiclass"):
            return None
        classes: Array = np.unique(np.ravel(labels), return_inverse=True)[1]
    except (TypeError, ValueError):  # they are of several types, or some are missing
        return None
    return classes if 0 < classes.max(initial=0) < len(classes) / 2 else None


def _plain(value: object) -> object:
    """For JSON: numpy's values, as a grid search gives them, and paths."""
    if isinstance(value, np.generic | np.ndarray):
        return value.tolist()
    return dict(value) if isinstance(value, Mapping) else sorted(value) if isinstance(value, set) else os.fspath(value)  # type: ignore[call-overload]


def _stamp(path: Path) -> int:
    """It changes when the file, or any file in the folder, is saved over."""
    files = [file for file in (path, *path.rglob("*")) if file.is_file()]
    return hash(tuple((file.stat().st_mtime_ns, file.stat().st_size) for file in files))


def _texts(X: Iterable[str]) -> Iterator[str]:
    if isinstance(X, str):
        raise InputError("TextVectorizer takes a list of texts, or one column of them.")
    for item in items_of(X, "texts"):
        if item is not None and not isinstance(item, str):
            raise InputError(f"TextVectorizer was given a {type(item).__name__}. Give it texts.")
        yield (item or "").encode(errors="replace").decode()
