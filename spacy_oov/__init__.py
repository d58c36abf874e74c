"""Vectors for the words that a spaCy table lacks: `nlp.add_pipe("oov_vectors")`."""

from spacy_oov.component import OOVVectors
from spacy_oov.errors import FormatError, InputError, OOVError, TableError

__all__ = ["FormatError", "InputError", "OOVError", "OOVVectors", "TableError"]
