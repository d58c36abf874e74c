"""A corpus as numbers in a temporary file, so that it is tokenized once and memory follows the distinct words."""

import tempfile
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, Self

import numpy as np

from spacy_oov.errors import InputError
from spacy_oov.util.arrays import Array
from spacy_oov.util.text import can_have_vector, fold

MAX_TYPES = 2_000_000
WINDOW = 8  # tokens on each side
BREAK = 0  # the number of the spelling and of the form that stand between texts, so that no window crosses
_CHUNK = 200_000  # tokens
_OPENERS = frozenset('.!?…:"“([*•#>|')


class Chunk(NamedTuple):
    """Some whole texts. Each field has an item per token, and there are `WINDOW` breaks before and after each text."""

    forms: Array
    spellings: Array
    texts: Array  # the number of its text
    opens: Array  # does it open a sentence, where a capital says nothing?


class Stream:
    """Use it in a `with` block, which removes the file."""

    def __init__(self, documents: Iterable[Sequence[str]]) -> None:
        """`documents` are lists of tokens."""
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        self._sizes: list[int] = []
        self._numbers: dict[str, int] = {"": BREAK}
        self.size = 0  # texts
        chunk = [BREAK] * WINDOW
        for tokens in documents:
            numbered = self._numbered(tokens)
            if numbered:
                self.size += 1
                chunk += numbered
                chunk += [BREAK] * WINDOW
            if len(chunk) > _CHUNK:
                self._write(chunk)
                chunk = [BREAK] * WINDOW
        self._write(chunk)

        self.spellings = list(self._numbers)
        forms: dict[str, int] = {}
        self.form_of = np.array([forms.setdefault(fold(word), len(forms)) for word in self.spellings], dtype=np.int32)
        self.forms = list(forms)  # folded
        self.has_capital = np.array([word != word.lower() for word in self.spellings])  # per spelling
        self._is_opener = np.array([not word or word in _OPENERS for word in self.spellings])
        self.counts = np.zeros(len(self.forms), dtype=np.int64)  # per form
        for part in self:
            self.counts += np.bincount(part.forms, minlength=len(self.forms))
        self.counts[BREAK] = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._file.close()

    def __iter__(self) -> Iterator[Chunk]:
        self._file.seek(0)
        first_text = 0
        for size in self._sizes:
            stored = np.frombuffer(self._file.read(4 * size), dtype=np.int32)
            spellings = np.abs(stored)
            before = np.roll(spellings, 1)
            texts = first_text + np.cumsum((before == BREAK) & (spellings != BREAK)) - 1
            first_text = texts.item(-1) + 1
            yield Chunk(self.form_of[spellings], spellings, texts, self._is_opener[before] | (stored < 0))

    def _numbered(self, tokens: Sequence[str]) -> list[int]:
        """Without whitespace. A token that starts a line has a minus."""
        numbers = self._numbers
        for token in tokens:
            if token not in numbers and can_have_vector(token):
                numbers[token] = len(numbers)
        if len(numbers) > MAX_TYPES:
            raise InputError(f"The corpus has over {MAX_TYPES:,} distinct words. Use a part of it.")
        numbered = [numbers.get(token, BREAK) for token in tokens]
        for i in [i for i, number in enumerate(numbered[:-1]) if number == BREAK and "\n" in tokens[i]]:
            numbered[i + 1] *= -1
        return list(filter(None, numbered))

    def _write(self, chunk: list[int]) -> None:
        self._file.write(np.array(chunk, dtype=np.int32).tobytes())
        self._sizes.append(len(chunk))
