"""The `oov_textcat` and `oov_textcat_multilabel` pipeline components."""

import threading
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from spacy_oov.errors import InputError, OOVError
from spacy_oov.files.disk import checked_reading, write_whole
from spacy_oov.pipeline.batches import BatchPipe
from spacy_oov.pipeline.context.annotation import analyse, expanded
from spacy_oov.pipeline.context.means import token_vectors
from spacy_oov.training.classifier.examples import Gathered
from spacy_oov.training.classifier.features import Features, counts_of, peaks_of
from spacy_oov.training.classifier.model import CLASSIFIER_FILE, FORMAT, Classifier, LeftOut, learn, name_of, trials
from spacy_oov.training.classifier.ridge import Examples, Kernel
from spacy_oov.training.own_fit import check_fit
from spacy_oov.util.arrays import Array, unit
from spacy_oov.vectors.means import weighted_means

_SCORES = dict.fromkeys("score_desc micro_p micro_r micro_f macro_p macro_r macro_f macro_auc f_per_type".split())
_SCORE_WEIGHTS = {"cats_score": 1.0} | {f"cats_{name}": None for name in _SCORES}
_LEARNING = threading.Lock()


@Language.factory(
    "oov_textcat",
    assigns=["doc.cats"],
    default_config={"threshold": 0.0, "scorer": {"@scorers": "spacy.textcat_scorer.v2"}},
    default_score_weights=_SCORE_WEIGHTS,
)
def make_textcat(nlp: Language, name: str, threshold: float, scorer: Callable[..., Any] | None) -> "OOVTextcat":
    return OOVTextcat(nlp, name, is_exclusive=True, threshold=threshold, scorer=scorer)


@Language.factory(
    "oov_textcat_multilabel",
    assigns=["doc.cats"],
    default_config={"threshold": None, "scorer": {"@scorers": "spacy.textcat_multilabel_scorer.v2"}},
    default_score_weights=_SCORE_WEIGHTS,
)
def make_multilabel(
    nlp: Language, name: str, threshold: float | None, scorer: Callable[..., Any] | None
) -> "OOVTextcat":
    return OOVTextcat(nlp, name, is_exclusive=False, threshold=threshold, scorer=scorer)


def doc_features(docs: Sequence[Doc]) -> Features:
    texts, known = analyse(docs, weighted=True)
    strings = docs[0].vocab.strings
    embedder = expanded(docs[0].vocab.vectors).embedder
    sizes, picks, weights, vectors, keys, words = token_vectors(texts, embedder, known, weighted=True)
    counts = counts_of([strings[key].lower() for key in keys], words, sizes)
    means = unit(weighted_means(sizes, picks, weights, vectors))
    return Features(means, peaks_of(sizes, picks, weights, vectors), counts)


class OOVTextcat(BatchPipe):
    """It learns from all its examples at once. `initialize` and `update` gather them, and it solves when next needed.

    So steps over examples that it has seen cost nothing, and neither dropout nor the optimizer has a say. Without a
    `threshold`, it chooses one for several labels, and `cfg["threshold"]` has that.
    """

    is_trainable = True
    model = None
    _learned: tuple[Classifier, LeftOut | None] | None

    def __init__(
        self,
        nlp: Language,
        name: str,
        *,
        is_exclusive: bool,
        threshold: float | None,
        scorer: Callable[..., Any] | None,
    ) -> None:
        self.name = name
        self.scorer = scorer
        self._nlp = nlp
        self.cfg: dict[str, Any] = {"labels": [], "positive_label": None}
        self._start = Classifier([], is_exclusive, "", np.zeros(0), [], np.zeros(0))
        self._threshold = threshold
        self._take_threshold(self._start)
        self._forget_examples()

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(self.cfg["labels"])

    @property
    def label_data(self) -> list[str]:
        return list(self.labels)

    def add_label(self, label: str) -> int:
        if not isinstance(label, str):
            raise InputError(f"The label {label!r} is no string. Give each label as one.")
        is_new = label not in self.cfg["labels"]
        if is_new:
            self.cfg["labels"].append(label)
            self._learned = None
        return int(is_new)

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        labels: Iterable[str] | None = None,
        positive_label: str | None = None,
    ) -> None:
        self._start = replace(self._start, stages=[])
        self._forget_examples()
        for label in labels or ():
            self.add_label(label)
        self.update(get_examples())
        if len(self.labels) < 1 + self._start.is_exclusive:
            raise InputError(
                f"{self.name} has the labels {list(self.labels)}. Give it examples of at least two classes."
            )
        if positive_label is not None and (positive_label not in self.labels or len(self.labels) != 2):
            raise InputError(
                f"positive_label is {positive_label!r}. It must be one of two labels: {list(self.labels)}."
            )
        self.cfg["positive_label"] = positive_label
        self._gathered.warn_of_odd_data(self.name)

    def update(
        self, examples: Iterable[Example], *, losses: dict[str, float] | None = None, **ignored: Any
    ) -> dict[str, float]:
        if self._gathered.add(examples, doc_features):
            self._learned = None
        for label in self._gathered.labels:
            self.add_label(label)
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        return losses

    def process(self, docs: Sequence[Doc]) -> None:
        self.set_annotations(docs, self.predict(docs))

    def predict(self, docs: Iterable[Doc]) -> Array:
        """(docs, labels)."""
        classifier = self.classifier()
        docs = list(docs)
        if not docs:
            return np.zeros((0, len(self.labels)))
        check_fit(expanded(docs[0].vocab.vectors).embedder, classifier.required_fit, classifier.embedder)
        return classifier.chances(classifier.scores(doc_features(docs)))

    def set_annotations(self, docs: Iterable[Doc], scores: Array) -> None:
        labels = self.labels
        for doc, chances in zip(docs, scores.tolist(), strict=True):
            doc.cats.update(zip(labels, chances, strict=True))

    def classifier(self) -> Classifier:
        with _LEARNING:
            if self._learned is None:
                if self._gathered.texts or not self._start.stages:
                    self._learned = learn(*self._to_learn())
                else:
                    self._learned = self._widened(), None
                self._take_threshold(self._learned[0])
            return self._learned[0]

    def require_fit(self, key: str) -> None:
        """From now on, refuse the vectors of any other."""
        classifier = replace(self.classifier(), required_fit=key)
        self._learned = classifier, self._learned and self._learned[1]

    def left_out_chances(self, *, of_all: bool = False) -> dict[str, Array]:
        """By text: its chances from a classifier that has learned neither from it nor from its near-copies.

        Of many examples it gives a sample, unless `of_all`, which takes five more rounds of training.
        """
        classifier = self.classifier()
        texts = self._gathered.texts
        left_out = self._learned and self._learned[1]
        assert left_out, "it has learned all that it knows from its examples"
        parts = trials(*self._to_learn(), Kernel()) if of_all and len(left_out.places) < len(texts) else [left_out]
        return {
            texts[place]: chances
            for places, scores in parts
            for place, chances in zip(places.tolist(), classifier.chances(scores), strict=True)
        }

    def _to_learn(self) -> tuple[Classifier, Examples, Features, int]:
        if not self.labels:
            raise OOVError(
                f"{self.name} has not been trained. Call nlp.initialize with examples, or use `spacy train`."
            )
        names = doc_features([self._nlp.make_doc(name_of(label)) for label in self.labels])
        embedder = expanded(self._nlp.vocab.vectors).embedder.describe()
        start = replace(self._start, labels=list(self.labels), embedder=embedder)
        examples = self._gathered.examples(self.labels, names.take(slice(0)))
        return start, examples, names, self._nlp.config["system"].get("seed") or 0

    def _take_threshold(self, classifier: Classifier) -> None:
        self.cfg["threshold"] = classifier.threshold if self._threshold is None else self._threshold

    def _widened(self) -> Classifier:
        """The loaded classifier, with any labels that were added since."""
        added = len(self.labels) - len(self._start.labels)
        return replace(self._start, labels=list(self.labels), names=np.pad(self._start.names, ((0, added), (0, 0))))

    def _forget_examples(self) -> None:
        self._gathered = Gathered(is_exclusive=self._start.is_exclusive)
        self._learned = None

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        stored = self.classifier() if self.labels else self._start
        return FORMAT.dumps(replace(stored, positive_label=self.cfg["positive_label"]))

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        self._start = FORMAT.loads(bytes_data, f"The data of component '{self.name}'")
        self.cfg |= {"labels": list(self._start.labels), "positive_label": self._start.positive_label}
        self._take_threshold(self._start)
        self._forget_examples()
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        write_whole(Path(path, CLASSIFIER_FILE), self.to_bytes())

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        file = Path(path, CLASSIFIER_FILE)
        with checked_reading(file):
            return self.from_bytes(file.read_bytes())
