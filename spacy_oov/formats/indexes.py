"""Earlier term indexes."""

from spacy_oov.files.storage import Node
from spacy_oov.search.index import FORMAT


@FORMAT.migration_from(1)
def from_format_1(stored: Node) -> None:
    """Its names were read in another way. It suits no embedder now, and so is rebuilt from them."""
    stored["fields"]["model"]["fields"]["embedder"] = ""


@FORMAT.migration_from(2)
def from_format_2(stored: Node) -> None:
    stored["fields"]["model"]["fields"]["scoring"]["fields"]["slip"] = 0.0


@FORMAT.migration_from(3)
def from_format_3(stored: Node) -> None:
    stored["fields"]["model"]["fields"]["scoring"]["fields"]["of_documents"] = False
