"""The words that corrections need in a pipeline that has no table. `oov_assist` saves them."""

from dataclasses import dataclass

from spacy_oov.files.storage import Format
from spacy_oov.spelling.vocabulary import Vocabulary

VOCABULARY_FILE = "vocabulary.safetensors"


@dataclass(frozen=True)
class Standalone:
    vocabulary: Vocabulary | None  # None: it is gathered from the installed word lists


_REMEDY = "Restore the saved pipeline, or call spacy_oov.assist anew."
FORMAT = Format("spacy-oov vocabulary", Standalone, _REMEDY, version=2)
