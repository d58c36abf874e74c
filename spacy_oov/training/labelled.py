"""Texts with labels: a table, JSON Lines, or a folder for each class."""

from collections.abc import Iterator
from pathlib import Path

from spacy_oov.errors import InputError
from spacy_oov.files.columns import Column, Named, read_rows
from spacy_oov.files.disk import read_lines, suffix_of
from spacy_oov.files.texts import JSON_LINES, TEXT_COLUMN, corpus_files, json_record, text_field

Labelled = tuple[str, list[str]]  # a text and its labels

_LABELS = ["label", "labels", "class", "category", "categories", "target", "intent", "sentiment", "topic", "cats"]
_COLUMNS = {"text": TEXT_COLUMN, "label": Column(_LABELS, is_required=True)}


def read_labelled(path: Path, columns: Named | None = None) -> list[Labelled]:
    """Labels that differ only in letter case are one, spelt as at first."""
    read = _folders if path.is_dir() else _json_lines if suffix_of(path) in JSON_LINES else _table
    spellings: dict[str, str] = {}
    return [
        (text, list(dict.fromkeys(spellings.setdefault(label.casefold(), label) for label in labels)))
        for text, labels in read(path, columns or {})
        if text.strip()
    ]


def _table(path: Path, columns: Named) -> Iterator[Labelled]:
    """A semicolon or a bar parts several labels, if one of the parts also stands in another cell's list or alone."""
    rows = [(row["text"], row["label"]) for _, row in read_rows(path, _COLUMNS, columns)]
    parts = {cell: [part.strip() for part in cell.replace("|", ";").split(";") if part.strip()] for _, cell in rows}
    is_listed = any(len(found) > 1 and any(part in parts for part in found) for found in parts.values())
    return ((text, parts[cell] if is_listed else [cell]) for text, cell in rows)


def _json_lines(path: Path, columns: Named) -> Iterator[Labelled]:
    for number, line in read_lines(path):
        if not line.strip():
            continue
        record = json_record(line, path, number)
        keys = [columns["label"].lower()] if columns.get("label") else [key for key in _LABELS if key in record]
        keys = ["label"] if "label" in keys else keys
        value = record.get(keys[0]) if len(keys) == 1 else None
        if isinstance(value, dict) and all(isinstance(score, int | float) for score in value.values()):
            value = [label for label, score in value.items() if score > 0.5]
        labels = value if isinstance(value, list) else [value]
        if not all(isinstance(label, str | int) and str(label).strip() for label in labels):
            raise InputError(
                f'{path}, line {number}: no label. Write each line as {{"text": "...", "label": "..."}}, or name the '
                f"key with --column label=KEY."
            )
        yield text_field(record, path, number, columns.get("text") or "text"), [str(label).strip() for label in labels]


def _folders(path: Path, columns: Named) -> Iterator[Labelled]:
    files = [file for file in corpus_files(path) if file.parent != path]
    if splits := {file.relative_to(path).parts[0] for file in files} & {"train", "training"}:
        raise InputError(f"{path} has a folder called {min(splits)}. Give that as DATA, and the other as --dev.")
    for file in files:
        yield "".join(line for _, line in read_lines(file)), [file.relative_to(path).parts[0]]
