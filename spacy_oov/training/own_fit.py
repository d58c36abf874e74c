"""A trained component must read the vectors that it was trained on."""

import warnings

from spacy_oov.embedder import Embedder
from spacy_oov.errors import TableError


def check_fit(embedder: Embedder, required: str, described: str) -> None:
    """`required` is the key of the only fit that will do, if any; `described` is the embedder in training, if known."""
    if required and required != embedder.fit_key:
        raise TableError(
            "This component was trained on other vectors than this pipeline's oov_vectors gives. Take that from the "
            "trained pipeline too: nlp.add_pipe('oov_vectors', source=trained, first=True). If this pipeline has a "
            "table or a fit of its own, train on it: `spacy-oov train PIPELINE DATA OUT --keep`."
        )
    if described and described != embedder.describe():
        warnings.warn(
            "This model was trained with another oov_vectors fit or other settings, and may score worse. "
            "Use the component that was saved with it.",
            stacklevel=3,
        )
