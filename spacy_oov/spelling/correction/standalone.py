"""All that corrections need in a pipeline that has no table of words. `oov_assist` saves it."""

from dataclasses import dataclass

from spacy_oov.files.storage import Format
from spacy_oov.spelling.correction.edits import Corrector
from spacy_oov.spelling.vocabulary import Vocabulary

VOCABULARY_FILE = "vocabulary.safetensors"


@dataclass(frozen=True)
class Standalone:
    vocabulary: Vocabulary
    corrector: Corrector


FORMAT = Format("spacy-oov vocabulary", Standalone, "Restore the saved pipeline, or call spacy_oov.assist anew.")
