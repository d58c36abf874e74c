"""A set of labelled examples: the components that it can train, and its documents."""

import random
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress, pairwise
from pathlib import Path
from typing import Self

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example
from spacy.util import filter_spans

from spacy_oov.errors import InputError, NotLabelledError
from spacy_oov.pipeline.tokenizing import make_doc
from spacy_oov.training.classifier.examples import MOST_EXAMPLES
from spacy_oov.training.near_copies import near_copies
from spacy_oov.training.pieces import pieces
from spacy_oov.training.reading.formats import read_examples
from spacy_oov.training.reading.records import SPANS_KEY, Choices, Labelled, Mark, Skipped
from spacy_oov.util.arrays import Array

CLASSIFIERS = ("textcat", "textcat_multilabel")
TOKEN_ATTRIBUTES = {"tagger": "TAG", "morphologizer": "POS", "parser": "DEP"}
_OVERLAPPING = 0.05  # with a greater share of such spans, they are meant to overlap
_MOST_LABELS = 2_000
_LARGEST_DOCUMENT = 0.25  # its share of the data, for whole documents to be held out
_SHOWN = 3  # spans


@dataclass(frozen=True)
class Dataset:
    path: Path
    examples: list[Labelled]
    components: list[str]  # spaCy's names for those that it can train
    skipped: Skipped
    astray: list[str] = field(default_factory=list)  # the words around some spans that miss the tokens' edges

    @classmethod
    def read(cls, path: Path, nlp: Language, choices: Choices | None = None, known: Iterable[str] = ()) -> Self:
        """`known` are labels whose spelling is to be kept."""
        skipped = Skipped()
        examples = read_examples(path, nlp, choices or Choices(), skipped, known)
        return cls.of(path, examples, nlp, skipped)

    @classmethod
    def of(cls, path: Path, examples: list[Labelled], nlp: Language, skipped: Skipped) -> Self:
        data = cls(path, examples, _components(examples), skipped)
        if not data.components:
            raise NotLabelledError(
                f"{path} holds no labels, tags, entities or spans to learn from. Give annotated data."
            )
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

    def check_trainable(self) -> None:
        """A recogniser must also be shown what is no entity."""
        marked = [example for example in self.examples if example.marks is not None]
        if "ner" in self.components and all((0, len(example.text)) in example.unknown for example in marked):
            raise InputError(
                f"{self.path} only says yes to some spans, and never that the rest of a text is no entity. Add a file "
                f"of texts with all their entities, or pass --blanks no if these texts have no others."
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
        return groups_of(self.examples)

    def in_pieces(self) -> Self:
        """With its long documents cut. Those of one stay together, if there are enough to hold some out."""
        examples = [piece for example in self.examples for piece in pieces(example)]
        if len(examples) == len(self.examples):
            return self
        sizes = np.bincount(self.groups, [len(example.text) for example in self.examples])
        if sizes.max() > _LARGEST_DOCUMENT * sizes.sum():
            examples = [replace(example, whole=None) for example in examples]
        return replace(self, examples=examples)

    def folds(self, count: int, rng: random.Random) -> Iterator[tuple[Self, Self]]:
        """Each part in turn, with the rest. The parts are about equally long, and near-copies stay together."""
        sizes = np.bincount(self.groups, [len(example.text) for example in self.examples])
        totals = np.zeros(count)
        fold_of = np.zeros(len(sizes), dtype=int)
        for group in rng.sample(range(len(sizes)), len(sizes)):
            fold_of[group] = totals.argmin()
            totals[fold_of[group]] += sizes[group]
        for fold in range(count):
            is_out = fold_of[self.groups] == fold
            held_out = list(compress(self.examples, is_out))
            yield replace(self, examples=held_out), replace(self, examples=list(compress(self.examples, ~is_out)))

    def split(self, size: int, rng: random.Random) -> tuple[Self, Self]:
        """About `size` examples and the rest, each shuffled. A text and its near-copies stay together."""
        sizes = np.bincount(self.groups).tolist()
        chosen = set()
        total = 0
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
            token.tag_ = tag  # spaCy takes an empty one for unknown
        if example.marks is not None:
            spans, astray = _spans(doc, example.marks)
            unsure = _tokens_in(doc, [*astray, *example.unknown])
            if "spancat" in self.components:
                doc.spans[SPANS_KEY] = spans
            else:
                entities = filter_spans(spans)
                inside = {token.i for entity in entities for token in entity}
                doc.set_ents(entities, missing=[doc[i : i + 1] for i in sorted(unsure - inside)])
        return doc

    def spacy_examples(self, nlp: Language, labels: Sequence[str] = ()) -> Iterator[Example]:
        for example in self.examples:
            gold = self.doc(example, nlp, labels)
            yield Example(Doc(nlp.vocab, [token.text for token in gold], [bool(t.whitespace_) for t in gold]), gold)

    def _count_unusable_marks(self, nlp: Language) -> None:
        marked = [e for e in self.examples if e.marks and e.doc is None and e.words is None]
        astray = overlapping = 0
        for example in marked:
            spans, missed = _spans(unannotated(example, nlp), example.marks or [])
            astray += len(missed)
            overlapping += len(spans) - len(filter_spans(spans))
            self.astray.extend(_shown(example.text, *edges) for edges in missed[: _SHOWN - len(self.astray)])
        if astray > sum(len(example.marks or ()) for example in marked) / 2:
            raise InputError(
                f"{self.path}: {astray:,} spans, which is most, do not start and end at a token's edge: "
                f"{', '.join(self.astray)}. Count their offsets in characters from 0, with the end one past the last. "
                f"If they are right, put spaces around such spans, or give the tokens with their tags."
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


def groups_of(examples: Sequence[Labelled]) -> Array:
    """Per example: a number that it shares with its near-copies, and with the other pieces of its document."""
    texts: dict[str, int] = {}
    picks = [texts.setdefault(example.whole or example.text, len(texts)) for example in examples]
    return near_copies(list(texts))[picks] if picks else np.zeros(0, dtype=np.int64)


def _spans(doc: Doc, marks: Iterable[Mark]) -> tuple[list[Span], list[tuple[int, int]]]:
    """Those that fall on tokens, and the characters of the others."""
    spans = []
    astray = []
    for start, end, label in marks:
        span = doc.char_span(start, end, label) if start < end else None
        if span is None:
            astray.append((start, max(end, start + 1)))
        else:
            spans.append(span)
    return spans, astray


def _tokens_in(doc: Doc, runs: Sequence[tuple[int, int]]) -> set[int]:
    """Those that any of the runs of characters touches."""
    if not runs:
        return set()
    starts = [token.idx for token in doc]
    ends = [token.idx + len(token) for token in doc]
    return {i for start, end in runs for i in range(bisect_right(ends, start), bisect_right(starts, end - 1))}


def _shown(text: str, start: int, end: int) -> str:
    """
    >>> _shown("Did 3x400 today", 4, 5)
    "'3' in '3x400'"
    """
    around = text[text.rfind(" ", 0, start) + 1 : end] + text[end : end + 40].partition(" ")[0]
    return f"{text[start:end][:40]!r} in {around[-80:]!r}"


def _components(examples: Sequence[Labelled]) -> list[str]:
    found = [name for name in TOKEN_ATTRIBUTES if any(tags_of(example, name) for example in examples)]
    docs = [example.doc for example in examples if example.doc is not None]
    found += ["ner"] if any(doc.ents for doc in docs) else []
    found += ["spancat"] if any(len(doc.spans.get(SPANS_KEY, ())) for doc in docs) else []
    marks = [example.marks for example in examples if example.marks and example.doc is None]
    if marks:
        overlapping = sum(second.start < first.end for own in marks for first, second in pairwise(own))
        found.append("spancat" if overlapping > _OVERLAPPING * sum(map(len, marks)) else "ner")
    found.sort(reverse=True)
    if any(example.labels for example in examples):
        labelled = [example for example in examples if example.labels is not None]
        is_exclusive = all(len(example.labels or ()) == 1 for example in labelled)
        found.append(CLASSIFIERS[not is_exclusive])
    return found
