"""Prodigy's exports. Each record is one question with its answer, and a text may have been asked about often."""

from collections.abc import Sequence
from dataclasses import replace

from spacy_oov.files.json_records import JsonRecord
from spacy_oov.training.reading.fields import Fields, example_of
from spacy_oov.training.reading.records import Choices, Labelled, Skipped

_ANSWERS = ("accept", "reject", "ignore")


def is_prodigy(record: object) -> bool:
    return isinstance(record, dict) and (record.get("answer") in _ANSWERS or "_input_hash" in record)


def read_prodigy(records: Sequence[JsonRecord], choices: Choices, where: str, skipped: Skipped) -> list[Labelled]:
    examples = []
    of_labels = []
    of_spans = []
    asks_of_spans = _asks_of_spans([record.value for record in records])
    for record in records:
        fields = record.value
        answer = fields.get("answer", "accept")
        is_of_label = _asks_of_label(fields) and not choices.label
        if answer == "ignore" or (answer == "reject" and not is_of_label):
            skipped["rejected or ignored by the annotator"] += 1
            continue
        example = example_of(_answered(fields, choices), record.number, choices, f"{where}, {record.place}")
        if is_of_label:
            example.denied = frozenset(example.labels or () if answer == "reject" else ())
            example.labels = [str(label) for label in example.labels or () if answer == "accept"]
            of_labels.append(example)
        elif fields.get("_view_id") == "ner" or fields.get("_is_binary") or asks_of_spans:
            of_spans.append(example)
        else:
            examples.append(example)
    return examples + _merged_labels(of_labels, skipped) + _merged_spans(of_spans, choices)


def _asks_of_label(fields: Fields) -> bool:
    """Does this label fit? Any spans only show why it was suggested."""
    if "answer" not in fields or not isinstance(fields.get("label"), str) or "accept" in fields:
        return False
    has_labels = any(isinstance(span, dict) and "label" in span for span in fields.get("spans") or ())
    return fields.get("_view_id") == "classification" or not has_labels


def _asks_of_spans(records: Sequence[Fields]) -> bool:
    """Without a view's name: each shows one span, and texts come again with other ones."""
    if any("_view_id" in record or len(record.get("spans") or ()) != 1 for record in records):
        return False
    texts = {str(record.get("text")) for record in records}
    return len({(str(record.get("text")), str(record["spans"])) for record in records}) > len(texts)


def _answered(fields: Fields, choices: Choices) -> Fields:
    """With only what the annotator was asked about."""
    if choices.label:
        return fields
    if "accept" in fields:
        return {key: value for key, value in fields.items() if key != "label"}
    if _asks_of_label(fields):
        return {key: value for key, value in fields.items() if key != "spans"}
    if "spans" in fields or isinstance(fields.get("tokens"), list):  # it leaves the key out where nothing was marked
        return {"spans": [], **{key: value for key, value in fields.items() if key != "label"}}
    return fields


def _merged_spans(judged: list[Labelled], choices: Choices) -> list[Labelled]:
    """One example for each text, with the accepted spans. Nobody was asked about the rest of it."""
    by_text: dict[str, Labelled] = {}
    for example in judged:
        first = by_text.setdefault(example.text, example)
        first.marks = list(dict.fromkeys([*(first.marks or ()), *(example.marks or ())]))
        first.unknown = () if choices.blanks == "no" else [(0, len(first.text))]
    return list(by_text.values())


def _merged_labels(judged: list[Labelled], skipped: Skipped) -> list[Labelled]:
    """The answers to "does this label fit?", with one example for each text.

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
    return [replace(example, denied=None) for example in examples if example.labels]
