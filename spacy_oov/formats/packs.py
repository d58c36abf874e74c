"""Earlier knowledge packs."""

import numpy as np

from spacy_oov.files.storage import Node
from spacy_oov.sources.knowledge.pack import FORMAT


def role_in_format_1(name: str) -> dict[str, object]:
    """Format 1 told WordNet from the user's own sources by its name alone."""
    return {"wordnet": {"role": "wordnet", "trust": 1.0}}.get(name, {"role": "own", "trust": 3.0})


@FORMAT.migration_from(1)
def from_format_1(lexicon: Node) -> None:
    fields = lexicon["fields"]
    fields |= role_in_format_1(fields["name"]) | {"misspellings": np.zeros((0, 2), dtype=np.int32)}
