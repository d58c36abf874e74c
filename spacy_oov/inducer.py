"""Words in, vectors out: a fit at work on its table."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from spacy_oov.arrays import Array, unit
from spacy_oov.errors import InputError
from spacy_oov.evidence.base import Batch
from spacy_oov.evidence.context import Context
from spacy_oov.fit import Fit
from spacy_oov.sheet import Sheet, slots_of
from spacy_oov.text import can_have_vector
from spacy_oov.vocabulary import Space

_CHUNK = 2_048  # words
_SHARED_ROW = 0.35  # its weight against the evidence, at middling confidence
# In a pruned table a word's relatives mostly share its row, so only the lexicon can tell them apart.
_RESTORING_BONUS = 5.0
_OWN_FLOOR = 0.25  # the network now and then all but ignores a user's own source


@dataclass(frozen=True)
class Induced:
    """A word without a vector has zeros, the source None and a confidence of 0."""

    vectors: Array
    sources: list[str | None]
    confidences: Array


@dataclass(frozen=True)
class Contribution:
    evidence: str
    weight: float  # its share of all the evidence's pull; a negative one pushes away
    vector: Array  # what this evidence alone would have given


class Inducer:
    """`sources` limits what is used; None allows all that the fit has."""

    def __init__(
        self, fit: Fit, data: Array, *, sources: Collection[str] | None = None, min_confidence: float = 0.0
    ) -> None:
        self.fit = fit
        self.space = Space(fit.vocabulary, data)
        self._min_confidence = min_confidence
        lexicons = fit.senses.sources if fit.senses else []
        self._context = next((kind for kind in fit.evidence if isinstance(kind, Context)), None)
        offered = list(dict.fromkeys(["table", "variant", "wordnet", *lexicons, "corpus", "features", "restored"]))
        self._sources = set(offered if sources is None else sources)
        if unknown := self._sources.difference(offered):
            raise InputError(f"`sources` names {sorted(unknown)}, which this fit lacks. Choose among {offered}.")
        self._lexicons = None if sources is None else np.array([name in self._sources for name in lexicons])
        self._lexicon_names = np.array(lexicons, dtype=object)
        self._verbatim = np.flatnonzero([slot.verbatim for slot in slots_of(fit.evidence)])
        self._silent = [kind.name for kind in fit.evidence if kind.from_corpus and "corpus" not in self._sources]

    def induce(self, words: Sequence[str]) -> Induced:
        """Vectors for words that the table lacks."""
        vectors = np.zeros((len(words), self.space.data.shape[1]), dtype=np.float32)
        sources = np.full(len(words), None)
        confidences = np.zeros(len(words), dtype=np.float32)
        (usable,) = np.array([can_have_vector(word) for word in words], dtype=bool).nonzero()
        for start in range(0, len(usable), _CHUNK):
            chosen = usable[start : start + _CHUNK]
            batch = self._batch([words[i] for i in chosen.tolist()])
            entries = self._variants(batch)
            if np.count_nonzero(is_variant := entries >= 0):
                variants, chosen = chosen[is_variant], chosen[~is_variant]
                vectors[variants] = self.space.data[self.fit.vocabulary.rows[entries[is_variant]]]
                sources[variants], confidences[variants] = "variant", 1.0
                batch = self._batch([words[i] for i in chosen.tolist()])
            if len(chosen):
                mixed, confidence = self._combine(batch)
                names = self._name_sources(batch)
                kept = names.astype(bool) & (confidence >= self._min_confidence)
                mixed *= (kept * self.fit.vocabulary.length).astype(np.float32)[:, None]
                vectors[chosen], confidences[chosen], sources[chosen[kept]] = mixed, confidence * kept, names[kept]
        return Induced(vectors, sources.tolist(), confidences)

    def is_shared(self, row: int) -> bool:
        """Do different words have this row's vector, as in a pruned table?"""
        shared = self.fit.vocabulary.shared
        return row < len(shared) and bool(shared[row])

    def restore(self, words: Sequence[str], rows: Array) -> Induced:
        """Vectors of their own for words that share table `rows` with others."""
        vectors = unit(self.space.data[rows])
        confidences = np.zeros(len(words), dtype=np.float32)
        for start in range(0, len(words), _CHUNK):
            part = slice(start, start + _CHUNK)
            mixed, confidences[part] = self._combine(self._batch(words[part]), restoring=True)
            # The less the evidence knows of a word, the more its shared row counts.
            keep = _SHARED_ROW / np.maximum(2 * confidences[part, None], 0.2)
            vectors[part] = unit(mixed + keep * (vectors[part] - self.fit.vocabulary.mean))
        vectors *= self.fit.vocabulary.length
        return Induced(vectors, ["restored"] * len(words), confidences)

    def contributions(self, word: str, *, restoring: bool = False) -> list[Contribution]:
        """The evidence behind a word's vector, heaviest first."""
        sheet, _, (pulls,), _ = self._weigh(self._batch([word]), restoring)
        _, (places,), (estimates,) = sheet.groups[0]
        slots, total = slots_of(self.fit.evidence), np.abs(pulls).sum()
        found = [
            Contribution(slots[place].name, float(pulls[place] / total), estimate + self.fit.vocabulary.mean)
            for place, estimate in zip(places[:-1], estimates, strict=False)
            if pulls[place]
        ]
        return sorted(found, key=lambda contribution: -contribution.weight)

    def _variants(self, batch: Batch) -> Array:
        """The entry of the table word that each word is a variant of, or -1."""
        vocabulary, entries = self.fit.vocabulary, np.full(len(batch.words), -1)
        if "variant" not in self._sources:
            return entries
        asked, accented = vocabulary.accented.find_all(batch.folded)
        entries[asked] = accented
        if self.fit.senses is not None and len(asked):
            # "ecole" is "école" typed in haste, but "man" is a word in its own right and no form of "män".
            entries[asked[self._batch([batch.words[i] for i in asked.tolist()]).senses.owners]] = -1
        likely = [i for i, own in enumerate(batch.masked.tolist()) if own >= 0 or not batch.words[i].isascii()]
        if likely:
            entries[likely] = vocabulary.find([batch.words[i] for i in likely])
        return entries

    def _batch(self, words: Sequence[str]) -> Batch:
        return Batch(words, self.space, self.fit.senses, self._lexicons)

    def _weigh(self, batch: Batch, restoring: bool) -> tuple[Sheet, Array, Array, Array]:
        """The words' estimates, and what `Combiner.weigh` makes of them."""
        sheet = Sheet(self.fit.evidence, batch, self._silent)
        return sheet, *self.fit.combiner.weigh(sheet.gram(), sheet.cues, *_favours(batch, restoring))

    def _combine(self, batch: Batch, *, restoring: bool = False) -> tuple[Array, Array]:
        """Unit vectors, and the confidence in each."""
        sheet, weights, pulls, confidences = self._weigh(batch, restoring)
        pulls = np.abs(pulls)
        verbatim = pulls.take(self._verbatim, axis=1).sum(axis=1) / np.maximum(pulls.sum(axis=1), 1e-9)
        strengths = np.minimum(np.maximum(1.5 - 3 * verbatim, 0), 1)
        return self.space.sharpened(unit(sheet.mix(weights)), strengths), confidences

    def _name_sources(self, batch: Batch) -> Array:
        names = np.full(len(batch.words), "features" if "features" in self._sources else None, dtype=object)
        if self._context and not self._silent:
            names[self._context.index.find_all(batch.folded)[0]] = "corpus"
        if (index := self.fit.senses) is not None and len(batch.senses.owners):
            # The user's own sources come after WordNet, and the last source that knows the word is named.
            order = batch.senses.synsets.argsort()
            names[batch.senses.owners[order]] = self._lexicon_names[index.source_of(batch.senses.synsets[order])]
        return names


def _favours(batch: Batch, restoring: bool) -> tuple[Array, Array]:
    """How much of the slots' bonuses each word gets, and the least weight that its lexicons get.

    The bonuses were tuned for WordNet's lemmas. An inflected form has its lemma's row to go by, and an
    ontology's abbreviations often mean something else to the table.
    """
    size = len(batch.words)
    none = np.zeros(size)
    if (index := batch.sense_index) is None:
        return none, none
    if restoring:
        return np.full(size, _RESTORING_BONUS), none
    senses = batch.senses
    as_written = 1 - senses.inflected
    if index.sources == ["wordnet"]:
        return as_written, none
    from_wordnet = (np.array(index.sources) == "wordnet")[index.source_of(senses.synsets)]
    wordnet, own = (np.bincount(senses.owners, senses.weights * kept, size) for kept in (from_wordnet, ~from_wordnet))
    return as_written * wordnet, as_written * own * _OWN_FLOOR
