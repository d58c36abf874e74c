"""How much of some texts a table lacks, and what fills the gap."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from spacy_oov.cli.reports.sources import pruned_note
from spacy_oov.embedder import Embedder
from spacy_oov.errors import InputError
from spacy_oov.spelling.correction.edits import Asker, Tokens
from spacy_oov.vectors.answers import Answer
from spacy_oov.vectors.evidence.form.token_class import token_class

_CHUNK = 5_000
_SURE, _WELL_GUESSED = 0.9, 0.6  # confidences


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
    correction: str | None


@dataclass(frozen=True)
class Coverage:
    """Whitespace is not counted. Shares are of all the texts' tokens and types."""

    tokens: int
    types: int
    missing: Share
    sources: dict[str, Share]  # "none" for the words that are left without a vector
    note: str | None
    commonest: list[MissingWord]
    revised: Share  # the table's words that `revise` changes
    commonest_revised: list[MissingWord]  # of those, the misspellings and the user's own terms
    glossary_candidates: list[MissingWord]  # words that no source knows; no URLs, numbers or marks
    doubtful_corrections: list[MissingWord]


def measure_coverage(documents: Iterable[Sequence[str]], embedder: Embedder, top: int) -> Coverage:
    counts: Counter[str] = Counter()
    for tokens in documents:
        counts.update(token for token in tokens if not token.isspace())
    if not counts:
        raise InputError("The texts hold nothing but whitespace.")
    total = counts.total()

    def share(words: list[str]) -> Share:
        tokens = sum(counts[word] for word in words)
        return Share(tokens, len(words), tokens / total, len(words) / len(counts))

    def described(words: list[str]) -> list[MissingWord]:
        found = zip(words, embedder.answers(words), embedder.nearest.words(embedder.batch(words), 4), strict=True)
        return [
            MissingWord(
                word, counts[word], answer.source, answer.confidence, [name for name, _ in near], answer.correction
            )
            for word, answer, near in found
        ]

    words = [word for word, _ in counts.most_common()]
    missing, revised, replaced = [], [], []
    unknown: list[str] = []
    doubtful: list[str] = []
    by_source: dict[str, list[str]] = {}
    for start in range(0, len(words), _CHUNK):
        chunk = words[start : start + _CHUNK]
        for word, answer in zip(chunk, embedder.answers(chunk), strict=True):
            doubtful += [word] * (bool(answer.correction) and answer.confidence < _SURE)
            unknown += [word] * (answer.source in ("features", None) and _may_be_term(word, answer, embedder))
            if embedder.vectors.find(key=word) < 0:
                missing.append(word)
                by_source.setdefault(answer.source or "none", []).append(word)
            elif answer.source not in ("table", "restored"):
                revised.append(word)
                replaced += [word] * (answer.source != "revised" or bool(answer.correction))
    return Coverage(
        tokens=total,
        types=len(counts),
        missing=share(missing),
        sources={name: share(words) for name, words in sorted(by_source.items(), key=lambda item: -len(item[1]))},
        note=pruned_note(embedder),
        commonest=described(missing[:top]),
        revised=share(revised),
        commonest_revised=described(replaced[:top]),
        glossary_candidates=described(unknown[:top]),
        doubtful_corrections=described(doubtful[:top]),
    )


def _may_be_term(word: str, answer: Answer, embedder: Embedder) -> bool:
    is_word = word[0].isalnum() and sum(map(str.isalpha, word)) > 1 and not token_class(word.lower())
    if not is_word or answer.correction or answer.confidence >= _WELL_GUESSED:
        return False
    alone = [Tokens([word], [False])]
    return not embedder.inducer.fit.corrector.decide(alone, embedder.lookups, Asker.ATTRIBUTE)[0].edits
