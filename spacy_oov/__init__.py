"""Vectors for the words that a spaCy table lacks: `nlp.add_pipe("oov_vectors")`."""

from spacy_oov import formats as _formats  # noqa: F401  (registers the migrations)
from spacy_oov.embedder import Embedder, load
from spacy_oov.errors import FormatError, InputError, OOVError, TableError
from spacy_oov.pipeline import context as _context  # noqa: F401  (registers `oov_context` and its attributes)
from spacy_oov.pipeline import textcat as _textcat  # noqa: F401
from spacy_oov.pipeline.assist import assist
from spacy_oov.pipeline.component import OOVVectors
from spacy_oov.search.index import TermIndex

__version__ = "0.4.0"
__all__ = [
    "Embedder",
    "FormatError",
    "InputError",
    "OOVError",
    "OOVVectors",
    "TableError",
    "TermIndex",
    "__version__",
    "assist",
    "load",
]
