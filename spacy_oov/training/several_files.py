"""Several labelled files as one set. A mended `--review` file replaces the labels of the rows that it lists."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path

from spacy.language import Language

from spacy_oov.errors import InputError
from spacy_oov.files.columns import has_heading
from spacy_oov.files.disk import suffix_of
from spacy_oov.files.json_records import JSON_FILES, path_of
from spacy_oov.files.parquet import PARQUET
from spacy_oov.files.sheets import is_table, sheets_of, without_mark
from spacy_oov.files.texts import records_in
from spacy_oov.training.data import Dataset
from spacy_oov.training.reading.records import Choices, Labelled, Mark, Skipped

REVIEW = ("row", "text", "label", "predicted", "score")
OF_ENTITIES = ("words", "start", "end")  # a recogniser's review has these columns too
_SAMPLE = 200  # records


def read_files(paths: Sequence[Path], nlp: Language, choices: Choices) -> tuple[Dataset, list[Dataset]]:
    """The whole, and each file that adds examples. A column that the user named need not be in all of them."""
    reviews = [path for path in paths if _review_rows(path)] if len(paths) > 1 else []
    reviews = reviews[1:] if len(reviews) == len(paths) else reviews
    sources = [path for path in paths if path not in reviews]
    for path in sources:
        if set(OF_ENTITIES) <= next(iter(_review_rows(path)), {}).keys():
            raise InputError(f"{path} is a review, which lists only disagreements. Name the reviewed data before it.")
    parts: list[Dataset] = []
    for path in sources:
        own = suited(choices, path, others=sources)
        parts.append(Dataset.read(path, nlp, own, [label for part in parts for label in all_labels(part)]))
    if len(paths) == 1:
        return parts[0], parts
    if len({_kind(name) for part in parts for name in part.components[-1:]}) > 1:
        raise InputError(f"{' and '.join(map(str, sources))} are labelled for different tasks. Give data of one kind.")
    examples = [
        replace(example, row=f"{part.path.name} {example.row}" if len(parts) > 1 else example.row)
        for part in parts
        for example in part.examples
    ]
    known = [label for part in parts for label in all_labels(part)]
    for path in reviews:
        _mend(examples, path, nlp, known)
    return Dataset.of(sources[0], examples, nlp, Skipped()), parts


def all_labels(data: Dataset) -> list[str]:
    return [*data.labels, *(label for component in data.components for label in data.counts(component))]


def suited(choices: Choices, path: Path, others: Sequence[Path] | None = None) -> Choices:
    """Without the columns that `path` lacks. Given `others`, one of those must have them."""
    lacking = [name for name, heading in choices.columns.items() if not _has_column(path, heading)]
    elsewhere = [
        name for name in lacking if others is None or any(_has_column(o, choices.columns[name]) for o in others)
    ]
    return replace(choices, **dict.fromkeys(elsewhere, ""))


def _has_column(path: Path, heading: str) -> bool:
    """Where that cannot be told, the reader will say."""
    if heading.isdecimal() or not path.is_file():
        return True
    names = [heading, heading.partition(",")[0]]
    if suffix_of(path) in (*JSON_FILES, PARQUET):
        values = [record.value for record in islice(records_in(path), _SAMPLE)]
        is_plain = all(isinstance(value, dict) and "text" in value for value in values)
        return not is_plain or any(path_of(value, name) for value in values for name in names)
    return not is_table(path) or any(has_heading(path, name) for name in names)


def _kind(component: str) -> str:
    return {"textcat_multilabel": "textcat", "spancat": "ner"}.get(component, component)


def _review_rows(path: Path) -> list[dict[str, str]]:
    """Empty unless it is a review."""
    for sheet in sheets_of(path) if path.is_file() and is_table(path) else ():
        header = [cell.lower() for cell in sheet.head[0].cells] if sheet.head else []
        if set(REVIEW) <= set(header):
            filled = (record.cells for record in islice(sheet.records, 1, None) if any(record.cells))
            return [dict(zip(header, [*cells, *[""] * len(header)], strict=False)) for cells in filled]
    return []


def _mend(examples: list[Labelled], path: Path, nlp: Language, known: list[str]) -> None:
    """In place."""
    rows = _review_rows(path)
    if set(OF_ENTITIES) <= rows[0].keys():
        _mend_entities(examples, rows, path, known)
        return
    places = defaultdict(list)
    for i, example in enumerate(examples):
        places[_plain(example.text)].append(i)
    choices = Choices(text="text", label="label", separator=_separator(examples), repeats="votes", blanks="no")
    named_rows = [row["row"] for row in rows]
    for mended in Dataset.read(path, nlp, choices, known).examples:
        same = places.get(_plain(mended.text)) or places.get(_plain(without_mark(mended.text)))
        if not same:
            examples.append(mended)
            continue
        row = named_rows[int(mended.row) - 2] if int(mended.row) - 2 < len(rows) else ""
        for i in [i for i in same if _is_row(examples[i], row)] or same:
            examples[i] = _relabelled(examples[i], mended)


def _separator(examples: Sequence[Labelled]) -> str:
    """A review joins several labels by semicolons, or writes them as a list if one has a semicolon."""
    return "none" if any(";" in label for example in examples for label in example.labels or ()) else ";"


def _relabelled(old: Labelled, new: Labelled) -> Labelled:
    if new.labels is None:
        return replace(new, row=old.row, key=old.key)
    denied = None if old.denied is None else frozenset({*old.denied, *(old.labels or ())} - {*new.labels})
    doc = old.doc and old.doc.copy()
    if doc is not None:
        doc.cats = {}
    return replace(old, labels=new.labels, denied=denied, doc=doc)


def _mend_entities(examples: list[Labelled], rows: list[dict[str, str]], path: Path, known: list[str]) -> None:
    spelt = {label.casefold(): label for label in known}
    by_row = defaultdict(list)
    for i, example in enumerate(examples):
        by_row[str(example.row)].append(i)
    changes: dict[int, list[Mark]] = defaultdict(list)
    for number, row in enumerate(rows, 2):
        found = next(_located(row, examples, [*by_row.get(row["row"], ())] or range(len(examples))), None)
        found = found or next(_located(row, examples, range(len(examples))), None)
        if found is None:
            raise InputError(
                f"{path}, row {number}: its text and words are not in the other files. Change only the column "
                f"'label' of a review, and name the data that it was made from."
            )
        i, start, end = found
        changes[i].append(Mark(start, end, spelt.get(row["label"].casefold(), row["label"])))
    for i, wanted in changes.items():
        old = examples[i].marks or []
        added = [mark for mark in wanted if mark.label and mark not in old]
        cleared = {mark[:2] for mark in wanted if not mark.label}
        kept = [a for a in old if a[:2] not in cleared and not any(a.start < b.end and b.start < a.end for b in added)]
        examples[i] = replace(
            examples[i], marks=sorted({*kept, *added}), doc=None if added or kept != old else examples[i].doc
        )


def _located(row: dict[str, str], examples: list[Labelled], chosen: Sequence[int]) -> Iterator[tuple[int, int, int]]:
    """Each example that has the row's sentence, and where the row's words are in it."""
    sentence = without_mark(row["text"])
    with suppress(ValueError):
        start, end = (int(row[name]) - len(row["text"]) + len(sentence) for name in ("start", "end"))
        for i in chosen if sentence[start:end].strip() else ():
            at = examples[i].text.find(sentence)
            if at >= 0:
                yield i, at + start, at + end


def _is_row(example: Labelled, row: str) -> bool:
    return row in (str(example.row), str(example.row).rpartition(" ")[2])


def _plain(text: str) -> str:
    return " ".join(text.split())
