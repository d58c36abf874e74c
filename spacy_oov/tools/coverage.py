"""How much of some texts a table lacks, and what fills the gap."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from spacy_oov.errors import InputError
from spacy_oov.tools.nearest import Nearest
from spacy_oov.tools.pipelines import pruned_note
from spacy_oov.vectors import ExpandedVectors

_CHUNK = 5_000


@dataclass(frozen=True)
class Share:
    tokens: int
    types: int
    token_share: float
    type_share: float


@dataclass(frozen=True)
class MissingWord:
    word: str
    count: int
    source: str | None
    confidence: float
    neighbours: list[str]


@dataclass(frozen=True)
class Coverage:
    """Whitespace is not counted. Shares are of all the texts' tokens and types."""

    tokens: int
    types: int
    missing: Share
    sources: dict[str, Share]  # "none" for the words that are left without a vector
    note: str | None
    commonest: list[MissingWord]


def measure_coverage(
    documents: Iterable[Sequence[str]], vectors: ExpandedVectors, nearest: Nearest, top: int
) -> Coverage:
    counts: Counter[str] = Counter()
    for tokens in documents:
        counts.update(token for token in tokens if not token.isspace())
    if not counts:
        raise InputError("The texts hold nothing but whitespace.")
    total = counts.total()

    def share(words: list[str]) -> Share:
        tokens = sum(counts[word] for word in words)
        return Share(tokens, len(words), tokens / total, len(words) / len(counts))

    missing = [word for word, _ in counts.most_common() if vectors.find(key=word) < 0]
    by_source: dict[str, list[str]] = {}
    for start in range(0, len(missing), _CHUNK):
        chunk = missing[start : start + _CHUNK]
        for word, answer in zip(chunk, vectors.answers(chunk), strict=True):
            by_source.setdefault(answer.source or "none", []).append(word)
    shown = missing[:top]
    neighbours = nearest.words(vectors.get_batch(shown), 4)
    return Coverage(
        tokens=total,
        types=len(counts),
        missing=share(missing),
        sources={name: share(words) for name, words in sorted(by_source.items(), key=lambda item: -len(item[1]))},
        note=pruned_note(vectors),
        commonest=[
            MissingWord(word, counts[word], answer.source, answer.confidence, [name for name, _ in near])
            for word, answer, near in zip(shown, vectors.answers(shown), neighbours, strict=True)
        ],
    )
