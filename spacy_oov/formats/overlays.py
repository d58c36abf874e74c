"""What earlier releases of `oov_context` left in a document's `user_data`."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from spacy_oov.spelling.correction.edits import Edit, Kind
from spacy_oov.util.text import cased_like

FORMAT_1_NAMES = ("oov_word", "oov_definition", "oov_phrase")


def entry_in_format_1(data: Mapping[Any, Any], offset: int, size: int) -> Any:
    """The entry of the token of that size at that offset."""
    word, place, phrase = (data.get(("._.", name, offset, None)) for name in FORMAT_1_NAMES)
    entry: dict[str, Any] = {"phrase": (phrase[0], None, phrase[1])} if phrase else {}
    if word and word[0] == size:
        entry["vector"] = word[1]
        if place:
            entry |= {"long_form": (place[0], place[1], None), "weight": 1.0}
    elif word:
        entry["covers"] = (word[0], word[1], bool(place))
    return entry


def cover_as_in_format_1(entries: dict[int, Any], ends: Mapping[int, int]) -> None:
    """There, one vector could stand for several tokens. `ends` leads from the first of them to one past the last."""
    for first, end in ends.items():
        _, vector, is_defined = entries[first]["covers"]
        for i in range(first, end):
            entry = entries.setdefault(i, {})
            entry["vector"] = vector
            if is_defined:
                entry["weight"] = 1 / (end - first)


def weigh_as_in_format_1(
    entries: dict[int, Any], phrases: Sequence[tuple[int, int, Any]], starts: Sequence[int], data: Mapping[Any, Any]
) -> None:
    """There, a phrase that opens with a defined abbreviation weighed as one word: "HIV-positive"."""
    for first, end, _ in phrases:
        for i in range(first, end) if ("._.", "oov_definition", starts[first], None) in data else ():
            entries.setdefault(i, {})["weight"] = 1 / (end - first)


def with_choices_of_format_2(
    edits: Sequence[Edit], entries: Mapping[int, Any], words: Sequence[str], starts: Sequence[int]
) -> list[Edit]:
    """Format 2 kept a document's choices in its tokens' entries. They win over `edits`, which are made today."""
    chosen = {i: entry for i, entry in entries.items() if "correction" in entry}
    if not chosen:
        return list(edits)
    stored = list(_stored_edits(chosen, words, starts))
    settled = chosen.keys() | {i for edit in stored for i in range(edit.first, edit.end)}
    return sorted([*stored, *(edit for edit in edits if settled.isdisjoint(range(edit.first, edit.end)))])


def _stored_edits(chosen: Mapping[int, Any], words: Sequence[str], starts: Sequence[int]) -> Iterator[Edit]:
    ends = {start + len(word): i + 1 for i, (word, start) in enumerate(zip(words, starts, strict=True))}
    for i, entry in chosen.items():
        size, meant = entry.get("respaced", (len(words[i]), entry["correction"]))
        if meant and (end := ends.get(starts[i] + size)):
            is_tag = i > 0 and words[i - 1] in ("#", "@") and starts[i - 1] + 1 == starts[i] and end == i + 1
            read_as = tuple(entry["correction"] if j in (i, end - 1) else None for j in range(i, end))
            yield Edit(
                i, end, words[i] if is_tag else cased_like(meant, words[i]), Kind.WORD, entry["confidence"], read_as
            )
