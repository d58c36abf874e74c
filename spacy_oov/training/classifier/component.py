"""The `oov_textcat` and `oov_textcat_multilabel` pipeline components."""

import threading
import warnings
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

import numpy as np
import xxhash
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import minibatch

from spacy_oov.errors import InputError, OOVError
from spacy_oov.files.disk import checked_reading, write_whole
from spacy_oov.pipeline.batches import MOST_DOCS, BatchPipe
from spacy_oov.pipeline.context.annotation import expanded, read_texts
from spacy_oov.pipeline.context.means import token_vectors
from spacy_oov.training.classifier.features import Features, counts_of, joined, peaks_of
from spacy_oov.training.classifier.model import CLASSIFIER_FILE, FORMAT, Classifier, Examples, learn, name_of
from spacy_oov.util.arrays import Array, unit
from spacy_oov.vectors.means import weighted_means

MOST_EXAMPLES = 1_000_000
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
    default_config={"threshold": 0.5, "scorer": {"@scorers": "spacy.textcat_multilabel_scorer.v2"}},
    default_score_weights=_SCORE_WEIGHTS,
)
def make_multilabel(nlp: Language, name: str, threshold: float, scorer: Callable[..., Any] | None) -> "OOVTextcat":
    return OOVTextcat(nlp, name, is_exclusive=False, threshold=threshold, scorer=scorer)


def doc_features(docs: Sequence[Doc]) -> Features:
    texts, strings = read_texts(docs, weighted=True), docs[0].vocab.strings
    embedder = expanded(docs[0].vocab.vectors).embedder
    sizes, picks, weights, vectors, keys, words = token_vectors(texts, embedder, weighted=True)
    counts = counts_of([strings[key].lower() for key in keys.tolist()], words, sizes)
    means = unit(weighted_means(sizes, picks, weights, vectors))
    return Features(means, peaks_of(sizes, picks, weights, vectors), counts)


class OOVTextcat(BatchPipe):
    """It learns from all its examples at once. `initialize` and `update` gather them, and it solves when next needed.

    So steps over examples that it has seen cost nothing, and neither dropout nor the optimizer has a say.
    """

    is_trainable, model = True, None
    _features: list[Features]
    _cats: list[dict[str, float]]
    _learned: tuple[Classifier, Array | None] | None

    def __init__(
        self, nlp: Language, name: str, *, is_exclusive: bool, threshold: float, scorer: Callable[..., Any] | None
    ) -> None:
        self.name, self.scorer, self._nlp = name, scorer, nlp
        self.cfg: dict[str, Any] = {"labels": [], "threshold": threshold, "positive_label": None}
        self._start = Classifier([], is_exclusive, "", np.zeros(0), [], np.zeros(0))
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
        if is_new := label not in self.cfg["labels"]:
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

    def update(
        self, examples: Iterable[Example], *, losses: dict[str, float] | None = None, **ignored: Any
    ) -> dict[str, float]:
        for batch in minibatch(filter(self._is_new, examples), MOST_DOCS):
            self._cats += [self._checked_cats(example.reference) for example in batch]
            self._features.append(doc_features([example.predicted for example in batch]))
            self._learned = None
            if len(self._cats) > MOST_EXAMPLES:
                raise InputError(f"{self.name} takes up to {MOST_EXAMPLES:,} distinct examples. Train on a sample.")
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        return losses

    def process(self, docs: Sequence[Doc]) -> None:
        self.set_annotations(docs, self.predict(docs))

    def predict(self, docs: Iterable[Doc]) -> Array:
        """(docs, labels)."""
        classifier, docs = self.classifier(), list(docs)
        if not docs:
            return np.zeros((0, len(self.labels)))
        if classifier.embedder != expanded(docs[0].vocab.vectors).embedder.describe():
            warnings.warn(
                "This model was trained with another oov_vectors fit or other settings, and may score worse. "
                "Use the component that was saved with it.",
                stacklevel=2,
            )
        return classifier.chances(classifier.scores(doc_features(docs)))

    def set_annotations(self, docs: Iterable[Doc], scores: Array) -> None:
        labels = self.labels
        for doc, chances in zip(docs, scores.tolist(), strict=True):
            doc.cats.update(zip(labels, chances, strict=True))

    def classifier(self) -> Classifier:
        with _LEARNING:
            if self._learned is None:
                self._learned = (
                    self._learn(self._examples()) if self._cats or not self._start.stages else (self._widened(), None)
                )
            return self._learned[0]

    def unseen_chances(self, seed: int = 0) -> tuple[Array, Array]:
        """The chances of some examples by a classifier that has not learned from them, and their targets."""
        classifier, examples = self.classifier(), self._examples()
        if self._learned and (left_out := self._learned[1]) is not None:
            return classifier.chances(left_out), examples.targets
        order = np.random.default_rng(seed).permutation(len(examples.targets))
        tested, taught = map(examples.take, np.split(order, [min(len(order) // 5, 5_000)]))
        classifier = self._learn(taught)[0]
        return classifier.chances(classifier.scores(tested.features)), tested.targets

    def _learn(self, examples: Examples) -> tuple[Classifier, Array | None]:
        names = [self._nlp.make_doc(name_of(label)) for label in self.labels]
        start = replace(
            self._start, labels=list(self.labels), embedder=expanded(names[0].vocab.vectors).embedder.describe()
        )
        return learn(start, examples, doc_features(names), self._nlp.config["system"].get("seed") or 0)

    def _widened(self) -> Classifier:
        """The loaded classifier, with any labels that were added since."""
        added = len(self.labels) - len(self._start.labels)
        return replace(self._start, labels=list(self.labels), names=np.pad(self._start.names, ((0, added), (0, 0))))

    def _examples(self) -> Examples:
        if not self.labels:
            raise OOVError(
                f"{self.name} has not been trained. Call nlp.initialize with examples, or use `spacy train`."
            )
        self._features = [joined(self._features or [doc_features([self._nlp.make_doc("")]).take(slice(0))])]
        targets = np.array([[cats.get(label, np.nan) for label in self.labels] for cats in self._cats], np.float32)
        targets = targets.reshape(len(self._cats), len(self.labels))
        # As in spaCy, a label that an example leaves out is unknown, unless the labels exclude each other.
        known = np.count_nonzero(~np.isnan(targets), axis=0)
        usual = 0 if self._start.is_exclusive else np.nansum(targets, axis=0) / (known + len(targets) + 1)
        return Examples(self._features[0], np.where(np.isnan(targets), usual, targets).astype(np.float32))

    def _is_new(self, example: Example) -> bool:
        cats = example.reference.cats
        key = xxhash.xxh3_64_intdigest(example.predicted.to_array("ORTH").tobytes() + repr(cats).encode())
        is_new = bool(cats) and key not in self._seen
        self._seen.add(key)
        return is_new

    def _checked_cats(self, gold: Doc) -> dict[str, float]:
        for label in gold.cats if gold.cats.keys() - self.cfg["labels"] else ():
            self.add_label(label)
        if self._start.is_exclusive and sum(value > 0.5 for value in gold.cats.values()) > 1:
            raise InputError(f"The text {gold.text[:60]!r} has several labels. Use oov_textcat_multilabel for that.")
        return {label: float(value) for label, value in gold.cats.items() if value or not self._start.is_exclusive}

    def _forget_examples(self) -> None:
        self._seen, self._features, self._cats = set[int](), [], []
        self._learned = None

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        stored = self.classifier() if self.labels else self._start
        return FORMAT.dumps(replace(stored, positive_label=self.cfg["positive_label"]))

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        self._start = FORMAT.loads(bytes_data, f"The data of component '{self.name}'")
        self.cfg |= {"labels": list(self._start.labels), "positive_label": self._start.positive_label}
        self._forget_examples()
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        write_whole(Path(path, CLASSIFIER_FILE), self.to_bytes())

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        with checked_reading(file := Path(path, CLASSIFIER_FILE)):
            return self.from_bytes(file.read_bytes())
