"""Labelled records, as JSON and Parquet hold them. A tool's go to its reader; any others must have a plain shape."""

from pathlib import Path
from typing import Any

from spacy_oov.errors import InputError, NotLabelledError
from spacy_oov.files.json_records import JsonRecord, key_of
from spacy_oov.training.reading.fields import LABELS, SPANS, TOKENS, Fields, example_of, first_key, text_key
from spacy_oov.training.reading.flags import is_flag, set_flags
from spacy_oov.training.reading.offsets import settle_offsets
from spacy_oov.training.reading.records import Choices, Labelled, Skipped
from spacy_oov.training.reading.tools import argilla, label_studio, prodigy
from spacy_oov.training.reading.values import is_blank


def read_exports(path: Path, records: list[JsonRecord], choices: Choices, skipped: Skipped) -> list[Labelled]:
    if len(records) == 1:
        records = _unwrapped(records[0], path, choices)
    records = [record._replace(value=_fields(record.value, f"{path}, {record.place}")) for record in records]
    values = [record.value for record in records]
    if any(map(prodigy.is_prodigy, values)):
        examples = prodigy.read_prodigy(records, choices, str(path), skipped)
    else:
        plain, own_choices = _as_plain(values, choices, path) if values else ([], choices)
        examples = _examples(path, records, plain, own_choices)
    if records and all(e.labels is None and e.marks is None and e.tags is None for e in examples) and not skipped:
        _ask_for_the_label(path, records[0], choices)
    is_doccano = any("Comments" in value for value in values)
    settle_offsets(examples, choices, path, "utf16" if is_doccano else "characters")
    return examples


def _as_plain(values: list[Fields], choices: Choices, path: Path) -> tuple[list[Fields], Choices]:
    if any(map(label_studio.is_full, values)):
        return label_studio.from_full(values, choices, path)
    if any(label_studio.is_flat(value) or label_studio.has_annotated_spans(value) for value in values):
        return label_studio.from_flat(values, choices, path)
    if any(map(argilla.is_argilla, values)):
        return argilla.from_argilla(values, choices, path)
    return values, choices


def _examples(path: Path, records: list[JsonRecord], plain: list[Fields], choices: Choices) -> list[Labelled]:
    names = [name.strip() for name in choices.label.split(",")]
    flags = [{key: fields[key] for name in names for key in [key_of(fields, name)] if key} for fields in plain]
    are_flags = len(names) > 1 and any(flags) and all(is_flag(flag) for own in flags for flag in own.values())
    examples = [
        example_of(fields, record.number, choices, f"{path}, {record.place}")
        for record, fields in zip(records, plain, strict=True)
    ]
    if are_flags:
        for example in examples:
            example.labels = None
        set_flags(list(zip(examples, flags, strict=True)), choices, path)
    return examples


def _ask_for_the_label(path: Path, record: JsonRecord, choices: Choices) -> None:
    fields = record.value
    flags = [key for key, value in fields.items() if is_flag(value) and not is_blank(value) and key.lower() != "id"]
    suggestion = ",".join(flags) if len(flags) > 1 and not choices.label else "KEY"
    raise NotLabelledError(
        f"{path}, {record.place}: no label, here or further on. Its keys are {', '.join(list(fields)[:20])}. Name the "
        f"one to learn with --column label={suggestion}."
    )


def _unwrapped(record: JsonRecord, path: Path, choices: Choices) -> list[JsonRecord]:
    """The records of a file that is one object with a list of them in it."""
    value = record.value
    while isinstance(value, dict) and len(value) == 1 and isinstance(inner := next(iter(value.values())), dict):
        value = inner
    if isinstance(value, dict):
        rows = _rows_of_columns(value, choices)
        if rows:
            return _numbered(rows)
    is_record = not isinstance(value, dict) or isinstance(value.get("data"), dict) or argilla.is_argilla(value)
    if is_record or text_key(value, choices) or first_key(value, TOKENS):
        return [record]
    lists = {key: items for key, items in value.items() if isinstance(items, list) and any(map(_is_nested, items))}
    lists = {"common_examples": lists["common_examples"]} if "common_examples" in lists else lists
    if len(lists) > 1:
        raise InputError(f"{path} has several lists of records: {', '.join(lists)}. Save each in a file of its own.")
    return _numbered(next(iter(lists.values()), [record.value]))


def _numbered(items: list[Any]) -> list[JsonRecord]:
    return [JsonRecord(f"item {number}", number, "", item) for number, item in enumerate(items, 1) if item is not None]


def _rows_of_columns(table: dict[str, Any], choices: Choices) -> list[dict[str, Any]]:
    """Of an object that has a list or an index for each column, as pandas writes by default. Empty for any other."""
    if not all(map(_is_nested, table.values())):
        return []
    columns = {key: cells if isinstance(cells, dict) else dict(enumerate(cells)) for key, cells in table.items()}
    index = next(iter(columns.values()), {}).keys()
    if any(cells.keys() != index for cells in columns.values()):
        return []
    rows = [{key: cells[place] for key, cells in columns.items()} for place in index]
    key = text_key(rows[0], choices) if rows else None
    return rows if key and any(" " in str(row[key]) for row in rows) else []


def _is_nested(item: Any) -> bool:
    return isinstance(item, dict | list)


def _fields(value: Any, where: str) -> Fields:
    """A record as an object. spaCy's is a pair of a text and its annotation."""
    if isinstance(value, list) and len(value) == 2 and isinstance(value[0], str):
        text, annotation = value
        if isinstance(annotation, dict | list):
            return {"text": text, **(annotation if isinstance(annotation, dict) else {"label": annotation})}
    if not isinstance(value, dict):
        raise InputError(f'{where}: this is no record. Write each as {{"text": "...", "label": "..."}}.')
    if _are_spans(value.get("annotations")) and "data" not in value and not first_key(value, (*LABELS, *SPANS)):
        return {"spans": value["annotations"], **value}  # doccano's earlier exports
    return value


def _are_spans(items: Any) -> bool:
    return isinstance(items, list) and all(isinstance(item, dict) and "start_offset" in item for item in items)
