"""Argilla's records. Only what people answered counts, and never a model's suggestion."""

import json
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from spacy_oov.files.json_records import key_of, path_of, value_at
from spacy_oov.training.reading.fields import Fields, text_key
from spacy_oov.training.reading.records import Choices
from spacy_oov.training.reading.tools.questions import which_one

_FLAT = ".responses"  # after a question's name, in a flattened record


def is_argilla(record: Any) -> bool:
    if not isinstance(record, dict):
        return False
    is_nested = isinstance(record.get("fields"), dict) and "responses" in record
    return is_nested or any(key.endswith(_FLAT) for key in record)


def from_argilla(records: Sequence[Fields], choices: Choices, path: Path) -> tuple[list[Fields], Choices]:
    """Flat records, and the choices to read those by. Of several answers the commonest counts, and a tie none."""
    answers = [_answers(record) for record in records]
    questions = dict.fromkeys(name for own in answers for name in own)
    question = key_of(questions, choices.label) if choices.label else next(iter(questions), "")
    if question is None:
        return [{**record.get("fields", {}), **record} for record in records], choices
    if len(questions) > 1 and not choices.label:
        raise which_one(path, "its annotators answered several questions.", questions)
    plain = []
    for record, own in zip(records, answers, strict=True):
        votes = Counter(json.dumps(value, sort_keys=True) for value in own.get(question, ())).most_common(2)
        if len(votes) > 1 and votes[0][1] == votes[1][1]:
            votes = []
        label = json.loads(votes[0][0]) if votes else None
        plain.append({"text": _text(record, choices), "id": record.get("id"), "label": label})
    return plain, choices.for_plain_records()


def _text(record: Fields, choices: Choices) -> Any:
    fields = record.get("fields", record)
    steps = path_of(record, choices.text) if choices.text else None
    if steps:
        return value_at(record, steps)
    only = next(iter(fields)) if len(fields) == 1 and not choices.text else None
    return fields.get(text_key(fields, choices) or only, {})


def _answers(record: Fields) -> dict[str, list[Any]]:
    """By question: the values that were submitted."""
    answers = {}
    for key, values in record.items():
        if key.endswith(_FLAT):
            statuses = record.get(f"{key}.status") or ["submitted"] * len(values or ())
            pairs = zip(values or (), statuses, strict=False)
            answers[key.removesuffix(_FLAT)] = [value for value, status in pairs if status == "submitted"]
    responses = record.get("responses")
    for name, given in responses.items() if isinstance(responses, dict) else ():
        submitted = (item for item in given or () if isinstance(item, dict))
        answers[name] = [item.get("value") for item in submitted if item.get("status") in (None, "submitted")]
    return answers
