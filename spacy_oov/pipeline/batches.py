"""The base of our components, which work on many documents at once."""

from collections.abc import Iterable, Iterator, Sequence

from spacy.pipeline import Pipe
from spacy.tokens import Doc
from spacy.util import minibatch

MOST_DOCS = 1_000  # in a batch, all of whose words are kept in memory


class BatchPipe(Pipe):
    """The missing words of a batch are induced together, which is far faster than one by one."""

    name: str

    def process(self, docs: Sequence[Doc]) -> None:
        raise NotImplementedError

    def __call__(self, doc: Doc) -> Doc:
        self.process([doc])
        return doc

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = MOST_DOCS) -> Iterator[Doc]:
        for docs in minibatch(stream, min(batch_size, MOST_DOCS)):
            try:
                self.process(docs)
            except Exception as error:
                self.get_error_handler()(self.name, self, docs, error)
            else:
                yield from docs
