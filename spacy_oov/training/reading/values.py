"""What a cell or a JSON field says of its text: labels, spans, or a tag for each word."""

import ast
import json
import re
from collections.abc import Sequence
from typing import Any

from spacy_oov.errors import InputError
from spacy_oov.files.json_records import storable
from spacy_oov.training.reading.records import SPANS_KEY, Labelled, Mark
from spacy_oov.training.reading.tags import tagged

_OFFSETS = (("start", "end"), ("start_offset", "end_offset"), ("startOffset", "endOffset"), ("begin", "end"))
_SPAN_LABELS = ("label", "labels", "entity_group", "entity_type", "type", "tag", "entity")
_RECORD_TYPES = ("entity", "span", "labels", "annotation")  # a "type" that says what the record is, and no label
_MISSING = {"", "nan", "NaN", "NULL", "null", "#N/A", "<NA>"}  # as pandas, databases and spreadsheets write it
_FLAGS = re.compile(r"[01](\.0)?( [01](\.0)?)+")
_LONGEST_LITERAL = 1_000_000  # characters


class Cell(str):
    """A label as it was typed, which may turn out to be several."""

    __slots__ = ()


def from_cell(cell: str) -> Any:
    """A list or an object that is written in it, as JSON or Python has them; or else the cell.

    >>> from_cell("['a', 'b']"), from_cell('{"choices": ["a"]}'), from_cell("[1 0]"), from_cell("[urgent]")
    (['a', 'b'], {'choices': ['a']}, [1, 0], '[urgent]')
    """
    if _FLAGS.fullmatch(cell):
        return cell.split()
    if cell[:1] + cell[-1:] not in ("[]", "{}", "()") or len(cell) > _LONGEST_LITERAL:
        return cell
    # numpy prints a list without commas, and Python would join the strings of ['a' 'b'].
    spaced = " ".join(cell.split())
    with_commas = spaced.replace("' '", "', '") if "'" in cell or "," in cell else spaced.replace(" ", ",")
    for parse, text in ((json.loads, cell), (ast.literal_eval, with_commas.replace("[,", "["))):
        try:
            value = parse(text)
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            continue
        return list(value) if isinstance(value, tuple | set) else value if isinstance(value, list | dict) else cell
    return [label.strip() for label in cell[1:-1].split(",")] if "," in cell else cell


def is_blank(value: Any) -> bool:
    return value is None or str(value).strip() in _MISSING


def annotate(example: Labelled, value: Any, where: str) -> None:
    """Add what `value` says. An empty list says only that there is nothing, and `labels` stands for that."""
    if is_blank(value):
        return
    if isinstance(value, dict):
        _annotate_by_keys(example, value, where)
    elif not isinstance(value, list | tuple):
        example.labels = [*(example.labels or ()), Cell(storable(str(value)))]
    elif value and all(isinstance(item, list | tuple) and len(item) == 2 for item in value):
        words, tags = zip(*value, strict=True)
        if not all(isinstance(item, str) for item in (*words, *tags)):
            raise _unreadable(value, where)
        set_words(example, words, tags, where)
    elif value and all(isinstance(item, list | tuple | dict) for item in value):
        found = [_mark(item, where) for item in value if _is_accepted(item)]
        example.marks = [*(example.marks or ()), *(mark for mark, _ in found)]
        example.quotes = (example.quotes or {}) | {mark: quoted for mark, quoted in found if quoted is not None}
    elif all(isinstance(item, str | int | float) for item in value):
        example.labels = [*(example.labels or ()), *(storable(str(item)) for item in value if not is_blank(item))]
    else:
        raise _unreadable(value, where)


def set_words(example: Labelled, words: Sequence[Any], tags: Any, where: str) -> None:
    if not isinstance(tags, list | tuple) or len(tags) != len(words) or not all(isinstance(w, str) for w in words):
        raise InputError(f"{where}: the tokens and their tags are not two lists of one length. Mend or remove it.")
    if not all(isinstance(tag, str) and tag and not tag.lstrip("-").isdecimal() for tag in tags):
        raise InputError(
            f"{where}: the tags are numbers or blank, and the file does not say what they stand for. Write them out, "
            f"as in O, B-PERSON and I-PERSON."
        )
    pairs = [(storable(word), storable(tag)) for word, tag in zip(words, tags, strict=True) if word.strip()]
    found = tagged([word for word, _ in pairs], [tag for _, tag in pairs], example.row)
    example.text = found.text
    example.words = found.words
    example.tags = found.tags


def _annotate_by_keys(example: Labelled, value: dict[Any, Any], where: str) -> None:
    """Label Studio's choices, spaCy's annotations, or a score for each label."""
    if all(isinstance(score, int | float | None) for score in value.values()):
        scores = {storable(str(label)): score for label, score in value.items()}
        example.labels = [label for label, score in scores.items() if score is not None and score > 0.5]
        example.denied = frozenset(label for label, score in scores.items() if score is not None and score <= 0.5)
    elif known := [key for key in ("choices", "cats", "entities", SPANS_KEY) if key in value]:
        for key in known:
            annotate(example, value[key], where)
    else:
        raise _unreadable(value, where)


def _is_accepted(span: Any) -> bool:
    return not isinstance(span, dict) or span.get("answer", "accept") == "accept"


def _mark(span: Any, where: str) -> tuple[Mark, str | None]:
    """With its offsets as they are given, and the words that it quotes."""
    quoted = None
    if isinstance(span, dict):
        start, end = next(((span[a], span[b]) for a, b in _OFFSETS if a in span and b in span), (None, None))
        keys = [key for key in _SPAN_LABELS if key in span and not (key == "type" and span[key] in _RECORD_TYPES)]
        label = span[keys[0]] if keys else None
        quoted = span["text"] if isinstance(span.get("text"), str) else None
    else:
        start, end, label = [*span, None, None, None][:3]
    label = label[0] if isinstance(label, list) and len(label) == 1 else label
    if type(start) is not int or type(end) is not int or not isinstance(label, str | int) or is_blank(label):
        raise _unreadable(span, where)
    return Mark(start, end, storable(str(label))), None if quoted is None else storable(quoted)


def _unreadable(value: Any, where: str) -> InputError:
    return InputError(
        f"{where}: cannot read {value!r:.80} as labels or spans. Write a label, a list of labels, or a list of "
        f"[start, end, label]. To read another field, name it with --column label=NAME."
    )
