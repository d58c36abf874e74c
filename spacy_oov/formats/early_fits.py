"""Parts of earlier fits that behave otherwise than today's."""

from dataclasses import dataclass, replace

from spacy_oov.errors import InputError
from spacy_oov.util.arrays import Curve
from spacy_oov.vectors.answers import Answer
from spacy_oov.vectors.confidence import Confidence
from spacy_oov.vectors.fit import Fit
from spacy_oov.vectors.readings import Reading
from spacy_oov.vectors.settings import Settings
from spacy_oov.vectors.tuning import Tuning


@dataclass(frozen=True, kw_only=True)
class EarlyFit(Fit):
    """Of formats 1 to 3."""

    revisable: bool  # has it what `revise` needs?
    idle_sources: list[str]  # that its saved settings may name, to no effect

    def check(self, settings: Settings) -> None:
        if settings.revisions and not self.revisable:
            raise InputError(
                "`revise` needs a fit of format 2 or later, and this pipeline has one of format 1. Fit anew from the "
                "pipeline that it was made from, with the same knowledge and corpus: "
                "`spacy-oov fit MODEL OUT --revise`."
            )
        sources = [name for name in settings.sources or () if name not in self.idle_sources]
        super().check(replace(settings, sources=sources))


@dataclass(frozen=True, kw_only=True)
class ChanceConfidence(Confidence):
    """In formats 3 to 5 a corrected word's confidence is the chance that the correction is right.

    `min_confidence` and trained layers go by it, so it stays.
    """

    curve: Curve  # from the speller's chance
    least_correction: float  # below this chance, a word does not count as corrected

    def _rated(self, reading: Reading, tuning: Tuning) -> Answer:
        answer = super()._rated(reading, tuning)
        if not answer.correction or not reading.options:
            return answer
        _, chance = reading.options[0]
        if chance < self.least_correction:
            return answer._replace(correction=None, confidence=answer.confidence * tuning.doubtful_correction)
        return answer.with_confidence(self.curve(chance))
