"""One record of plain fields as an example: which key holds its text, and which its labels, spans or tags."""

from typing import Any

from spacy_oov.errors import InputError
from spacy_oov.files.columns import is_id_heading
from spacy_oov.files.json_records import key_of, path_of, storable, value_at
from spacy_oov.files.texts import TEXT_COLUMN
from spacy_oov.training.reading.records import Choices, Labelled
from spacy_oov.training.reading.values import annotate, is_blank, set_words

Fields = dict[str, Any]
LABELS = ("label", "labels", "class", "category", "categories", "target", "intent", "sentiment", "topic", "cats")
TOKENS = ("tokens", "words")
TAGS = ("ner_tags", "ner", "tags", "labels", "label", "pos_tags", "upos", "xpos", "pos")
SPANS = ("spans", "entities", "ents")


def first_key(fields: Fields, names: tuple[str, ...]) -> str | None:
    return next(filter(None, (key_of(fields, name) for name in names)), None)


def text_key(fields: Fields, choices: Choices) -> str | None:
    key = key_of(fields, choices.text or "text")
    if key or choices.text:
        return key
    found = [key for key in fields if key.lower() in (*TEXT_COLUMN.aliases, "data") and isinstance(fields[key], str)]
    return found[0] if len(found) == 1 else None


def id_of(fields: Fields) -> tuple[str, str] | None:
    """The name and the value of what identifies the record to its owner."""
    keys = [key for key in fields if is_id_heading(key) and key.lower().endswith("id") and not is_blank(fields[key])]
    key = key_of(dict.fromkeys(keys), "id") or next(iter(keys), None)
    return None if key is None else (key, str(fields[key]))


def example_of(fields: Fields, row: int, choices: Choices, where: str) -> Labelled:
    fields = _with_nested(fields, choices)
    key = text_key(fields, choices)
    example = Labelled("", row, key=id_of(fields))
    words = fields.get((key if choices.text else first_key(fields, TOKENS) or key) or "")
    if isinstance(words, list) and not any(isinstance(word, dict) for word in words):
        tags = key_of(fields, choices.label) if choices.label else first_key(fields, TAGS)
        if tags:
            set_words(example, words, fields[tags], where)
            return example
        example.text = storable(" ".join(map(str, words)))
    if key and isinstance(fields[key], str):
        example.text = storable(fields[key])
    elif not example.text and not (key and is_blank(fields[key])):
        raise InputError(
            f'{where}: no string under "{choices.text or "text"}". Name the key of the text with --column text=KEY. '
            f"Dots lead to a nested one, as in text=data.body."
        )
    for name in label_keys(fields, choices, key, where):
        annotate(example, fields[name], where)
        if name.lower() in SPANS and example.marks is None and not is_blank(fields[name]):
            example.marks = []
            example.labels = example.labels or None
    return example


def label_keys(fields: Fields, choices: Choices, text: str | None, where: str) -> list[str]:
    if choices.label:
        names = [choices.label] if key_of(fields, choices.label) else choices.label.split(",")
        return list(filter(None, (key_of(fields, name.strip()) for name in names)))
    keys = ["accept"] if "accept" in fields else [key for key in fields if key.lower() in LABELS and key != text]
    keys = [key for key in keys if key.lower() == "label"] or keys
    if len(keys) > 1:
        flags = " or ".join(f"--column label={key}" for key in keys)
        raise InputError(f"{where}: several keys may hold the label. Pass {flags}.")
    spans = [
        key for key in fields if key.lower() in SPANS and isinstance(fields[key], dict | list) and fields[key] != {}
    ]
    return [*keys, *spans]


def _with_nested(fields: Fields, choices: Choices) -> Fields:
    """A nested field that the user named, under that name."""
    paths = {name: path_of(fields, name) for name in choices.columns.values() if "." in name}
    return fields | {name: value_at(fields, steps) for name, steps in paths.items() if steps} if paths else fields
