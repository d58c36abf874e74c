"""A fit as it is saved, in a pipeline or in the cache."""

from dataclasses import dataclass, field

from spacy_oov.files.storage import Format
from spacy_oov.sources.knowledge.lexicon import Lexicon
from spacy_oov.vectors.fit import Fit

FIT_FILE = "fit.safetensors"


@dataclass(frozen=True)
class MadeFrom:
    """A fit's own inputs, for adding to them. A saved pipeline travels, so this holds no path."""

    lexicons: list[Lexicon]  # glossaries and ontologies are held whole
    files: list[str]  # the name of each one's file, or "" if that is not known
    others: list[str]  # the names of dictionaries and donors
    corpus: str | None
    corpus_column: str | None
    wordnet: bool
    recent: bool
    keep_rows: bool = False


@dataclass(frozen=True)
class StoredFit:
    key: str  # tells it from every other fit
    table: str  # the shape and fingerprint of the table that it belongs to
    fit: Fit
    # A component that was sourced serves two pipelines, and cannot tell which of them is being saved.
    other_tables: list[str] = field(default_factory=list)
    made_from: MadeFrom | None = None  # formats 1 and 2 kept no record

    def suits(self, table: str) -> bool:
        return table == self.table or table in self.other_tables


# Every field of every dataclass under StoredFit is part of this format, as is the meaning of each
# hash and cue. tests/fixtures holds pipelines of each version, with the vectors that they must give.
_REMEDY = "Restore the saved pipeline from its source, or fit it again."
FORMAT = Format("spacy-oov fit", StoredFit, _REMEDY, version=6)
