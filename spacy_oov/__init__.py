"""Vectors for the words that a spaCy table lacks: `nlp.add_pipe("oov_vectors")`."""

from spacy_oov import formats as _formats  # noqa: F401  (registers the migrations)
from spacy_oov.embedder import Embedder, load
from spacy_oov.errors import FormatError, InputError, OOVError, TableError
from spacy_oov.pipeline.assist.component import assist
from spacy_oov.pipeline.context import component as _context  # noqa: F401  (registers `oov_context` and its attributes)
from spacy_oov.pipeline.table.component import OOVVectors
from spacy_oov.search.index import TermIndex
from spacy_oov.training.classifier import component as _textcat  # noqa: F401
from spacy_oov.training.recogniser import component as _ner  # noqa: F401

__version__ = "0.6.0"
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
