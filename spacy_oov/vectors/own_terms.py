"""The terms of the user's glossaries and ontologies, with the meaning that those give them."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

from spacy_oov.util.arrays import Array, Quantised, Strings
from spacy_oov.util.text import fold, plain


@dataclass(frozen=True)
class OwnTerms:
    """Synonyms share a concept, and so a vector."""

    terms: Strings  # as their sources write them
    concepts: Array  # per term
    sources: Array  # per concept: which lexicon has it
    meanings: Quantised  # per concept: a unit vector
    confidences: Array  # per concept
    caseless: Array | None = None  # per term: does its lower-case form mean nothing else?

    def find(self, word: str, sources: Collection[int], plural: str) -> list[int]:
        """The concepts that `word` names in the last of `sources` that has it."""
        form = plain(word)
        found = [(term, concept) for term, concept in self._by_form.get(form, ()) if _is_written_as(term, word)]
        found = [pair for pair in found if pair[0] == word] or found
        found = found or self._caseless.get(form, [])
        if not found and plural and form.endswith(plural) and word.endswith(plural):
            singulars = self._by_form.get(form.removesuffix(plural), ())
            word = word.removesuffix(plural)
            found = [(t, c) for t, c in singulars if not t.istitle() and _is_written_as(t, word) and len(t) > 1]
        concepts = [concept for _, concept in found if self.sources[concept] in sources]
        last = max((self.sources[concept] for concept in concepts), default=0)
        return [concept for concept in concepts if self.sources[concept] == last]

    @cached_property
    def _caseless(self) -> dict[str, list[tuple[str, int]]]:
        found: dict[str, list[tuple[str, int]]] = {}
        for i in () if self.caseless is None else self.caseless.nonzero()[0].tolist():
            found.setdefault(plain(self.terms[i]), []).append((self.terms[i], self.concepts.item(i)))
        return found

    @cached_property
    def _by_form(self) -> dict[str, list[tuple[str, int]]]:
        found: dict[str, list[tuple[str, int]]] = {}
        for term, concept in zip(self.terms.tolist(), self.concepts.tolist(), strict=True):
            found.setdefault(plain(term), []).append((term, concept))
        return found


def _is_written_as(term: str, word: str) -> bool:
    """Capitals in a one-word term are part of it: "PE" is not "pe". The two have the same plain form.

    >>> _is_written_as("churn", "Churn"), _is_written_as("Snowflake", "snowflake"), _is_written_as("PE", "Pe")
    (True, False, False)
    """
    if len(term.split()) > 1 or word == term or (word.isupper() and len(word) > 4):
        return True
    return not word.isupper() if term == term.lower() else fold(word) != word.lower() and not word.islower()
