"""An analysis in `doc.user_data`, under keys of the kind that spaCy gives to token attributes.

So it survives processes and a DocBin, and spaCy moves it along in `Span.as_doc` and `Doc.from_docs`. Those also carry
along entries from outside a span, and merging leaves entries behind, so a key holds its token's text and its offset.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

from spacy.tokens import Doc

from spacy_oov.errors import FormatError
from spacy_oov.formats import overlays
from spacy_oov.spelling.correction.edits import Edit
from spacy_oov.text.analysis import Analysis, Phrase


class _Part(NamedTuple):
    """The edits, or the overlay of entries and phrases. A document may have either alone."""

    name: str
    header: str  # on the first token
    prefix: str  # of a token's key, before its text
    version: int


_EDITS = _Part("edits", "oov_edits", "oov_edit:", 1)  # [its tokens' texts, its replacement, its kind, chance, words]
_OVERLAY = _Part("an oov_context overlay", "oov_context", "oov:", 3)  # an `Entry`, with any phrase that starts there
_OURS = (_EDITS.header, _EDITS.prefix, _OVERLAY.header, _OVERLAY.prefix)


def stamp(doc: Doc) -> tuple[int, bool, bool]:
    """It changes when the document's `user_data` is replaced, cleared or filled from another's."""
    data: Any = doc.user_data
    return id(data), _key(_EDITS.header, 0) in data, _key(_OVERLAY.header, 0) in data


def write(doc: Doc, analysis: Analysis, words: Sequence[str], starts: Sequence[int]) -> None:
    """In the place of any other. `words` and `starts` are the tokens' texts and offsets."""
    data: Any = doc.user_data
    for key in [key for key in data if _name_of(key).startswith(_OURS)]:
        del data[key]
    if analysis.edits is not None:
        data[_key(_EDITS.header, 0)] = _EDITS.version
        for first, end, *rest in analysis.edits:
            data[_key(_EDITS.prefix + words[first], starts[first])] = [words[first:end], *rest]
    if analysis.weighted is None:
        return
    data[_key(_OVERLAY.header, 0)] = [_OVERLAY.version, analysis.weighted]
    for i, entry in analysis.entries.items():
        data[_key(_OVERLAY.prefix + words[i], starts[i])] = dict(entry)
    for first, end, vector in analysis.phrases:
        size = starts[end - 1] + len(words[end - 1]) - starts[first]
        entry = data.setdefault(_key(_OVERLAY.prefix + words[first], starts[first]), {})
        entry["phrase"] = size, words[end - 1], vector


def read(doc: Doc, keys: Sequence[int]) -> Analysis:
    """What is stored of the tokens that are still as they were."""
    data: Any = doc.user_data
    edit_headers = _headers(data, _EDITS)
    overlay_headers = _headers(data, _OVERLAY)
    if not edit_headers and not overlay_headers:
        return Analysis(keys)
    words = [token.text for token in doc]
    starts = doc.to_array("IDX").tolist()
    analysis = _overlay(data, keys, words, starts, overlay_headers) if overlay_headers else Analysis(keys)
    if edit_headers:
        _check(max(edit_headers), _EDITS)
        analysis.edits = _edits(data, words, starts)
    return analysis


def _overlay(data: Any, keys: Sequence[int], words: list[str], starts: list[int], headers: list[Any]) -> Analysis:
    _check(max(version for version, _ in headers), _OVERLAY)
    weighted = any(flag for _, flag in headers)
    if min(version for version, _ in headers) == 1:  # format 2 differs from today's only in having no list of edits
        for i, entry in overlays.from_format_1(data, words, starts).items():
            data.setdefault(_key(_OVERLAY.prefix + words[i], starts[i]), {}).update(entry)
        data[_key(_OVERLAY.header, 0)] = [_OVERLAY.version, weighted]
    entries = _by_token(data, _OVERLAY, words, starts)
    last_tokens = {start + len(word): i for i, (word, start) in enumerate(zip(words, starts, strict=True))}
    analysis = overlays.class_for(entries)(keys, weighted=weighted)
    for first, entry in entries.items():
        analysis.entries[first] = {name: value for name, value in entry.items() if name != "phrase"}  # type: ignore[assignment]
        if "phrase" in entry:
            size, last_word, vector = entry["phrase"]
            last = last_tokens.get(starts[first] + size)
            if last is not None and last_word in (None, words[last]):
                analysis.phrases.append(Phrase(first, last + 1, vector))
    return analysis


def _edits(data: Any, words: list[str], starts: list[int]) -> list[Edit]:
    edits = []
    for first, (typed, text, kind, chance, read_as) in _by_token(data, _EDITS, words, starts).items():
        if words[first : first + len(typed)] == list(typed):
            edits.append(Edit(first, first + len(typed), text, kind, chance, tuple(read_as)))
    return edits


def _by_token(data: Any, part: _Part, words: list[str], starts: list[int]) -> dict[int, Any]:
    keys = (_key(part.prefix + word, start) for word, start in zip(words, starts, strict=True))
    return {i: data[key] for i, key in enumerate(keys) if key in data}


def _headers(data: Any, part: _Part) -> list[Any]:
    """They are elsewhere than at the start in a document that was cut from another, or joined to one."""
    return [value for key, value in data.items() if _name_of(key) == part.header]


def _check(version: int, part: _Part) -> None:
    if version > part.version:
        raise FormatError(f"This Doc has {part.name} of format {version}. Upgrade spacy-oov to read it.")


def _key(name: str, offset: int) -> tuple[str, str, int, None]:
    return "._.", name, offset, None


def _name_of(key: Any) -> str:
    """Of the attribute, if `key` is one's."""
    return str(key[1]) if type(key) is tuple and len(key) == 4 and key[0] == "._." else ""
