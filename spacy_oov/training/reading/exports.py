"""Labelled records in JSON: people's own, and those of Prodigy, doccano, Label Studio, Rasa, spaCy and Hugging Face."""

from pathlib import Path
from typing import Any

from spacy_oov.errors import InputError
from spacy_oov.files.json_records import JsonRecord, json_records, key_of, storable
from spacy_oov.files.texts import TEXT_COLUMN
from spacy_oov.training.reading.records import Choices, Labelled, Skipped
from spacy_oov.training.reading.tables import LABELS, TAGS, TOKENS, flag_labels, is_flag
from spacy_oov.training.reading.values import annotate, is_blank, set_words

_SPANS = ("spans", "entities", "ents")
_PRODIGY, _LABEL_STUDIO = ("answer", "_input_hash"), ("annotation_id", "annotator")


def read_exports(path: Path, choices: Choices, skipped: Skipped) -> list[Labelled]:
    records = list(json_records(path))
    if len(records) == 1:
        records = _unwrapped(records[0], path, choices)
    examples, judged = [], list[Labelled]()
    for record in records:
        where = f"{path}, {record.place}"
        fields = _fields(record.value, where)
        example = _example(fields, record.number, choices, where)
        answer = fields.get("answer") if fields.get("answer") in ("accept", "reject", "ignore") else None
        is_yes_or_no = answer and isinstance(fields.get("label"), str) and not {"accept", "spans"} & fields.keys()
        if is_yes_or_no and answer != "ignore":
            example.denied = frozenset(example.labels or () if answer == "reject" else ())
            example.labels = [str(label) for label in example.labels or () if answer == "accept"]
            judged.append(example)
        elif answer in ("reject", "ignore"):
            skipped["rejected or ignored by the annotator"] += 1
        else:
            examples.append(example)
    if records and not judged and all(e.labels is None and e.marks is None and e.tags is None for e in examples):
        _ask_for_the_label(path, records[0], choices)
    return examples + _merged(judged, skipped)


def _ask_for_the_label(path: Path, record: JsonRecord, choices: Choices) -> None:
    fields = _fields(record.value, str(path))
    flags = [key for key, value in fields.items() if is_flag(value) and not is_blank(value) and key.lower() != "id"]
    suggestion = ",".join(flags) if len(flags) > 1 and not choices.label else "KEY"
    raise InputError(
        f"{path}, {record.place}: no label, here or further on. Its keys are {', '.join(list(fields)[:20])}. Name the "
        f"one to learn with --column label={suggestion}."
    )


def _unwrapped(record: JsonRecord, path: Path, choices: Choices) -> list[JsonRecord]:
    """The records of a file that is one object with a list of them in it."""
    value = record.value
    while isinstance(value, dict) and len(value) == 1 and isinstance(inner := next(iter(value.values())), dict):
        value = inner
    if isinstance(value, dict) and (rows := _rows_of_columns(value, choices)):
        return _numbered(rows)
    is_record = not isinstance(value, dict) or isinstance(value.get("data"), dict)
    if is_record or _text_key(value, choices) or _first(value, TOKENS):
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
    text_key = _text_key(rows[0], choices) if rows else None
    return rows if text_key and any(" " in str(row[text_key]) for row in rows) else []


def _is_nested(item: Any) -> bool:
    return isinstance(item, dict | list)


def _fields(value: Any, where: str) -> dict[str, Any]:
    """A record as one flat object."""
    if isinstance(value, list) and len(value) == 2 and isinstance(value[0], str):
        text, annotation = value
        if isinstance(annotation, dict | list):
            return {"text": text, **(annotation if isinstance(annotation, dict) else {"label": annotation})}
    if not isinstance(value, dict):
        raise InputError(f'{where}: this is no record. Write each as {{"text": "...", "label": "..."}}.')
    if isinstance(value.get("data"), dict):
        return _label_studio(value)
    is_prodigy = any(key in value for key in _PRODIGY) and isinstance(value.get("tokens"), list)
    if (is_prodigy or any(map(value.get, _LABEL_STUDIO))) and not _first(value, (*LABELS, *_SPANS)):
        return {"spans": [], **value}  # they leave the key out where nothing was marked
    if _are_spans(value.get("annotations")) and not _first(value, (*LABELS, *_SPANS)):
        return {"spans": value["annotations"], **value}  # doccano's earlier exports
    return value


def _are_spans(items: Any) -> bool:
    return isinstance(items, list) and all(isinstance(item, dict) and "start_offset" in item for item in items)


def _label_studio(task: dict[str, Any]) -> dict[str, Any]:
    """Of a task's annotations, the one marked as the truth counts, or else the last."""
    given = task.get("annotations") or task.get("completions")
    done = [item for item in (given if isinstance(given, list) else ()) if isinstance(item, dict)]
    done = [item for item in done if not item.get("was_cancelled") and isinstance(item.get("result"), list)]
    # The task's own fields may hold an earlier label, which the annotation replaces.
    fields = {key: value for key, value in task["data"].items() if not done or key.lower() not in LABELS}
    if len(strings := [value for value in fields.values() if isinstance(value, str)]) == 1:
        fields.setdefault("text", strings[0])
    if done:
        results = next((item for item in done if item.get("ground_truth")), done[-1])["result"]
        values = [item["value"] for item in results if isinstance(item, dict) and isinstance(item.get("value"), dict)]
        fields["spans"] = [value for value in values if "labels" in value]
        if chosen := [value["choices"] for value in values if isinstance(value.get("choices"), list)]:
            fields["label"] = [label for labels in chosen for label in labels]
    return fields


def _first(fields: dict[str, Any], names: tuple[str, ...]) -> str | None:
    return next(filter(None, (key_of(fields, name) for name in names)), None)


def _text_key(fields: dict[str, Any], choices: Choices) -> str | None:
    if (key := key_of(fields, choices.text or "text")) or choices.text:
        return key
    found = [key for key in fields if key.lower() in (*TEXT_COLUMN.aliases, "data") and isinstance(fields[key], str)]
    return found[0] if len(found) == 1 else None


def _example(fields: dict[str, Any], row: int, choices: Choices, where: str) -> Labelled:
    text_key, example = _text_key(fields, choices), Labelled("", row)
    words = fields.get((text_key if choices.text else _first(fields, TOKENS) or text_key) or "")
    if isinstance(words, list) and not any(isinstance(word, dict) for word in words):
        if tags := key_of(fields, choices.label) if choices.label else _first(fields, TAGS):
            set_words(example, words, fields[tags], where)
            return example
        example.text = storable(" ".join(map(str, words)))
    if text_key and isinstance(text := fields[text_key], str):
        example.text = storable(text)
    elif not example.text and not (text_key and is_blank(fields[text_key])):
        raise InputError(
            f'{where}: no string under "{choices.text or "text"}". Name the key of the text with --column text=KEY.'
        )
    keys = _label_keys(fields, choices, text_key, where)
    if len(keys) > 1 and "," in choices.label and all(is_flag(fields[key]) for key in keys):
        example.labels, example.denied = flag_labels({key: fields[key] for key in keys}, blank_is_no=False)
    else:
        for key in keys:
            annotate(example, fields[key], where)
            if key.lower() in _SPANS and example.marks is None:
                example.marks, example.labels = [], example.labels or None
    return example


def _label_keys(fields: dict[str, Any], choices: Choices, text_key: str | None, where: str) -> list[str]:
    if choices.label:
        names = [choices.label] if key_of(fields, choices.label) else choices.label.split(",")
        return list(filter(None, (key_of(fields, name.strip()) for name in names)))
    keys = ["accept"] if "accept" in fields else [key for key in fields if key.lower() in LABELS and key != text_key]
    keys = [key for key in keys if key.lower() == "label"] or keys
    if len(keys) > 1:
        flags = " or ".join(f"--column label={key}" for key in keys)
        raise InputError(f"{where}: several keys may hold the label. Pass {flags}.")
    spans = [key for key in fields if key.lower() in _SPANS and _is_nested(fields[key]) and fields[key] != {}]
    return spans if spans and "answer" in fields and "accept" not in fields else [*keys, *spans]


def _merged(judged: list[Labelled], skipped: Skipped) -> list[Labelled]:
    """Prodigy's answers to "does this label fit?", with one example for each text.

    If every label was rejected somewhere, a label that was not asked about is unknown. Otherwise those rejections are
    too few to learn from, and a text has just the labels that were accepted.
    """
    by_text: dict[str, Labelled] = {}
    for example in judged:
        first = by_text.setdefault(example.text, example)
        accepted = [label for label in first.labels or () if label not in (example.denied or ())]
        first.labels = list(dict.fromkeys([*accepted, *(example.labels or ())]))
        first.denied = frozenset({*(first.denied or ()), *(example.denied or ())} - {*first.labels})
    examples = list(by_text.values())
    if {label for e in examples for label in e.labels or ()} <= {label for e in examples for label in e.denied or ()}:
        return examples
    skipped["with only a rejected label"] += sum(not example.labels for example in examples)
    return [Labelled(example.text, example.row, example.labels) for example in examples if example.labels]
