"""Vary the entities of training examples, so that a recogniser learns names and their contexts apart."""

import random
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from spacy.tokens import Doc, Span
from spacy.training import Example

# Chosen by cross-validation on the fashion posts' training split. On WNUT-17 and BC5CDR they gain nothing.
_SWAPPED = 0.35  # the share of entities that give way to another of their label
_LOWERED = 0.12  # the share that lose their capitals, as names do in posts


class Variants:
    def __init__(self, examples: Iterable[Example], rng: random.Random) -> None:
        self._rng = rng
        distinct: dict[str, dict[str, Span]] = defaultdict(dict)
        for example in examples:
            for entity in example.reference.ents:
                distinct[entity.label_].setdefault(entity.text, entity)
        self._entities = {label: list(own.values()) for label, own in distinct.items()}

    def of(self, example: Example) -> Example:
        """It has nothing but its words and entities. A token whose label is unknown stays so."""
        gold = example.reference
        if not gold.ents:
            return example
        starting = {entity.start: entity for entity in gold.ents}
        words: list[str] = []
        spaces: list[bool] = []
        tags: list[Any] = []  # None is unknown
        for token in gold:
            entity = starting.get(token.i)
            if entity is not None:
                own = self._words_for(entity)
                words += own
                spaces += [True] * (len(own) - 1) + [bool(entity[-1].whitespace_)]
                tags += [f"B-{entity.label_}"] + [f"I-{entity.label_}"] * (len(own) - 1)
            elif not token.ent_type:
                words.append(token.text)
                spaces.append(bool(token.whitespace_))
                tags.append(token.ent_iob_ or None)
        return Example(Doc(gold.vocab, words, spaces), Doc(gold.vocab, words, spaces, ents=tags))

    def _words_for(self, entity: Span) -> list[str]:
        if self._rng.random() < _SWAPPED:
            entity = self._rng.choice(self._entities[entity.label_])
        is_lowered = self._rng.random() < _LOWERED
        return [token.lower_ if is_lowered and token.is_title else token.text for token in entity]
