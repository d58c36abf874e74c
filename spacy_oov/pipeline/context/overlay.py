"""What `oov_context` finds in a document, and where that is kept.

A token's entry lies in `doc.user_data` under a key of the kind that spaCy gives to token attributes. So it survives
processes and a DocBin, and spaCy moves it along in `Span.as_doc` and `Doc.from_docs`. Those also carry along entries
from outside a span, and merging leaves entries behind, so the key holds the token's text as well as its offset.
"""

import weakref
from typing import Any, NamedTuple, TypedDict

from spacy.attrs import IDX, ORTH
from spacy.tokens import Doc, Span, Token

from spacy_oov.errors import FormatError
from spacy_oov.formats.overlays import from_format_1
from spacy_oov.util.arrays import Array

VERSION = 3  # of the values below, which a DocBin stores
_HEADER = "oov_context"  # on the first token: [VERSION, whether means are weighted]
_HEADER_KEY = ("._.", _HEADER, 0, None)
_ENTRY = "oov:"  # and the token's text

_MIGRATIONS = {1: from_format_1}  # format 2 differs only by keys that `edits.py` reads
_SEARCHED = weakref.WeakKeyDictionary[Doc, int]()  # those without an overlay, and the size of their data then


class Entry(TypedDict, total=False):
    vector: Array
    weight: float  # in a mean, in place of the word's own
    confidence: float
    long_form: tuple[int, int, str | None]  # its start and end in characters from the token's start, and its text
    phrase: tuple[int, str | None, Array]  # of one that starts here: its characters, its last token, its vector
    vector_in_mean: Array  # in the place of its vector, in a span's or the document's


class Header(NamedTuple):
    weighted: bool  # are its means?


def start(doc: Doc, *, weighted: bool) -> None:
    """Replace any overlay by an empty one."""
    header(doc)  # so that an earlier format's keys go too
    for key in [key for key in _data(doc) if _is_ours(key)]:
        del _data(doc)[key]
    _data(doc)[_HEADER_KEY] = [VERSION, weighted]


def put(doc: Doc, offset: int, text: str, entry: Entry) -> None:
    _data(doc).setdefault(("._.", _ENTRY + text, offset, None), {}).update(entry)


def entry_of(token: Token) -> Entry:
    if not (data := _data(token.doc)) or not header(token.doc):
        return {}
    entry: Entry = data.get(("._.", _ENTRY + token.text, token.idx, None), {})
    return entry


def entries(text: Span | Doc) -> dict[int, Entry]:
    """By the token's place in `text`. Only its own tokens are read, so a long document's sentences cost no more."""
    doc = text if isinstance(text, Doc) else text.doc
    if not header(doc):
        return {}
    data, strings = _data(doc), doc.vocab.strings
    columns: Array = text.to_array([ORTH, IDX])  # type: ignore[union-attr]  # Span's stub lacks it
    keys = (("._.", _ENTRY + strings[orth], offset, None) for orth, offset in columns.reshape(-1, 2).tolist())
    return {i: data[key] for i, key in enumerate(keys) if key in data}


def header(doc: Doc) -> Header | None:
    """None if the document has no overlay. One of an earlier format is migrated when it is first read."""
    data = _data(doc)
    found = data.get(_HEADER_KEY) or _moved_header(doc)
    if found is None:
        return None
    version, weighted = found
    if version > VERSION:
        raise FormatError(f"This Doc has an oov_context overlay of format {version}. Upgrade spacy-oov to read it.")
    if version in _MIGRATIONS:
        words, starts = [token.text for token in doc], [token.idx for token in doc]
        for i, entry in _MIGRATIONS[version](data, words, starts).items():
            put(doc, starts[i], words[i], entry)
        data[_HEADER_KEY] = [VERSION, weighted]
    return Header(weighted)


def _moved_header(doc: Doc) -> list[Any] | None:
    """It is elsewhere in a document that was cut from another, or joined to one. It is searched for only once."""
    data = _data(doc)
    if not data or _SEARCHED.get(doc) == len(data):
        return None
    if not (others := [value for key, value in data.items() if _is_ours(key) and key[1] == _HEADER]):
        _SEARCHED[doc] = len(data)
        return None
    found = data[_HEADER_KEY] = [min(other[0] for other in others), any(other[1] for other in others)]
    return found


def _is_ours(key: object) -> bool:
    is_attribute = type(key) is tuple and len(key) == 4 and key[0] == "._." and isinstance(key[1], str)
    return is_attribute and (key[1] == _HEADER or key[1].startswith(_ENTRY))  # type: ignore[index]


def _data(doc: Doc) -> dict[Any, Any]:
    return doc.user_data
