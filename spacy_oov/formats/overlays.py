"""What earlier releases of `oov_context` left in a document's `user_data`."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate
from typing import Any

from spacy_oov.spelling.correction.edits import Edit, Kind, Tokens
from spacy_oov.text.analysis import Analysis
from spacy_oov.util.arrays import Array
from spacy_oov.util.text import cased_like
from spacy_oov.vectors.answers import Answer

_FORMAT_1_NAMES = ("oov_word", "oov_definition", "oov_phrase")


def from_format_1(data: dict[Any, Any], words: Sequence[str], starts: Sequence[int]) -> dict[int, Any]:
    """Take format 1's keys out of a document's `data`, and return today's entries by token."""
    ends = {start + len(word): i + 1 for i, (word, start) in enumerate(zip(words, starts, strict=True))}
    entries: dict[int, Any] = defaultdict(dict)
    for first, start in enumerate(starts):
        word, definition, phrase = (data.pop(("._.", name, start, None), None) for name in _FORMAT_1_NAMES)
        if word and word[0] == len(words[first]):
            entries[first]["vector"] = word[1]
            if definition:
                entries[first] |= {"long_form": (definition[0], definition[1], None), "weight": 1.0}
        elif word:  # one vector stood for several tokens
            covered = range(first, ends.get(start + word[0], first))
            for i in covered:
                entries[i]["vector_in_mean"] = word[1]
            if definition:
                _weigh_as_one(entries, covered)
        if phrase:
            entries[first]["phrase"] = (phrase[0], None, phrase[1])
            if definition:  # it opens with a defined abbreviation: "HIV-positive"
                _weigh_as_one(entries, range(first, ends.get(start + phrase[0], first)))
    return entries


def _weigh_as_one(entries: dict[int, Any], tokens: range) -> None:
    for i in tokens:
        entries[i]["weight"] = 1 / len(tokens)


def edits_before_format_3(text: Tokens, entries: Mapping[int, Any], answers: Sequence[Answer]) -> list[Edit]:
    """Those formats kept no list. A token's entry had the document's choice, and any other had its word's own."""
    sizes = (len(word) + space for word, space in zip(*text, strict=True))
    starts = [0, *accumulate(sizes)][:-1]
    chosen = {i: entry for i, entry in entries.items() if "correction" in entry}
    edits = list(_stored_edits(chosen, text.words, starts))
    settled = chosen.keys() | {i for edit in edits for i in range(edit.first, edit.end)}
    by_word = {i: answer._asdict() for i, answer in enumerate(answers) if answer.correction and i not in settled}
    return sorted([*edits, *_stored_edits(by_word, text.words, starts)])


def _stored_edits(chosen: Mapping[int, Any], words: Sequence[str], starts: Sequence[int]) -> Iterator[Edit]:
    ends = {start + len(word): i + 1 for i, (word, start) in enumerate(zip(words, starts, strict=True))}
    for i, entry in chosen.items():
        size, meant = entry.get("respaced", (len(words[i]), entry["correction"]))
        if meant:
            end = ends.get(starts[i] + size)
            if end:
                is_tag = i > 0 and words[i - 1] in ("#", "@") and starts[i - 1] + 1 == starts[i] and end == i + 1
                read_as = tuple(entry["correction"] if j in (i, end - 1) else None for j in range(i, end))
                yield Edit(
                    i, end, words[i] if is_tag else cased_like(meant, words[i]), Kind.WORD, entry["confidence"], read_as
                )


class AnalysisV1(Analysis):
    """In format 1 one vector could stand for several tokens in a mean, while each token kept its word's."""

    def vector_in_mean(self, entry: Any) -> Array | None:
        vector: Array | None = entry.get("vector_in_mean", entry.get("vector"))
        return vector


def class_for(entries: Mapping[int, Any]) -> type[Analysis]:
    return AnalysisV1 if any("vector_in_mean" in entry for entry in entries.values()) else Analysis
