"""What a trained component says of a text, alone and beside the text's own labels."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from spacy.language import Language
from spacy.tokens import Doc

from spacy_oov.training.data import CLASSIFIERS, TOKEN_ATTRIBUTES, tags_of, token_tags, unannotated
from spacy_oov.training.reading.records import SPANS_KEY, Labelled, Mark
from spacy_oov.training.recogniser.component import OOVRecognizer
from spacy_oov.util.batches import batches_by_size

NONE = ""  # no label is empty
# What each kind of component assigns, with the kind that a user is likeliest to mean first.
_ASSIGNED = {
    "doc.cats": "textcat",
    "doc.ents": "ner",
    "doc.spans": "spancat",
    "token.tag": "tagger",
    "token.pos": "morphologizer",
    "token.dep": "parser",
}
_BATCH = 256  # texts
_BATCH_SIZE = 50_000  # and their characters
# An example is doubted by the odds of its best rival against its own label, whose low chance counts for more.
_OWN_WEIGHT = 2.0
_FLOOR = 1e-9


class Prediction(NamedTuple):
    example: Labelled
    given: list[Any]  # labels, marks, or a tag for each word
    score: float | None  # of the best label
    pairs: list[tuple[str, str]]  # per item: its right label and the one that it was given, or NONE
    doubt: float  # how far the model speaks against the example's own labels
    scores: Mapping[Mark, float] = {}  # of the marks, if the recogniser gives any


@dataclass(frozen=True)
class Task:
    """One kind of annotation that a pipeline makes."""

    component: str  # spaCy's name for the kind
    labels: tuple[str, ...]
    threshold: float = 0.5  # for several labels
    spans_key: str = SPANS_KEY
    has_scores: bool = False  # for its entities

    def best_labels(self, chances: Mapping[str, float]) -> tuple[list[str], float]:
        """The likeliest first, and that one's chance."""
        ranked = sorted(self.labels, key=lambda label: -chances.get(label, 0.0))
        given = ranked[:1] if self.component == "textcat" else [x for x in ranked if chances[x] >= self.threshold]
        return given, float(chances.get(ranked[0], 0.0))

    def marks(self, doc: Doc) -> list[Mark]:
        return sorted(self.scored_marks(doc))

    def scored_marks(self, doc: Doc) -> dict[Mark, float | None]:
        """Those with its own labels: another component may have found the rest."""
        spans = doc.ents if self.component == "ner" else doc.spans.get(self.spans_key, ())
        own = (span for span in spans if span.label_ in self.labels)
        return {Mark(span.start_char, span.end_char, span.label_): span._.oov_score for span in own}

    def is_annotated(self, example: Labelled) -> bool:
        if self.component in TOKEN_ATTRIBUTES:
            return bool(tags_of(example, self.component))
        return (example.labels if self.component in CLASSIFIERS else example.marks) is not None

    def compare(self, example: Labelled, doc: Doc) -> Prediction:
        if self.component in CLASSIFIERS:
            return self.compare_chances(example, doc.cats)
        if self.component in TOKEN_ATTRIBUTES:
            tags = self._tags(example, doc)
            pairs = [pair for pair in zip(tags_of(example, self.component), tags, strict=True) if pair[0]]
            return Prediction(example, tags, None, pairs, sum(gold != guess for gold, guess in pairs))
        gold = gold_marks(example, self.component)
        found = {mark: score for mark, score in self.scored_marks(doc).items() if _is_judged(mark, gold, example)}
        pairs = _paired_marks(gold, found)
        scores = {mark: score for mark, score in found.items() if score is not None}
        return Prediction(example, sorted(found), None, pairs, sum(own != guess for own, guess in pairs), scores)

    def compare_chances(self, example: Labelled, chances: Mapping[str, float]) -> Prediction:
        (given, score) = self.best_labels(chances)
        own = example.labels or []
        others = [x for x in self.labels if x not in own and (example.denied is None or x in example.denied)]
        if self.component == "textcat":
            right = given[0] if given[0] in own else next(iter(own), NONE)
            rival = max((chances[label] for label in self.labels if label != right), default=0.0)
            doubt = math.log(rival + _FLOOR) - _OWN_WEIGHT * math.log(chances.get(right, 0.0) + _FLOOR)
            return Prediction(example, given, score, [(right, given[0])], doubt)
        pairs = [(label, label if label in given else NONE) for label in own]
        pairs += [(NONE, label) for label in given if label in others]
        doubt = max([*(1 - chances.get(label, 0.0) for label in own), *(chances[label] for label in others), 0.0])
        return Prediction(example, given, score, pairs, doubt)

    def _tags(self, example: Labelled, doc: Doc) -> list[str]:
        """An arc is right only with its head. A token that the pipeline has merged or cut has no tag."""
        gold = Doc(doc.vocab, example.words) if example.doc is None else example.doc
        own = {
            (token.idx, token.text): (tag, token.head.idx)
            for token, tag in zip(doc, token_tags(doc, self.component), strict=True)
        }
        tags = []
        for token in gold:
            tag, head = own.get((token.idx, token.text), ("", -1))
            is_astray = self.component == "parser" and head != token.head.idx
            tags.append(f"{tag} (wrong head)" if is_astray else tag or "(no tag)")
        return tags


def tasks_of(nlp: Language) -> dict[str, Task]:
    """By the name of each component that classifies, finds spans or tags. Of one kind, the last comes first."""
    tasks = {}
    for attribute, kind in _ASSIGNED.items():
        for name, pipe in reversed(nlp.pipeline):
            meta = nlp.get_pipe_meta(name)
            settings = getattr(pipe, "cfg", {})
            if attribute in meta.assigns and name not in tasks:
                labels = tuple(getattr(pipe, "labels", ()))
                if labels:
                    component = CLASSIFIERS["multilabel" in meta.factory] if kind == "textcat" else kind
                    key = settings.get("spans_key", getattr(pipe, "spans_key", None)) or SPANS_KEY
                    tasks[name] = Task(
                        component, labels, settings.get("threshold", 0.5), key, isinstance(pipe, OOVRecognizer)
                    )
    return tasks


def predict_examples(nlp: Language, tasks: Sequence[Task], examples: Sequence[Labelled]) -> list[list[Prediction]]:
    """Per task, of the examples that are annotated for it. Those that bring their own tokens keep them."""
    found: list[list[Prediction]] = [[] for _ in tasks]
    batches = batches_by_size(examples, _BATCH, _BATCH_SIZE, lambda example: len(example.text))
    docs = (doc for batch in batches for doc in nlp.pipe([unannotated(example, nlp) for example in batch]))
    for example, doc in zip(examples, docs, strict=True):
        for task, predictions in zip(tasks, found, strict=True):
            predictions += [task.compare(example, doc)] if task.is_annotated(example) else []
    return found


def _is_judged(mark: Mark, gold: Sequence[Mark], example: Labelled) -> bool:
    """Where the labels are unknown, a prediction is neither right nor wrong."""
    is_unknown = any(start < mark.end and mark.start < end for start, end in example.unknown)
    return not is_unknown or any(own.start < mark.end and mark.start < own.end for own in gold)


def gold_marks(example: Labelled, component: str) -> list[Mark]:
    if example.doc is None or component == "ner" or SPANS_KEY not in example.doc.spans:
        return example.marks or []
    return [Mark(span.start_char, span.end_char, span.label_) for span in example.doc.spans[SPANS_KEY]]


def _paired_marks(gold: Iterable[Mark], given: Iterable[Mark]) -> list[tuple[str, str]]:
    """Two with the same edges and other labels are one confusion."""
    wanted = set(gold)
    found = set(given)
    pairs = [(mark.label, mark.label) for mark in sorted(wanted & found)]
    extra = sorted(found - wanted)
    for mark in sorted(wanted - found):
        other = next((item for item in extra if item[:2] == mark[:2]), None)
        pairs.append((mark.label, other.label if other else NONE))
        extra = [item for item in extra if item != other]
    return pairs + [(NONE, mark.label) for mark in extra]
