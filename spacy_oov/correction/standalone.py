"""All that corrections need in a pipeline that has no table of words. `oov_assist` saves it."""

from dataclasses import dataclass

from spacy_oov.induction.corrector import Corrector
from spacy_oov.spelling.vocabulary import Vocabulary
from spacy_oov.util.storage import Format

VOCABULARY_FILE = "vocabulary.safetensors"


@dataclass(frozen=True)
class Standalone:
    vocabulary: Vocabulary
    corrector: Corrector


FORMAT = Format("spacy-oov vocabulary", Standalone, "Restore the saved pipeline, or call spacy_oov.assist anew.")
