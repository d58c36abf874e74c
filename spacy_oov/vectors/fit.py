"""Everything that is learned from one table."""

from dataclasses import dataclass

from spacy_oov.errors import InputError
from spacy_oov.sources.knowledge.senses import SenseIndex
from spacy_oov.sources.table.index import TableIndex
from spacy_oov.spelling.speller import Speller
from spacy_oov.util.arrays import Array, Curve
from spacy_oov.vectors.combiner import Combiner
from spacy_oov.vectors.confidence import Confidence
from spacy_oov.vectors.contexts.corpus import SOURCE, Corpus
from spacy_oov.vectors.contexts.document import InDocument
from spacy_oov.vectors.evidence.base import Evidence
from spacy_oov.vectors.evidence.donor import Donor
from spacy_oov.vectors.own_terms import OwnTerms
from spacy_oov.vectors.revised_rows import RevisedRows
from spacy_oov.vectors.settings import Settings
from spacy_oov.vectors.tuning import Tuning

_ALWAYS_OFFERED = ("variant", "wordnet", "recent", "corpus", "features")


@dataclass(frozen=True)
class Fit:
    """It holds all that it needs of its sources, and refers to the table by row."""

    table_index: TableIndex
    senses: SenseIndex | None
    evidence: list[Evidence]
    combiner: Combiner
    tuning: Tuning
    speller: Speller
    confidence: Confidence
    recurring: Array  # a `key_set` of what recurs in the user's corpus, and so is not corrected in a text
    in_document: InDocument | None = None  # None only while it is being fitted
    in_corpus: Corpus | None = None
    own_terms: OwnTerms | None = None
    calibration: Curve | None = None  # the combiner's confidence -> the cosine that held-out words had
    row_noise: Curve | None = None  # log rank -> how unreliable rows are there, against those of middling rank
    revised_rows: RevisedRows | None = None
    recent: str | None = None  # the name of the donor whose words `Stems` refers to

    def check(self, settings: Settings) -> None:
        """Raise an `InputError` if it cannot serve them."""
        unknown = set(settings.sources or ()).difference(self.offered_sources)
        if unknown:
            raise InputError(
                f"`sources` names {sorted(unknown)}, which this fit lacks. Choose among {self.offered_sources}."
            )

    @property
    def offered_sources(self) -> list[str]:
        return list(dict.fromkeys([*_ALWAYS_OFFERED, *self.source_names]))

    @property
    def donors(self) -> list[Donor]:
        return [kind for kind in self.evidence if isinstance(kind, Donor)]

    @property
    def donor_names(self) -> list[str]:
        return [donor.label for donor in self.donors]

    @property
    def source_names(self) -> list[str]:
        """Of its lexicons, donors and corpus."""
        lexicons = [source.name for source in self.senses.sources] if self.senses else []
        others = [kind.source for kind in self.evidence if kind.source]
        return list(dict.fromkeys([*lexicons, *others, *([SOURCE] if self.in_corpus else [])]))
