"""The `oov_context` pipeline component: vectors that depend on the document."""

from collections.abc import Sequence

from spacy.language import Language
from spacy.tokens import Doc

from spacy_oov.pipeline.batches import BatchPipe
from spacy_oov.pipeline.context import attributes  # noqa: F401  (registers them)
from spacy_oov.pipeline.context.annotation import annotate
from spacy_oov.pipeline.context.hooks import set_hooks, with_hooks
from spacy_oov.pipeline.replaced_methods import after_processes


@Language.factory(
    "oov_context",
    assigns=["token._.oov_long_form", "token._.oov_vector", "span._.oov_vector", "doc._.oov_vector"],
    default_config={"weighted": True},
)
def make_oov_context(nlp: Language, name: str, weighted: bool) -> "OOVContext":
    after_processes(nlp, with_hooks)
    return OOVContext(name, weighted=weighted)


class OOVContext(BatchPipe):
    """Reads each document for its typos, abbreviations and phrases, and the contexts of its little-known words."""

    def __init__(self, name: str = "oov_context", *, weighted: bool = True) -> None:
        self.name = name
        self.weighted = weighted

    def process(self, docs: Sequence[Doc]) -> None:
        annotate(docs, weighted=self.weighted)
        for doc in docs:
            set_hooks(doc)
