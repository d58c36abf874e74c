"""Stage 2: a word's vector from the evidence about it, taking the word as it is written."""

from collections.abc import Collection, Sequence
from enum import Enum, auto

import numpy as np

from spacy_oov.sources.knowledge.lexicon import Role
from spacy_oov.sources.table.space import Space
from spacy_oov.util.arrays import Array, unit
from spacy_oov.vectors.combiner import WordPriors, describe, doubt, mixed_length, slot_lengths
from spacy_oov.vectors.estimates import Estimates, slots_of
from spacy_oov.vectors.evidence.base import Batch
from spacy_oov.vectors.fit import Fit
from spacy_oov.vectors.readings import Guesses

_LONG_STEM = 5  # letters; a shorter stem finds relatives by chance
_DECIDING_SHARE = 0.5  # with this share of the weight, evidence sets the confidence alone
_FADING = 1.5  # sharpening is whole up to a third of `verbatim_share`, and then fades


class Purpose(Enum):
    PLAIN = auto()
    REVISING = auto()  # it will be added to a weak row, or compared with such sums
    RESTORING = auto()  # it will stand in for a pruned table's shared row


class Guesser:
    """`sources` limits what is used; None allows all that the fit has."""

    def __init__(self, fit: Fit, data: Array, sources: Collection[str] | None = None) -> None:
        self.fit = fit
        self.space = Space(fit.table_index, data)
        self.sources = set(fit.offered_sources if sources is None else sources)
        self.lexicon_names = np.array([source.name for source in fit.senses.sources] if fit.senses else [], object)
        self.lexicons = np.array([name in self.sources for name in self.lexicon_names], dtype=bool)
        self.evidence = [kind for kind in fit.evidence if kind.source is None or kind.source in self.sources]
        self._silent = [kind for kind in fit.evidence if kind.source and kind.source not in self.sources]
        self._naming = [kind for kind in fit.evidence if kind.source in self.sources]
        self._slots = slots = slots_of(fit.evidence)
        self._recent = next(
            (kind for kind in fit.donors if kind.label == fit.recent and kind.label in self.sources), None
        )
        self._places = {slot.name: i for i, slot in enumerate(slots)}
        self._verbatim = np.array([slot.verbatim for slot in slots], dtype=np.float32)
        self._fixed = np.flatnonzero(~fit.combiner.learned & [not slot.learned or slot.bonus > 0 for slot in slots])
        bonuses = {Role.WORDNET: fit.tuning.lexicon_bonus, Role.DICTIONARY: fit.tuning.dictionary_bonus, Role.OWN: 0}
        roles = [Role(source.role) for source in fit.senses.sources] if fit.senses else []
        self._bonuses = np.array([bonuses[role] for role in roles])
        self._floors = np.array([fit.tuning.own_floor * (role == Role.OWN) for role in roles])

    def batch(self, words: Sequence[str]) -> Batch:
        return Batch(words, self.space, self.fit.senses, self.lexicons, self.fit.speller.known, self._recent)

    def guess(self, batch: Batch, purpose: Purpose = Purpose.PLAIN) -> Guesses:
        if purpose == Purpose.RESTORING and self.fit.table_index.owners is not None:
            purpose = Purpose.REVISING  # it is blended as for the row's owner
        tuning = self.fit.tuning
        combiner = self.fit.combiner
        priors = self._priors(batch, purpose)
        estimates = Estimates(self.fit.evidence, batch, combiner.cues, self._silent)
        gram = estimates.gram()
        described = describe(gram, estimates.cues, combiner.inputs)
        weights, pulls, confidences = combiner.weigh(gram, described, priors, tuning)
        leaning = self._lean_on_stems(batch, gram, weights, pulls, confidences)
        if purpose != Purpose.PLAIN:  # the combiner aims at the very row that is to be improved on
            self._add("translation", np.full(len(weights), tuning.translation_weight), gram, weights, pulls)
        shares = np.abs(pulls)
        shares /= np.maximum(shares.sum(axis=1), 1e-9)[:, None]
        confidences = self._with_fixed_evidence(confidences, shares, gram)
        name_doubts = priors.names * doubt(confidences, tuning)
        strengths = self._sharpening(purpose, shares, name_doubts, leaning)
        vectors = self.space.sharpened(unit(estimates.mix(weights)), strengths)
        curve = self.fit.calibration
        if curve:
            confidences = np.interp(confidences, curve.inputs, curve.outputs).astype(np.float32)
        return Guesses(batch, vectors, confidences, self._sources(batch), self._slots, estimates, pulls, described)

    def _with_fixed_evidence(self, confidences: Array, shares: Array, gram: Array) -> Array:
        """Raise the confidences where evidence with a fixed weight, to which the network is blind, has a share."""
        fixed = self._fixed
        most = self.fit.tuning.fixed_confidence
        if not most or not shares[:, fixed].any():
            return confidences
        # A mean of unit vectors is as long as its words agree. This is |estimate + the table's mean|².
        squares = gram[:, fixed, fixed] + 2 * gram[:, fixed, -1] + gram[:, -1:, -1]
        agreement = np.sqrt(np.clip(squares, 0, 1))
        share = shares[:, fixed].sum(axis=1)
        promised = most * (shares[:, fixed] * agreement).sum(axis=1) / np.maximum(share, 1e-9)
        return confidences + np.minimum(share / _DECIDING_SHARE, 1) * np.maximum(promised - confidences, 0)

    def _sharpening(self, purpose: Purpose, shares: Array, name_doubts: Array, leaning: Array) -> Array:
        """(words,): how strongly the table's main directions are damped. Not at all in the very word that was meant."""
        tuning = self.fit.tuning
        usual = {
            Purpose.PLAIN: tuning.sharpening,
            Purpose.REVISING: tuning.revision_sharpening,
            Purpose.RESTORING: tuning.restoring_sharpening,
        }[purpose]
        strengths = usual + tuning.doubt_sharpening * name_doubts + tuning.stems_sharpening * leaning
        verbatim = (shares * self._verbatim).sum(axis=1) / tuning.verbatim_share
        return np.clip(_FADING * (1 - verbatim), 0, 1) * strengths

    def _lean_on_stems(self, batch: Batch, gram: Array, weights: Array, pulls: Array, confidences: Array) -> Array:
        """Add to the stems' `weights` and `pulls`, and return how much, from 0 to 1.

        The combiner aims at a row, which for a rare word says mostly that it is rare. What a word that no source knows
        means is told better by its stems.
        """
        tuning = self.fit.tuning
        leaning = np.zeros(len(weights))
        for owners, _, cues in batch.main_estimates(self.evidence, "stems"):
            leaning[owners] = np.minimum(np.exp(cues["support"]) * cues["agreement"] / tuning.full_stems, 1)
        leaning *= np.clip((tuning.stems_below - confidences) / (tuning.stems_below - tuning.blind_below), 0, 1)
        leaning *= ~batch.in_lexicon
        leaning[[word[:1].isupper() for word in batch.words]] *= tuning.name_stems
        for owners, _, _ in batch.main_estimates(self.evidence, "donor"):
            leaning[owners] = 0
        self._add("stems", tuning.stems_weight * leaning, gram, weights, pulls)
        return leaning

    def _add(self, name: str, amounts: Array, gram: Array, weights: Array, pulls: Array) -> None:
        """Give a slot more weight where it has an estimate: `amounts` (words,) of all that is there."""
        slot = self._places.get(name)
        if slot is not None and amounts.any():
            lengths = slot_lengths(gram)[:, slot]
            added = amounts * mixed_length(weights, gram) * (lengths > 0)
            weights[:, slot] += added / np.maximum(lengths, 1e-6)
            pulls[:, slot] += added

    def names(self, batch: Batch) -> tuple[Array, Array]:
        """The words that have a capital both here and in a donor, and what those donors say, about the table's mean."""
        vectors = np.zeros((len(batch.words), self.space.data.shape[1]), dtype=np.float32)
        for owners, estimates, cues in batch.main_estimates(self.evidence, "donor"):
            vectors[owners] += estimates * cues["capitalised"][:, None]
        found = np.flatnonzero(vectors.any(axis=1) & np.array([word[0].isupper() for word in batch.words]))
        return found, unit(vectors[found])

    def _sources(self, batch: Batch) -> list[str | None]:
        names = np.full(len(batch.words), "features" if "features" in self.sources else None, dtype=object)
        for kind in self._naming:
            for estimate in batch.estimates_of(kind):
                names[estimate.owners] = kind.source
        index = self.fit.senses
        if index is not None and len(batch.senses.owners):
            order = batch.senses.synsets.argsort()
            names[batch.senses.owners[order]] = self.lexicon_names[index.source_of(batch.senses.synsets[order])]
        return list(names)

    def _priors(self, batch: Batch, purpose: Purpose) -> WordPriors:
        """An inflected form gets no bonus and no floor: it has its lemma's row to go by.

        Own sources get no bonus, since an ontology's abbreviations often mean something else to the table.
        """
        size = len(batch.words)
        tuning = self.fit.tuning
        none = np.zeros(size)
        names = self._may_be_names(batch)
        index = batch.sense_index
        if index is None or not len(batch.senses.owners):
            return WordPriors(none, none, names)
        if purpose == Purpose.RESTORING:
            return WordPriors(np.full(size, tuning.restoring_bonus), none, names)
        shares = index.shares(batch.senses, size) * (1 - batch.senses.inflected)[:, None]
        scale = (
            tuning.revision_bonus
            if purpose == Purpose.REVISING
            else np.where(batch.senses.common, 1, tuning.rare_bonus)
        )
        return WordPriors(scale * (shares * self._bonuses).sum(axis=1), (shares * self._floors).sum(axis=1), names)

    def _may_be_names(self, batch: Batch) -> Array:
        """All but the lower-case words that have relatives in the table, or that a donor has in lower case."""
        ordinary = batch.in_lexicon.copy()
        for kind in self.evidence:  # a later donor overrules what came before it
            for owners, _, cues in batch.estimates_of(kind)[:1] if kind.name in ("donor", "lemma") else ():
                if kind.name == "donor":
                    ordinary[owners] = ~cues["capitalised"]
                else:
                    ordinary[owners] |= cues["stem"] > np.log(_LONG_STEM)
        return ~(ordinary & np.fromiter(map(str.islower, batch.words), bool, len(batch.words)))
