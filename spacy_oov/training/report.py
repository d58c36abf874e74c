"""How well a trained component does on examples that it has not learned from."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from spacy.tokens import Doc
from spacy.training import Example

NONE = "(none)"
_ATTRIBUTES = {"tagger": "tag_", "morphologizer": "pos_", "parser": "dep_"}


@dataclass
class Report:
    component: str
    measure: str  # "accuracy" or "F1"
    tested_on: str
    pairs: Counter[tuple[str, str]] = field(default_factory=Counter)  # the right label, and the one that was given

    @property
    def score(self) -> float:
        """Where every item has one label and gets one, F1 is accuracy."""
        right = sum(count for (gold, given), count in self.pairs.items() if gold == given)
        return 2 * right / max(sum(count * (2 - pair.count(NONE)) for pair, count in self.pairs.items()), 1)

    def labels(self) -> list[tuple[str, float, int]]:
        """Each with its F1 and its number of examples, the weakest first."""
        wanted, given = Counter[str](), Counter[str]()
        for (gold, guess), count in self.pairs.items():
            wanted[gold] += count
            given[guess] += count
        scores = [
            (name, 2 * self.pairs[name, name] / (n + given[name]), n) for name, n in wanted.items() if name != NONE
        ]
        return sorted(scores, key=lambda item: (item[1], -item[2]))

    def confusions(self) -> list[tuple[str, str, int]]:
        return [(*pair, count) for pair, count in self.pairs.most_common() if pair[0] != pair[1]]

    def add(self, gold: Mapping[Any, str], given: Mapping[Any, str]) -> None:
        self.pairs.update((gold.get(key, NONE), given.get(key, NONE)) for key in {**gold, **given})


def report_on_cats(component: str, cats: Iterable[Sequence[Mapping[str, float]]], tested_on: str) -> Report:
    """`cats` has each text's right scores and those that it was given."""
    report = Report(component, "accuracy" if component == "textcat" else "F1", tested_on)
    for gold, given in cats:
        if component == "textcat":
            report.add({0: max(gold, key=gold.__getitem__)}, {0: max(given, key=given.__getitem__)})
        else:
            report.add(*({label: label for label, score in found.items() if score > 0.5} for found in (gold, given)))
    return report


def report_on(component: str, examples: Sequence[Example], tested_on: str) -> Report:
    """Of examples that have been predicted, with the tokens of their references."""
    if component.startswith("textcat"):
        return report_on_cats(component, ((e.y.cats, e.x.cats) for e in examples if e.y.cats), tested_on)
    report = Report(component, "accuracy" if component in _ATTRIBUTES else "F1", tested_on)
    for example in examples:
        gold, given = _items(component, example.y), _items(component, example.x)
        if component == "parser":  # an arc is right only with its head
            given |= {t.i: f"{t.dep_} (wrong head)" for t in example.x if t.head.i != example.y[t.i].head.i}
        report.add(gold, {key: given.get(key, NONE) for key in gold} if component in _ATTRIBUTES else given)
    return report


def _items(component: str, doc: Doc) -> dict[Hashable, str]:
    if component in _ATTRIBUTES:
        return {token.i: label for token in doc if (label := getattr(token, _ATTRIBUTES[component]))}
    if component == "ner":
        return {(span.start, span.end): span.label_ for span in doc.ents}
    return {(span.start, span.end, span.label_): span.label_ for span in doc.spans.get("sc", ())}
