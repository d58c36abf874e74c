"""The words that `assist` saved in a pipeline without a table."""

from spacy_oov.files.storage import Node
from spacy_oov.spelling.correction.standalone import FORMAT


@FORMAT.migration_from(1)
def from_format_1(stored: Node) -> None:
    """It held a corrector, and words that the installed lists give better. None of it was the user's."""
    stored["fields"] = {"vocabulary": None}
