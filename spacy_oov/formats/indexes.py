"""Earlier term indexes."""

from spacy_oov.search.index import FORMAT
from spacy_oov.util.storage import Node


@FORMAT.migration_from(1)
def from_format_1(stored: Node) -> None:
    """Its names were read in another way. It suits no embedder now, and so is rebuilt from them."""
    stored["fields"]["model"]["fields"]["embedder"] = ""
