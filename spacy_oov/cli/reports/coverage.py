"""How much of some texts a table lacks, and what fills the gap."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from spacy_oov.cli.reports.sources import pruned_note
from spacy_oov.embedder import Embedder
from spacy_oov.errors import InputError
from spacy_oov.util.token_classes import token_class
from spacy_oov.vectors.answers import Answer

_CHUNK = 5_000
# Confidences:
_SURE = 0.9
_WELL_GUESSED = 0.6
_ENOUGH_MENTIONS = 5  # for a corpus to place a word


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
        nearest = embedder.nearest.words(embedder.batch(words), 4)
        found = zip(words, embedder.answers(words), nearest, embedder.corrections(words), strict=True)
        return [
            MissingWord(word, counts[word], answer.source, answer.confidence, [name for name, _ in near], correction)
            for word, answer, near, correction in found
        ]

    words = [word for word, _ in counts.most_common()]
    missing = []
    revised = []
    replaced = []
    unknown: list[str] = []
    learnable: list[str] = []
    doubtful: list[str] = []
    by_source: dict[str, list[str]] = {}
    for start in range(0, len(words), _CHUNK):
        chunk = words[start : start + _CHUNK]
        for word, answer, correction in zip(chunk, embedder.answers(chunk), embedder.corrections(chunk), strict=True):
            if correction and answer.confidence < _SURE:
                doubtful.append(word)
            elif not correction and _may_be_term(word, answer, ("features", None)):
                unknown.append(word)
            if embedder.vectors.find(key=word) < 0:
                missing.append(word)
                is_frequent = counts[word] >= _ENOUGH_MENTIONS
                if is_frequent and not correction and _may_be_term(word, answer, ("features", "recent")):
                    learnable.append(word)
                by_source.setdefault(answer.source or "none", []).append(word)
            elif answer.source not in ("table", "restored"):
                revised.append(word)
                if answer.source != "revised" or correction:
                    replaced.append(word)
    return Coverage(
        tokens=total,
        types=len(counts),
        missing=share(missing),
        sources={name: share(words) for name, words in sorted(by_source.items(), key=lambda item: -len(item[1]))},
        note=" ".join(filter(None, [pruned_note(embedder), _corpus_note(learnable)])) or None,
        commonest=described([word for word in missing if not _is_mark(word)][:top]),
        revised=share(revised),
        commonest_revised=described(replaced[:top]),
        glossary_candidates=described(unknown[:top]),
        doubtful_corrections=described(doubtful[:top]),
    )


def _corpus_note(learnable: list[str]) -> str | None:
    if not learnable:
        return None
    return (
        f"A corpus would help. Little-known words with {_ENOUGH_MENTIONS} mentions or more here: {len(learnable):,}, "
        f"such as {', '.join(word[:40] for word in learnable[:3])}. To learn what they mean from these texts, run "
        f"`spacy-oov fit MODEL OUT --corpus TEXTS`."
    )


def _is_mark(word: str) -> bool:
    """
    >>> [_is_mark(word) for word in ("<", "&", "-->", "—", "C++", "🙂")]
    [True, True, True, True, False, False]
    """
    return all(unicodedata.category(char)[0] == "P" or (char.isascii() and not char.isalnum()) for char in word)


def _may_be_term(word: str, answer: Answer, sources: tuple[str | None, ...]) -> bool:
    is_word = word[0].isalnum() and sum(map(str.isalpha, word)) > 1 and not token_class(word.lower())
    return is_word and answer.source in sources and answer.confidence < _WELL_GUESSED
