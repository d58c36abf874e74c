"""Label Studio's exports: JSON, which has the tasks and their annotations; and JSON-MIN and CSV, which are flat."""

from collections import Counter
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

from spacy_oov.files.columns import is_id_heading
from spacy_oov.files.json_records import key_of, path_of
from spacy_oov.training.reading.fields import Fields, text_key
from spacy_oov.training.reading.records import Choices
from spacy_oov.training.reading.tools.questions import which_one
from spacy_oov.training.reading.values import is_blank

_MARKS = {"annotation_id", "annotator"}
_BOOKKEEPING = {*_MARKS, "id", "created_at", "updated_at", "lead_time", "agreement"}
_LONGEST_LABEL = 60  # characters


def is_full(record: Any) -> bool:
    has_answers = isinstance(record, dict) and not {"annotations", "completions"}.isdisjoint(record)
    return has_answers and isinstance(record.get("data"), dict)


def is_flat(keys: Collection[str]) -> bool:
    return "annotation_id" in keys or {"annotator", "lead_time"} <= set(keys)


def has_annotated_spans(record: Fields) -> bool:
    """An early release's flat record has no other mark."""
    return "annotator" in record and any(map(_is_spans, record.values()))


def from_full(tasks: Sequence[Fields], choices: Choices, path: Path) -> tuple[list[Fields], Choices]:
    """Each task as a flat record, and the choices to read those by. Of a task's annotations, the one marked as the
    truth counts, or else the last."""
    answers = [_answers(task) for task in tasks]
    kinds = {name: kind for own in answers for name, (kind, _) in (own or {}).items()}
    named = key_of(kinds, choices.label) if choices.label else None
    if choices.label and named is None:
        return [{**task, **task.get("data", {})} for task in tasks], choices
    asked = [named] if named else list(kinds)
    classes = [name for name in asked if kinds[name] == "label"]
    if len(classes) > 1:
        raise which_one(path, "its annotators answered several questions.", classes)
    records = []
    for task, own in zip(tasks, answers, strict=True):
        record = {"text": _text(task, choices), "id": task.get("id")}
        if own is not None:
            record["spans"] = []
            for kind, values in (own[name] for name in asked if name in own):
                record[kind] = [*record.get(kind, ()), *values]
        records.append(record)
    return records, choices.for_plain_records()


def _text(task: Fields, choices: Choices) -> Any:
    data = task.get("data", {})
    steps = path_of(task, choices.text) if "." in choices.text else None
    key = steps[-1] if steps else text_key(data, choices)
    strings = [value for value in data.values() if isinstance(value, str)]
    return data.get(key) if key else strings[0] if len(strings) == 1 and not choices.text else {}


def _answers(task: Fields) -> dict[str, tuple[str, list[Any]]] | None:
    """By question: "label" or "spans", and the values. None if nobody has done the task."""
    given = task.get("annotations") or task.get("completions")
    done = [item for item in (given if isinstance(given, list) else ()) if isinstance(item, dict)]
    done = [item for item in done if not item.get("was_cancelled") and isinstance(item.get("result"), list)]
    if not done:
        return None
    answers: dict[str, tuple[str, list[Any]]] = {}
    for item in next((item for item in done if item.get("ground_truth")), done[-1])["result"]:
        value = item.get("value") if isinstance(item, dict) else None
        if not isinstance(value, dict):
            continue
        if "labels" in value:
            answers.setdefault(item.get("from_name", "spans"), ("spans", []))[1].append(value)
        elif "start" not in value and ("choices" in value or "taxonomy" in value):  # else it is about one span
            labels = value.get("choices") or [branch[-1] for branch in value.get("taxonomy", ())]
            answers.setdefault(item.get("from_name", "label"), ("label", []))[1].extend(labels)
    return answers


def from_flat(records: Sequence[Fields], choices: Choices, path: Path) -> tuple[list[Fields], Choices]:
    """An imported column stands there just as an answer does, so the answer must be plain from what they hold."""
    text = next(filter(None, (text_key(record, choices) for record in records)), None)
    keys = list(dict.fromkeys(key for record in records for key in record))
    answer = key_of(dict.fromkeys(keys), choices.label) if choices.label else _answer_key(records, text, path)
    if answer is None:
        return list(records), choices
    has_spans = any(_is_spans(record.get(answer)) for record in records)
    plain = []
    for record in records:
        is_done = any(not is_blank(record.get(key)) for key in _MARKS)
        value = record.get(answer) if is_done else None
        if has_spans and is_done and is_blank(value):
            value = []  # it leaves the answer out where nothing was marked
        plain.append(
            {"text": record.get(text or "", {}), "id": record.get("id"), "spans" if has_spans else "label": value}
        )
    return plain, choices.for_plain_records()


def _answer_key(records: Sequence[Fields], text: str | None, path: Path) -> str | None:
    keys = dict.fromkeys(key for record in records for key in record if key != text and key not in _BOOKKEEPING)
    options = [key for key in keys if _may_be_answers(key, [record.get(key) for record in records])]
    # JSON-MIN has the task's own fields, then its id, then the answers, and then who gave them.
    orders = (list(record) for record in records if {"id", "annotator"} <= record.keys())
    between = {key for order in orders for key in order[order.index("id") + 1 : order.index("annotator")]}
    with_spans = [key for key in options if any(_is_spans(record.get(key)) for record in records)]
    options = [key for key in options if key in between] if text not in between and between else with_spans or options
    if len(options) > 1:
        raise which_one(path, "several columns may hold the annotators' answer, and the others were imported.", options)
    return next(iter(options), None)


def _is_spans(value: Any) -> bool:
    return isinstance(value, list) and any(
        "labels" in item if isinstance(item, dict) else isinstance(item, list) for item in value
    )


def _may_be_answers(key: str, values: list[Any]) -> bool:
    """Spans, or short values that recur and vary."""
    filled = [value for value in values if not is_blank(value)]
    if any(isinstance(value, list | dict) for value in filled):
        return True
    counts = Counter(map(str, filled))
    is_short = all(len(value) <= _LONGEST_LABEL for value in counts)
    return is_short and not is_id_heading(key) and (1 < len(counts) < len(filled) or 0 < len(filled) < 4)
