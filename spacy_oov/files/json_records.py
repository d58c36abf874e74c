"""Records in JSON Lines or a JSON array: read, and changed without touching their other fields."""

import io
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import reduce
from itertools import chain
from operator import getitem
from pathlib import Path
from typing import Any, NamedTuple

from spacy_oov.errors import InputError
from spacy_oov.files.disk import LONGEST_LINE, read_lines, suffix_of, too_large

JSON_FILES = (".jsonl", ".ndjson", ".json")
_MOST_CHARACTERS = 1_000_000_000  # of a file that is one value, and so is read whole
_DECODER = json.JSONDecoder()
_GAP = re.compile(r"[\s,:]*")


class JsonRecord(NamedTuple):
    place: str  # such as "line 3", or "" for what stands between records
    number: int
    written: str
    value: Any = None


def json_records(path: Path) -> Iterator[JsonRecord]:
    return (record for record in json_parts(path) if record.place)


def json_parts(path: Path) -> Iterator[JsonRecord]:
    """The whole file: its records, and what stands between them."""
    longest = _MOST_CHARACTERS if suffix_of(path) == ".json" else LONGEST_LINE
    lines = read_lines(path, longest, keep_ends=True)
    for number, line in lines:
        if not line.strip():
            yield JsonRecord("", number, line)
        elif _is_one_value(line, path):
            yield from _items(_joined(chain([(number, line)], lines), path), path, number)
        else:
            for own, text in chain([(number, line)], lines):
                if text.strip():
                    yield JsonRecord(f"line {own}", own, text, parsed(text, path, own))
                else:
                    yield JsonRecord("", own, text)


def _joined(lines: Iterator[tuple[int, str]], path: Path) -> str:
    whole = io.StringIO(newline="")
    for _, line in lines:
        whole.write(line)
        if whole.tell() > _MOST_CHARACTERS:
            raise too_large(path, _MOST_CHARACTERS)
    return whole.getvalue()


def _is_one_value(first_line: str, path: Path) -> bool:
    """Is the file an array, or one object over several lines? spaCy's `["text", {...}]` is a record."""
    if first_line.lstrip().startswith("["):
        return not re.match(r'\s*\[\s*"(?:[^"\\]|\\.)*"\s*,\s*\{', first_line)
    return suffix_of(path) == ".json" and not first_line.rstrip().endswith(("}", '"'))


def _items(text: str, path: Path, first_line: int) -> Iterator[JsonRecord]:
    whole = parsed(text, path, first_line)
    if not isinstance(whole, list):
        yield JsonRecord(f"line {first_line}", first_line, text, whole)
        return
    reached = 0
    for number, (start, end, value) in enumerate(_members(text), 1):
        yield JsonRecord("", number, text[reached:start])
        yield JsonRecord(f"item {number}", number, text[start:end], value)
        reached = end
    yield JsonRecord("", 0, text[reached:])


def parsed(text: str, path: Path, first_line: int) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        number = first_line + min(getattr(error, "lineno", 1) - 1, text.rstrip().count("\n"))
        raise InputError(
            f"{path}, line {number}: not valid JSON. Write one whole object a line, or one array of them."
        ) from error


def _members(text: str) -> Iterator[tuple[int, int, Any]]:
    """Where each item of a valid array starts and ends, and its value. An object gives its keys and values in turn."""
    end = len(text) - len(text.lstrip()) + 1
    while (gap := _GAP.match(text, end)) and text[gap.end()] not in "]}":
        value, end = _DECODER.raw_decode(text, gap.end())
        yield gap.end(), end, value


def key_of(fields: Mapping[str, Any], name: str) -> str | None:
    """Letter case counts only among keys that differ in nothing else."""
    if name in fields:
        return name
    return next((key for key in fields if key.lower() == name.lower()), None)


def path_of(value: Any, name: str) -> list[str | int] | None:
    """The keys and places that lead to a field. In a `name` that is no key itself, dots part them.

    >>> path_of({"data": {"Body": ["a"]}}, "data.body.0"), path_of({"a.b": 1}, "a.b")
    (['data', 'Body', 0], ['a.b'])
    """
    cuts = [len(name), *(at for at, char in enumerate(name) if char == ".")]
    for head, rest in ((name[:at], name[at + 1 :]) for at in cuts):
        step: str | int | None = key_of(value, head) if isinstance(value, dict) else None
        if isinstance(value, list) and head.isdecimal() and int(head) < len(value):
            step = int(head)
        if step is not None:
            steps = path_of(value[step], rest) if rest else []
            if steps is not None:
                return [step, *steps]
    return None


def value_at(value: Any, steps: Sequence[str | int]) -> Any:
    return reduce(getitem, steps, value)


def text_of(record: JsonRecord, path: Path, key: str = "text") -> str:
    """A record that is a string is its own text."""
    text = record.value
    if isinstance(text, dict):
        steps = path_of(text, key)
        text = steps and ("" if value_at(text, steps) is None else value_at(text, steps))
    if not isinstance(text, str):
        raise InputError(
            f'{path}, {record.place}: no string under "{key}". Write each record as {{"{key}": "..."}}, or name the '
            f"key with --column text=KEY."
        )
    return storable(text)


def storable(text: str) -> str:
    """JSON can spell half an emoji, which spaCy cannot store."""
    return text if text.isascii() else text.encode(errors="replace").decode()


def with_text(record: JsonRecord, key: str, text: str) -> str:
    written = record.written
    start = len(written) - len(written.lstrip())
    end = len(written.rstrip())
    for step in path_of(record.value, key) or ():
        members = list(_members(written[start:end]))
        if isinstance(step, str):
            members = [value for (_, _, name), value in zip(members[::2], members[1::2], strict=True) if name == step]
        first, last, _ = members[-1 if isinstance(step, str) else step]
        start, end = start + first, start + last
    return written[:start] + _dumped(text, written) + written[end:]


def with_fields(record: JsonRecord, fields: Mapping[str, Any]) -> str:
    """A record that is a string becomes an object."""
    own = record.written.strip()
    opening = own[:-1].rstrip() if isinstance(record.value, dict) else f'{{"text": {own}'
    return record.written.replace(own, f"{opening}, {_dumped(fields, own)[1:]}", 1)


def _dumped(value: Any, like: str) -> str:
    return json.dumps(value, ensure_ascii=like.isascii())
