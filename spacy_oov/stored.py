"""A fit as it is saved, in a pipeline or in the cache."""

from dataclasses import dataclass

from spacy_oov.fit import Fit
from spacy_oov.storage import Format


@dataclass(frozen=True)
class StoredFit:
    key: str  # the fingerprint of the recipe that made it
    table: str  # the shape and fingerprint of the table that it belongs to
    fit: Fit


# Every field of every dataclass under StoredFit is part of this format, as is the meaning of each
# hash and cue. tests/fixtures holds a pipeline per version, with the vectors that it must give.
FORMAT = Format("spacy-oov fit", 1, StoredFit, "Restore the saved pipeline from its source, or fit it again.")
