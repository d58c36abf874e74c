"""A document's one list of edits, which the attributes, `assist`, text vectors and `correct` all read.

A component that makes the list keeps it in `doc.user_data`, under keys like the overlay's and for the same reasons.
Without one, the list is made when an attribute first asks for it.
"""

import weakref
from collections.abc import Sequence
from typing import Any, NamedTuple

from spacy.tokens import Doc

from spacy_oov.errors import FormatError
from spacy_oov.formats.overlays import edits_before_format_3
from spacy_oov.pipeline.context import overlay
from spacy_oov.pipeline.table.vectors import ExpandedVectors
from spacy_oov.spelling.correction import scorer
from spacy_oov.spelling.correction.edits import Decisions, Edit, Tokens
from spacy_oov.spelling.correction.lookups import Lookups
from spacy_oov.text.abbreviations import definitions

VERSION = 1
_HEADER = "oov_edits"  # on the first token: VERSION
_EDIT = "oov_edit:"  # and its first token's text: [its tokens' texts, its replacement, its kind, its chance, words]


class Edits(NamedTuple):
    size: int  # of the document when they were read, so that merging and splitting tokens is noticed
    maker: object  # the lookups, if they were made on request
    edits: list[Edit]
    by_token: dict[int, Edit]


_READ = weakref.WeakKeyDictionary[Doc, Edits]()
# What `oov_assist` has decided, for `oov_context` to use, and how many tokens the document then had.
DECIDED = weakref.WeakKeyDictionary[Doc, tuple[Decisions, int]]()


def tokens_of(doc: Doc) -> Tokens:
    columns: Any = doc.to_array(["ORTH", "SPACY"])
    strings, (orths, spaced) = doc.vocab.strings, columns.reshape(-1, 2).T.tolist()
    return Tokens([strings[key] for key in orths], spaced)


def decide(texts: Sequence[Tokens], lookups: Lookups) -> list[Decisions]:
    """An abbreviation that a text defines is no typo there."""
    decided = scorer.decide(texts, lookups)
    for text, (edits, _) in zip(texts, decided, strict=True):
        if edits:
            defined = {short for short, _, _ in definitions(text.text)}
            edits[:] = [edit for edit in edits if text.words[edit.first] not in defined]
    return decided


def store(doc: Doc, text: Tokens, edits: Sequence[Edit]) -> None:
    data: Any = doc.user_data
    for key in [key for key in data if _is_ours(key)]:
        del data[key]
    data["._.", _HEADER, 0, None] = VERSION
    for first, end, *rest in edits:
        data["._.", _EDIT + text.words[first], doc[first].idx, None] = [text.words[first:end], *rest]
    _READ.pop(doc, None)


def edits_of(doc: Doc) -> Edits:
    table, found = doc.vocab.vectors, _READ.get(doc)
    if found and found.size == len(doc):
        is_stored = found.maker is None
        if is_stored or (isinstance(table, ExpandedVectors) and found.maker is table.embedder.lookups):
            return found
    lookups, edits = None, _stored(doc)
    if edits is None and isinstance(table, ExpandedVectors):
        table.fill()
        lookups, text = table.embedder.lookups, tokens_of(doc)
        if overlay.header(doc):
            edits = edits_before_format_3(text, overlay.entries(doc), table.embedder.answers(text.words))
        else:
            edits = decide([text], lookups)[0].edits
    found = Edits(len(doc), lookups, edits or [], {i: e for e in edits or () for i in range(e.first, e.end)})
    if edits is not None:
        _READ[doc] = found
    return found


def _stored(doc: Doc) -> list[Edit] | None:
    """Those whose tokens are still as they were. None if no component has made the list."""
    data: Any = doc.user_data
    if not (versions := [value for key, value in data.items() if _is_ours(key) and key[1] == _HEADER]):
        return None
    if max(versions) > VERSION:
        raise FormatError(f"This Doc has edits of format {max(versions)}. Upgrade spacy-oov to read it.")
    words, edits = list(tokens_of(doc).words), []
    for first, (word, offset) in enumerate(zip(words, doc.to_array("IDX").tolist(), strict=True)):
        if item := data.get(("._.", _EDIT + word, offset, None)):
            typed, text, kind, chance, read_as = item
            if words[first : first + len(typed)] == list(typed):
                edits.append(Edit(first, first + len(typed), text, kind, chance, tuple(read_as)))
    return edits


def _is_ours(key: Any) -> bool:
    return type(key) is tuple and len(key) == 4 and key[0] == "._." and str(key[1]).startswith((_HEADER, _EDIT))
