"""What `oov_context` finds in a document, and where that is kept.

A token's entry lies in `doc.user_data` under a key of the kind that spaCy gives to token attributes. So it survives
processes and a DocBin, and spaCy moves it along in `Span.as_doc` and `Doc.from_docs`. Those also carry along entries
from outside a span, and merging leaves entries behind, so the key holds the token's text as well as its offset.
"""

from typing import Any, TypedDict

from spacy.attrs import IDX, ORTH
from spacy.tokens import Doc, Span, Token

from spacy_oov.errors import FormatError
from spacy_oov.formats.overlays import FORMAT_1_NAMES, entry_in_format_1
from spacy_oov.util.arrays import Array

VERSION = 3  # of the values below, which a DocBin stores
_HEADER = "oov_context"  # on the first token: [VERSION, whether means are weighted]
_ENTRY = "oov:"  # and the token's text


class Entry(TypedDict, total=False):
    vector: Array
    weight: float  # in a mean, in place of the word's own
    confidence: float
    long_form: tuple[int, int, str | None]  # its start and end in characters from the token's start, and its text
    phrase: tuple[int, str | None, Array]  # of one that starts here: its characters, its last token, its vector
    covers: tuple[int, Array, bool]  # format 1: characters that span tokens, their vector, and is it a long form's?


def start(doc: Doc, *, weighted: bool) -> None:
    """Replace any overlay by an empty one."""
    for key in [key for key in _data(doc) if _is_ours(key)]:
        del _data(doc)[key]
    _data(doc)["._.", _HEADER, 0, None] = [VERSION, weighted]


def put(doc: Doc, offset: int, text: str, entry: Entry) -> None:
    _data(doc).setdefault(("._.", _ENTRY + text, offset, None), {}).update(entry)


def entry_of(token: Token) -> Entry:
    data, offset = _data(token.doc), token.idx
    if not data:
        return {}
    entry: Entry = data.get(("._.", _ENTRY + token.text, offset, None)) or entry_in_format_1(data, offset, len(token))
    return entry


def entries(text: Span | Doc) -> dict[int, Entry]:
    """By the token's place in `text`. Only its own tokens are read, so a long document's sentences cost no more."""
    doc = text if isinstance(text, Doc) else text.doc
    data, strings, (version, _) = _data(doc), doc.vocab.strings, header(doc) or (0, False)
    if not version:
        return {}
    if version == 1:
        return {i: entry for i, token in enumerate(text) if (entry := entry_of(token))}
    columns: Array = text.to_array([ORTH, IDX])  # type: ignore[union-attr]  # Span's stub lacks it
    keys = (("._.", _ENTRY + strings[orth], offset, None) for orth, offset in columns.reshape(-1, 2).tolist())
    return {i: data[key] for i, key in enumerate(keys) if key in data}


def header(doc: Doc) -> tuple[int, bool] | None:
    """The overlay's version, and whether means are weighted. None if the document has none."""
    data = _data(doc)
    if (found := data.get(("._.", _HEADER, 0, None))) is None:
        # It is elsewhere in a document that was cut from another, or joined to one. Search only once.
        if not (others := [value for key, value in data.items() if _is_ours(key) and key[1] == _HEADER]):
            return None
        found = data["._.", _HEADER, 0, None] = [min(other[0] for other in others), any(other[1] for other in others)]
    if found[0] > VERSION:
        raise FormatError(f"This Doc has an oov_context overlay of format {found[0]}. Upgrade spacy-oov to read it.")
    return found[0], found[1]


def _is_ours(key: object) -> bool:
    is_attribute = type(key) is tuple and len(key) == 4 and key[0] == "._." and isinstance(key[1], str)
    return is_attribute and (key[1] == _HEADER or key[1] in FORMAT_1_NAMES or key[1].startswith(_ENTRY))  # type: ignore[index]


def _data(doc: Doc) -> dict[Any, Any]:
    return doc.user_data
