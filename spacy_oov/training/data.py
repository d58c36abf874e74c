"""A set of labelled examples: the components that it can train, and its documents."""

import random
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Self

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.util import filter_spans

from spacy_oov.errors import InputError
from spacy_oov.pipeline.tokenizing import make_doc
from spacy_oov.training.classifier.examples import MOST_EXAMPLES
from spacy_oov.training.near_copies import near_copies
from spacy_oov.training.reading.formats import read_examples
from spacy_oov.training.reading.records import SPANS_KEY, Choices, Labelled, Mark, Skipped
from spacy_oov.util.arrays import Array

CLASSIFIERS = ("textcat", "textcat_multilabel")
TOKEN_ATTRIBUTES = {"tagger": "TAG", "morphologizer": "POS", "parser": "DEP"}
_OVERLAPPING = 0.05  # with a greater share of such spans, they are meant to overlap
_MOST_LABELS = 2_000


@dataclass(frozen=True)
class Dataset:
    path: Path
    examples: list[Labelled]
    components: list[str]  # spaCy's names for those that it can train
    skipped: Skipped

    @classmethod
    def read(cls, path: Path, nlp: Language, choices: Choices | None = None, known: Iterable[str] = ()) -> Self:
        """`known` are labels whose spelling is to be kept."""
        examples = read_examples(path, nlp, choices or Choices(), skipped := Skipped(), known)
        data = cls(path, examples, _components(examples), skipped)
        if not data.components:
            raise InputError(f"{path} holds no labels, tags, entities or spans to learn from. Give annotated data.")
        data._count_unusable_marks(nlp)
        return data

    def check_learnable(self) -> None:
        labelled = sum(example.labels is not None for example in self.examples)
        if "textcat" in self.components and len(self.labels) < 2:
            raise InputError(f"Every text in {self.path} has the label {self.labels[0]!r}. Give others too.")
        if labelled > MOST_EXAMPLES:
            raise InputError(f"{self.path} has over {MOST_EXAMPLES:,} texts, which is the limit. Use a sample.")
        if len(self.labels) > min(max(0.9 * labelled, 200), _MOST_LABELS):
            raise InputError(
                f"{self.path} has {len(self.labels):,} labels for {labelled:,} texts, and the limit is "
                f"{_MOST_LABELS:,} labels that recur. Name the column of classes with --column label=HEADING."
            )

    @cached_property
    def labels(self) -> list[str]:
        """Of its texts, as they first occur."""
        named = (label for e in self.examples for label in (*(e.labels or ()), *sorted(e.denied or ())))
        return list(dict.fromkeys(named))

    def counts(self, component: str) -> Counter[str]:
        """Of the component's labels."""
        if component in CLASSIFIERS:
            return Counter(label for example in self.examples for label in example.labels or ())
        if component not in TOKEN_ATTRIBUTES:
            return Counter(mark.label for example in self.examples for mark in example.marks or ())
        return Counter(tag for example in self.examples for tag in tags_of(example, component) if tag)

    @cached_property
    def groups(self) -> Array:
        """Per example: a number that it shares with its near-copies."""
        return near_copies([example.text for example in self.examples])

    def split(self, size: int, rng: random.Random) -> tuple[Self, Self]:
        """About `size` examples and the rest, each shuffled. A text and its near-copies stay together."""
        sizes, chosen, total = np.bincount(self.groups).tolist(), set(), 0
        for group in rng.sample(range(len(sizes)), len(sizes)):
            if total + sizes[group] <= 1.2 * size and total < size:
                chosen.add(group)
                total += sizes[group]
        pairs = rng.sample(list(zip(self.examples, self.groups.tolist(), strict=True)), len(self.examples))
        held_out = [example for example, group in pairs if group in chosen]
        rest = [example for example, group in pairs if group not in chosen]
        return replace(self, examples=held_out), replace(self, examples=rest)

    def doc(self, example: Labelled, nlp: Language, labels: Sequence[str] = ()) -> Doc:
        """With its annotation. Those of `labels` that it lacks are 0 in its `cats`."""
        doc = unannotated(example, nlp) if example.doc is None else example.doc
        if example.labels is not None:
            is_all_others = example.denied is None or "textcat" in self.components
            denied = labels if is_all_others else sorted(example.denied or ())
            doc.cats = dict.fromkeys(denied, 0.0) | (doc.cats or dict.fromkeys(example.labels, 1.0))
        if example.doc is not None:
            return doc
        for token, tag in zip(doc, example.tags or (), strict=False):
            token.tag_ = tag
        if example.marks is not None:
            spans, unsure = _spans(doc, example.marks)
            if "spancat" in self.components:
                doc.spans[SPANS_KEY] = spans
            else:
                entities = filter_spans(spans)
                inside = {token.i for entity in entities for token in entity}
                doc.set_ents(entities, missing=[doc[i : i + 1] for i in sorted(unsure - inside)])
        return doc

    def _count_unusable_marks(self, nlp: Language) -> None:
        marked = [e for e in self.examples if e.marks and e.doc is None and e.words is None]
        astray = overlapping = 0
        for example in marked:
            spans, _ = _spans(unannotated(example, nlp), example.marks or [])
            astray += len(example.marks or ()) - len(spans)
            overlapping += len(spans) - len(filter_spans(spans))
        if astray > sum(len(example.marks or ()) for example in marked) / 2:
            raise InputError(
                f"{self.path}: {astray:,} spans, which is most, do not start and end at a token's edge. Count their "
                f"offsets in characters from 0, with the end one past the last. Check the language too."
            )
        self.skipped["spans that do not fall on token boundaries"] += astray
        self.skipped["spans that overlap a longer one"] += overlapping if "ner" in self.components else 0


def unannotated(example: Labelled, nlp: Language) -> Doc:
    """With its own tokens, if it has any."""
    if example.doc is not None:
        return Doc(nlp.vocab, [token.text for token in example.doc], [bool(t.whitespace_) for t in example.doc])
    if example.words is not None:
        return Doc(nlp.vocab, example.words, [True] * (len(example.words) - 1) + [False])
    return make_doc(nlp, example.text)


def tags_of(example: Labelled, component: str) -> list[str]:
    """Per token, with "" for none. Empty if it is not annotated for the component."""
    if example.doc is not None:
        return token_tags(example.doc, component) if example.doc.has_annotation(TOKEN_ATTRIBUTES[component]) else []
    return example.tags or [] if component == "tagger" else []


def token_tags(doc: Doc, component: str) -> list[str]:
    return [getattr(token, f"{TOKEN_ATTRIBUTES[component].lower()}_") for token in doc]


def _spans(doc: Doc, marks: Iterable[Mark]) -> tuple[list[Span], set[int]]:
    """Those that fall on tokens; and the tokens that the others touch, which teach nothing."""
    spans, unsure = [], set[int]()
    for start, end, label in marks:
        if start < end and (span := doc.char_span(start, end, label)) is not None:
            spans.append(span)
        else:
            unsure.update(
                token.i for token in doc if token.idx < max(end, start + 1) and start < token.idx + len(token)
            )
    return spans, unsure


def _components(examples: Sequence[Labelled]) -> list[str]:
    found = [name for name in TOKEN_ATTRIBUTES if any(tags_of(example, name) for example in examples)]
    docs = [example.doc for example in examples if example.doc is not None]
    found += ["ner"] if any(doc.ents for doc in docs) else []
    found += ["spancat"] if any(len(doc.spans.get(SPANS_KEY, ())) for doc in docs) else []
    if marks := [example.marks for example in examples if example.marks and example.doc is None]:
        overlapping = sum(second.start < first.end for own in marks for first, second in pairwise(own))
        found.append("spancat" if overlapping > _OVERLAPPING * sum(map(len, marks)) else "ner")
    found.sort(reverse=True)
    if any(example.labels for example in examples):
        labelled = [example for example in examples if example.labels is not None]
        is_exclusive = all(len(example.labels or ()) == 1 for example in labelled)
        found.append(CLASSIFIERS[not is_exclusive])
    return found
