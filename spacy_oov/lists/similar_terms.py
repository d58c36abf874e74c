"""From a few examples to a list: the terms of some texts that are most like them."""

import re
import warnings
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from scipy import linalg

from spacy_oov.answering import Answerer
from spacy_oov.errors import InputError
from spacy_oov.lists.candidates import Candidates, directions, key_of
from spacy_oov.text.sentences import sentence_around
from spacy_oov.util.arrays import Array

_SHRINKAGE = 100  # of the covariance, in mean variances: only the few widest directions are narrowed
_UNLIKE = 0.5  # the weight of the terms to keep away from
_PART = 0.8  # with this share of its mentions inside phrases, a word is only a part of them
_MENTIONS_BONUS = 0.15  # per log mention, in standard deviations of the scores
_ENOUGH_MENTIONS = 8
_LONGEST_EXAMPLE = 240  # characters
_WORD = re.compile(r"\w+")


class Term(NamedTuple):
    term: str
    score: float  # 1 for a given term. It ranks the others, and is no chance
    mentions: int
    example: str = ""  # a sentence that has it


def similar_terms(
    embedder: Answerer, candidates: Candidates, like: Sequence[str], unlike: Sequence[str], top: int
) -> list[Term]:
    """The terms in `like`, and then the `top` best others. Without any, the most typical of the texts."""
    given = list({key_of(term): term for term in reversed(like)}.values())[::-1]
    scores = _likeness(embedder, candidates, given, unlike) if given else _typicality(embedder, candidates, unlike)
    scores[candidates.inside >= _PART] = 0
    found = [Term(term, 1.0, _mentions(candidates, term)) for term in given]
    taken = {key_of(term) for term in (*given, *unlike)}
    for i in np.argsort(-scores, kind="stable").tolist():
        term = candidates.spellings[i]
        if len(found) == len(given) + top or scores[i] <= 0:
            break
        if key_of(term) not in taken:
            taken.add(key_of(term))
            found.append(Term(term, round(min(scores.item(i), 1.0), 3), _mentions(candidates, term)))
    return found


def _mentions(candidates: Candidates, term: str) -> int:
    return int(candidates.mentions[candidates.casings(term)].sum())


def _likeness(embedder: Answerer, candidates: Candidates, like: Sequence[str], unlike: Sequence[str]) -> Array:
    """A linear discriminant between the given terms and all candidates."""
    features = candidates.features
    wanted = _features_of(embedder, candidates, like).mean(axis=0)
    away = _features_of(embedder, candidates, unlike).mean(axis=0) if unlike else 0
    covariance = features.T @ features / len(features)
    covariance[np.diag_indices_from(covariance)] += _SHRINKAGE * covariance.diagonal().mean()
    direction = linalg.solve(covariance, wanted - _UNLIKE * away, assume_a="pos")
    scores = features @ direction
    spread = scores.std()
    scores += spread * (_MENTIONS_BONUS * np.log(np.minimum(candidates.mentions, _ENOUGH_MENTIONS)) - candidates.inside)
    relative: Array = scores / max(scores.max(), 1e-9)
    return relative


def _typicality(embedder: Answerer, candidates: Candidates, unlike: Sequence[str]) -> Array:
    """Terms that are both common here and much commoner than elsewhere."""
    scores = np.log(candidates.mentions) * np.maximum(candidates.keyness, 0) * (1 - candidates.inside / 2)
    if unlike:
        scores *= 1 - np.maximum(candidates.vectors @ directions(embedder, unlike).T, 0).max(axis=1)
    relative: Array = scores / max(scores.max(), 1e-9)
    return relative


def _features_of(embedder: Answerer, candidates: Candidates, terms: Sequence[str]) -> Array:
    """A term that is no candidate has only its vector."""
    vectors = directions(embedder, terms)
    features = np.zeros((len(terms), candidates.features.shape[1]), dtype=np.float32)
    features[:, : vectors.shape[1]] = vectors - candidates.vectors.mean(axis=0)
    for row, term in enumerate(terms):
        place = candidates.find(term)
        if place is not None:
            features[row] = candidates.features[place]
        elif not vectors[row].any():
            raise InputError(f"{term[:60]!r} is not in the texts, and has no vector. Leave it out.")
    return features


def with_examples(terms: Sequence[Term], texts: Iterable[str]) -> list[Term]:
    """Each with a sentence, and with its mentions if it was no candidate. One that the texts lack gets a warning."""
    waiting: dict[str, list[tuple[int, re.Pattern[str]]]] = {}  # by their first word
    for i, term in enumerate(terms):
        words = _WORD.findall(term.term.lower())
        pattern = r"\s*".join(map(re.escape, re.findall(r"\w+|\S", term.term)))
        waiting.setdefault(words[0] if words else "", []).append((i, re.compile(rf"(?<!\w){pattern}(?!\w)", re.I)))
    examples = [""] * len(terms)
    is_exact = [False] * len(terms)
    counts = [0] * len(terms)
    for text in texts:
        for word in waiting.keys() & set(_WORD.findall(text.lower())):
            for i, compiled in waiting[word]:
                for match in () if is_exact[i] and terms[i].mentions else compiled.finditer(text):
                    counts[i] += 1
                    if not is_exact[i] and (match[0] == terms[i].term or not examples[i]):
                        is_exact[i] = match[0] == terms[i].term
                        examples[i] = _sentence(text, *match.span())
    found = [
        term._replace(mentions=term.mentions or count, example=example)
        for term, count, example in zip(terms, counts, examples, strict=True)
    ]
    lacking = [term.term for term in found if not term.mentions]
    if lacking:
        named = ", ".join(lacking[:10]) + (f" and {len(lacking) - 10:,} more" if len(lacking) > 10 else "")
        warnings.warn(f"The texts lack {named}. Such a term counts by its vector alone.", stacklevel=2)
    return found


def _sentence(text: str, start: int, end: int) -> str:
    offset = max(start - _LONGEST_EXAMPLE // 2, 0)
    around = text[offset : end + _LONGEST_EXAMPLE // 2]
    first, last = sentence_around(around, start - offset, end - offset)
    words = around[first:last].split()
    if offset and not first:
        words[0] = "…" if start - offset > len(words[0]) else words[0]
    if last == len(around) and offset + last < len(text):
        words.append("…")
    return " ".join(words)
