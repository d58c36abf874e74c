"""Each live document's analysis. It is made once, and read from storage only for a document that comes from elsewhere.

A `Doc` has no place for an object that is not to be serialised, so they are held beside it, for as long as it lives.
"""

import weakref
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from spacy.attrs import ORTH
from spacy.tokens import Doc, Span, Token

from spacy_oov.embedder import Embedder
from spacy_oov.formats.overlays import edits_before_format_3
from spacy_oov.pipeline.analysis import storage
from spacy_oov.pipeline.analysis.tokens import decide, tokens_of
from spacy_oov.pipeline.table.vectors import ExpandedVectors
from spacy_oov.text.analysis import Analysis, Entry
from spacy_oov.util.arrays import Array


class Assistance(NamedTuple):
    """How trained components are to read a document. It goes by offsets, so it outlasts the merging of tokens."""

    embedder: Embedder | None
    meant: dict[tuple[int, str], str]  # a token's offset and text -> the word that was meant
    has_lemmas: frozenset[int]  # the offsets of those that came with a lemma


@dataclass
class Held:
    """An analysis, with what belongs to it only in this process."""

    analysis: Analysis
    orths: list[int]  # the tokens and the storage that it is of, so that a change to either is noticed
    stamp: object
    asked: object = None  # the corrector's lookups, if the edits were decided on request and are not stored
    assistance: Assistance | None = None
    mean: Callable[[Embedder], Array | None] | None = None  # the document's vector, worked out with its batch's


_HELD = weakref.WeakKeyDictionary[Doc, Held]()


def attach(doc: Doc, analysis: Analysis, orths: list[int], words: Sequence[str], starts: Sequence[int]) -> Held:
    """Make it the document's, and store it there."""
    storage.write(doc, analysis, words, starts)
    held = _HELD[doc] = Held(analysis, orths, storage.stamp(doc), assistance=assistance_of(doc))
    return held


def held_of(item: Doc | Span | Token) -> Held:
    """Its document's. Only its own tokens are checked, so that a long document's sentences cost no more."""
    doc = item if isinstance(item, Doc) else item.doc
    held = _HELD.get(doc)
    if held is not None and len(held.orths) == len(doc) and held.stamp == storage.stamp(doc) and _is_of(held, item):
        return held
    orths = doc.to_array(ORTH).tolist()
    attr = getattr(doc.vocab.vectors, "attr", ORTH)
    analysis = storage.read(doc, orths if attr == ORTH else doc.to_array(attr).tolist())
    held = _HELD[doc] = Held(analysis, orths, storage.stamp(doc), assistance=assistance_of(doc))
    return held


def analysis_of(item: Doc | Span | Token) -> Analysis:
    return held_of(item).analysis


def entry_of(token: Token) -> Entry:
    return analysis_of(token).entries.get(token.i, {}) if token.doc.user_data else {}


def with_edits(item: Doc | Span | Token) -> Analysis:
    """Its document's analysis. If no component has decided the edits, that is done now."""
    doc = item if isinstance(item, Doc) else item.doc
    held = held_of(item)
    analysis = held.analysis
    table = doc.vocab.vectors
    is_stored = analysis.edits is not None and held.asked is None
    if is_stored or not isinstance(table, ExpandedVectors):
        return analysis
    table.fill()
    if held.asked is not table.embedder.lookups:
        text = tokens_of(doc)
        if analysis.weighted is None:
            analysis.edits = decide([text], table.embedder)[0].edits
        else:
            analysis.edits = edits_before_format_3(text, analysis.entries, table.embedder.answers(text.words))
        held.asked = table.embedder.lookups
    return analysis


def assisted_analysis(doc: Doc) -> Analysis | None:
    """The one whose edits `oov_assist` has decided, if the tokens are still those that it read."""
    if assistance_of(doc) is None:
        return None
    analysis = analysis_of(doc)
    return None if analysis.kept is None else analysis


def assistance_of(doc: Doc) -> Assistance | None:
    held = _HELD.get(doc)
    return held.assistance if held else None


def _is_of(held: Held, item: Any) -> bool:
    if isinstance(item, Token):
        return held.orths[item.i] == item.orth
    first = 0 if isinstance(item, Doc) else item.start
    return bool(held.orths[first : first + len(item)] == item.to_array([ORTH]).ravel().tolist())
