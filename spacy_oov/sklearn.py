"""A scikit-learn transformer from texts to vectors."""

import json
import os
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Any, Self

import numpy as np
import spacy
from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import minibatch

from spacy_oov.embedder import OPTIONS, SETTINGS, check_names
from spacy_oov.errors import InputError
from spacy_oov.fit_source import Options
from spacy_oov.induction.settings import Settings
from spacy_oov.pipeline.batches import MOST_DOCS
from spacy_oov.pipeline.hooks import mean_vectors
from spacy_oov.pipeline.loading import add_context, expand, load_pipeline
from spacy_oov.pipeline.tokenizing import make_doc
from spacy_oov.table import builtin
from spacy_oov.text.boilerplate import Boilerplate
from spacy_oov.util.arrays import Array, unit
from spacy_oov.util.extras import require
from spacy_oov.util.inputs import items_of
from spacy_oov.util.signatures import keyword, parameters_of, with_keywords

require("sklearn", extra="sklearn")

from sklearn.base import BaseEstimator, TransformerMixin  # noqa: E402

_LARGE = "en_core_web_lg"
_MOST_LEARNED = 20_000  # texts


class TextVectorizer(TransformerMixin, BaseEstimator):
    """One row per text: its `doc.vector` with `oov_vectors` and, unless `context` is off, `oov_context`.

    `model` and `settings` are as for `spacy_oov.load`. Without a model it uses en_core_web_lg if that is installed,
    and else the builtin table; `fit` records which. `fit` also learns what is boilerplate in its texts, unless the mean
    is plain. The object holds no more than that, so it pickles small, and each process loads the model once.
    """

    protect = columns = add = None  # one that version 0.2 pickled lacks these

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
        self.model, self.lang, self.context, self.weighted, self.normalize = model, lang, context, weighted, normalize
        check_names(settings)
        vars(self).update(dict.fromkeys(SETTINGS | OPTIONS) | settings)

    def fit(self, X: Iterable[str], y: object = None) -> Self:
        self.model_ = _default_model() if self.model is None else self.model
        nlp = self._pipeline()
        self.n_features_out_: int = nlp.vocab.vectors_length
        texts = [] if X is None else [_words(make_doc(nlp, text)) for text in islice(_texts(X), _MOST_LEARNED)]
        is_weighted = any(getattr(pipe, "weighted", False) for _, pipe in nlp.pipeline)
        self.boilerplate_ = Boilerplate.learn(texts) if is_weighted else None
        return self

    def fit_transform(self, X: Iterable[str], y: object = None, **ignored: Any) -> Array:
        texts = list(_texts(X))  # `X` may be a stream, which can be read only once
        return self.fit(texts).transform(texts)

    def transform(self, X: Iterable[str]) -> Array:
        """A missing value gets zeros."""
        nlp, boilerplate = self._pipeline(), vars(self).get("boilerplate_")
        parts = [np.zeros((0, nlp.vocab.vectors_length), dtype=np.float32)]
        for texts in minibatch(_texts(X), MOST_DOCS):
            docs = [make_doc(nlp, text) for text in texts]
            for _, pipe in nlp.pipeline:
                pipe.process(docs)  # type: ignore[attr-defined]
            scales = boilerplate and np.array([scale for doc in docs for scale in boilerplate.scales(_words(doc))])
            parts.append(mean_vectors(docs, nlp.vocab.vectors, scales))
        return unit(np.concatenate(parts)) if self.normalize else np.concatenate(parts)

    def get_feature_names_out(self, input_features: object = None) -> Array:
        return np.array([f"vector{i}" for i in range(self._pipeline().vocab.vectors_length)], dtype=object)

    def __sklearn_is_fitted__(self) -> bool:
        return True

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = tags.input_tags.allow_nan = True
        tags.input_tags.two_d_array = tags.requires_fit = False
        tags.transformer_tags.preserves_dtype = []
        return tags

    def _pipeline(self) -> Language:
        model = self.model or vars(self).get("model_") or _default_model()
        given: dict[str, Any] = self.get_params() | {"model": model, "normalize": None}
        parameters = json.dumps({key: value for key, value in given.items() if value is not None}, default=_plain)
        named = [
            given["model"],
            *(path for name in ("knowledge", "corpus", "donors") for path in np.ravel(given[name])),
        ]
        return _loaded(parameters, str(Path.cwd()), *(_stamp(Path(path)) for path in named if path))


def _default_model() -> str:
    return _LARGE if spacy.util.is_package(_LARGE) else builtin.MODEL


def _plain(value: object) -> object:
    """For JSON: numpy's values, as a grid search gives them, and paths."""
    if isinstance(value, np.generic | np.ndarray):
        return value.tolist()
    return dict(value) if isinstance(value, Mapping) else sorted(value) if isinstance(value, set) else os.fspath(value)  # type: ignore[call-overload]


def _stamp(path: Path) -> int:
    """It changes when the file, or any file in the folder, is saved over."""
    files = [file for file in (path, *path.rglob("*")) if file.is_file()]
    return hash(tuple((file.stat().st_mtime_ns, file.stat().st_size) for file in files))


def _words(doc: Doc) -> list[str]:
    strings = doc.vocab.strings
    return [strings[key] for key in doc.to_array("ORTH").tolist()]


def _texts(X: Iterable[str]) -> Iterator[str]:
    if isinstance(X, str):
        raise InputError("TextVectorizer takes a list of texts, or one column of them.")
    for item in items_of(X, "texts"):
        if item is not None and not isinstance(item, str):
            raise InputError(f"TextVectorizer was given a {type(item).__name__}. Give it texts.")
        yield (item or "").encode(errors="replace").decode()


@lru_cache(maxsize=2)
def _loaded(parameters: str, *what_its_paths_mean: object) -> Language:
    settings = json.loads(parameters)
    nlp = load_pipeline(settings.pop("model"), settings.pop("lang"), trained=False)
    context, weighted = settings.pop("context"), settings.pop("weighted", None)
    expand(nlp, **settings)
    if context:
        add_context(nlp, weighted)
    for name in [
        name for name in nlp.component_names if not context and nlp.get_pipe_meta(name).factory == "oov_context"
    ]:
        nlp.remove_pipe(name)
    return nlp
