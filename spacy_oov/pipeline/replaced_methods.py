"""The three methods that we replace on live objects, because spaCy has no hook for what they do.

Each is set on one object, never on a class, and calls its class's own method. They are classes so that they pickle.
"""

from collections.abc import Callable, Iterator
from typing import Any

from spacy.language import Language
from spacy.pipeline import EntityLinker
from spacy.tokens import Doc


def after_processes(nlp: Language, mend: Callable[[Doc], Doc]) -> None:
    """Pass each document that `nlp.pipe` gets back from another process through `mend`.

    spaCy drops a document's hooks on the way back, and runs no component after that.
    """
    nlp.pipe = _Pipe(nlp, mend)  # type: ignore[method-assign]


def after_adding(nlp: Language, react: Callable[[Language], None]) -> None:
    """Call `react` after each `nlp.add_pipe`. spaCy tells no component that another was added."""
    nlp.add_pipe = _AddPipe(nlp, react)  # type: ignore[method-assign]


def before_linking(linker: EntityLinker, read: Callable[[EntityLinker, Doc], Doc]) -> None:
    """Let the linker predict on what `read` makes of each document.

    Its `get_candidates` is a hook for the mention alone. The sentences around that reach its model as copies, which
    our input layers cannot trace to their document.
    """
    linker.predict = _Predict(linker, read)  # type: ignore[method-assign]


class _Pipe:
    def __init__(self, nlp: Language, mend: Callable[[Doc], Doc]) -> None:
        self._nlp = nlp
        self._mend = mend

    def __call__(self, texts: Any, **options: Any) -> Iterator[Any]:
        results = type(self._nlp).pipe(self._nlp, texts, **options)
        is_local = options.get("n_process", 1) == 1 or options.get("as_tuples")  # that comes back here for its docs
        return results if is_local else (self._mend(doc) for doc in results)


class _AddPipe:
    def __init__(self, nlp: Language, react: Callable[[Language], None]) -> None:
        self._nlp = nlp
        self._react = react

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        added = type(self._nlp).add_pipe(self._nlp, *arguments, **options)
        self._react(self._nlp)
        return added


class _Predict:
    def __init__(self, linker: EntityLinker, read: Callable[[EntityLinker, Doc], Doc]) -> None:
        self._linker = linker
        self._read = read

    def __call__(self, docs: Any) -> Any:
        docs = [docs] if isinstance(docs, Doc) else docs
        return type(self._linker).predict(self._linker, [self._read(self._linker, doc) for doc in docs])
