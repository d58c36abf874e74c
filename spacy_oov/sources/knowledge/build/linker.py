"""Link the words of a WordNet definition to their senses, where no tagged gloss says."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from spacy_oov.sources.knowledge.glosses import is_content, words_of
from spacy_oov.sources.knowledge.inflection import ENGLISH_ENDINGS
from spacy_oov.sources.knowledge.lexicon import Synset

_DETERMINERS = {"a", "an", "the", "of", "its", "their", "his", "any", "some", "with", "in", "for", "from", "on"}
_LONGEST_PHRASE = 4


class Linker:
    """Picks a sense by its frequency, its nearness in the graph and its likely part of speech.

    Synset ids end in their part of speech. `senses` maps (lemma, id) to rank and corpus count.
    """

    def __init__(
        self,
        synsets: Sequence[Synset],
        senses: Mapping[tuple[str, str], tuple[int, int]],
        exceptions: Sequence[tuple[str, str]],
    ) -> None:
        self._senses: dict[str, dict[str, float]] = defaultdict(dict)
        for (lemma, synset_id), (rank, count) in senses.items():
            self._senses[lemma.lower()][synset_id] = math.log(
                (count + 1 / (rank + 1)) * (1 if lemma.islower() else 0.5)
            )
        self._irregular: dict[str, list[str]] = defaultdict(list)
        for form, lemma in exceptions:
            self._irregular[form].append(lemma)
        self._near: dict[str, set[str]] = defaultdict(set)
        for synset in synsets:
            for _, target in synset.links:
                self._near[synset.id].add(target)
                self._near[target].add(synset.id)
        self._signature = {s.id: {word.lower() for word in (*s.lemmas, *s.gloss)} for s in synsets}

    def candidates(self, phrase: str) -> dict[str, float]:
        """The senses that `phrase` may have, with their log frequencies."""
        found = dict(self._senses.get(phrase, {}))
        for lemma in self._irregular.get(phrase, ()):
            found |= self._senses.get(lemma, {})
        for pos, ending, restored in ENGLISH_ENDINGS:
            if phrase.endswith(ending) and len(phrase) > len(ending) + 1:
                senses = self._senses.get(phrase.removesuffix(ending) + restored, {})
                found |= {sense: prior for sense, prior in senses.items() if sense[-1] == pos}
        return found

    def link(self, synset_id: str, definition: str) -> Iterator[tuple[set[str], str]]:
        """For each word or phrase of the definition that WordNet has: its senses, and the one picked."""
        words = words_of(definition.lower())
        start = 0
        while start < len(words):
            size, senses = self._longest_entry(words, start)
            if senses:
                expected = _expected_pos(synset_id[-1], words[start - 1] if start else None, words[start])
                own = set(words[start : start + size])
                context = self._signature[synset_id] - own
                scores = {
                    sense: prior + 2.5 * (sense[-1] in expected) + self._nearness(synset_id, sense, context)
                    for sense, prior in senses.items()
                }
                yield set(senses), max(scores, key=scores.__getitem__)
            start += size

    def _longest_entry(self, words: list[str], start: int) -> tuple[int, dict[str, float]]:
        if is_content(words[start]):
            for size in range(min(_LONGEST_PHRASE, len(words) - start), 0, -1):
                senses = self.candidates(" ".join(words[start : start + size]))
                if senses:
                    return size, senses
        return 1, {}

    def _nearness(self, synset_id: str, sense: str, context: set[str]) -> float:
        near = self._near[synset_id]
        if sense in near or sense == synset_id:
            return 6.0
        return 2.5 * (not near.isdisjoint(self._near[sense])) + min(len(context & self._signature[sense]), 3)


def _expected_pos(defined: str, previous: str | None, word: str) -> str:
    if previous is None:
        return {"n": "na", "v": "v", "a": "av", "r": "r"}[defined]
    if previous in ("to", "that", "who", "which"):
        return "v"
    nominal = previous in _DETERMINERS or (defined == "n" and not word.endswith(("ed", "ing", "ly")))
    return "na" if nominal else ""
