"""Tell a file's or a folder's format, and read its examples."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from spacy.language import Language

from spacy_oov.errors import InputError
from spacy_oov.files.disk import read_lines, suffix_of
from spacy_oov.files.json_records import JSON_FILES
from spacy_oov.files.sheets import WORKBOOKS
from spacy_oov.files.texts import corpus_files, stored_docs
from spacy_oov.training.reading import labels, listings
from spacy_oov.training.reading.conllu import is_conllu, read_conllu
from spacy_oov.training.reading.exports import read_exports
from spacy_oov.training.reading.records import NO_TEXT, NOT_LABELLED, SPANS_KEY, Choices, Labelled, Mark, Skipped
from spacy_oov.training.reading.tables import read_table
from spacy_oov.training.reading.tags import with_entities, with_tags
from spacy_oov.training.reading.tokens import TOKEN_FILES, holds_tokens, read_tokens, token_rows

BY_FOLDER = "folder"  # `--column label=folder` says that a folder's name is the class, whatever it is
YAML_FILES = (".yml", ".yaml")
_SPLIT = re.compile(r"(?<![a-z])(train|test|dev|val|eval)(?:ing|el|id|idation|uation|set|a|b)?(?![a-z])", re.IGNORECASE)
_NOTES = re.compile(r"(readme|licen[sc]e|notice|copying).*|.*\.(ann|conf|md)", re.IGNORECASE)
_OPENS_JSON = re.compile(r'\s*(\[\s*)*\{\s*"[^"]+"\s*:|\s*\[\s*\[\s*"')
_FIRST_LINES = 5
_HEAD = 2_000  # lines or rows that the format is judged by


def read_examples(
    path: Path, nlp: Language, choices: Choices, skipped: Skipped, known: Iterable[str] = ()
) -> list[Labelled]:
    """Those that have a text and are labelled. `known` are labels whose spelling is to be kept."""
    found = list(_folder(path, nlp, choices, skipped) if path.is_dir() else _file(path, nlp, choices, skipped))
    if any(example.doc is not None for example in found):
        return found
    examples = [example for example in found if example.text.strip()]
    skipped[NO_TEXT] += len(found) - len(examples)
    with_tags(examples, path)
    with_entities(examples)
    labels.split_cells(examples, choices, path)
    labels.read_one_hot(examples)
    _settle_empty_lists(examples)
    labelled = [e for e in examples if e.labels is not None or e.marks is not None or e.tags is not None]
    skipped[NOT_LABELLED] += len(examples) - len(labelled)
    labels.unify_spellings(labelled, known)
    return labels.join_rows(labelled, choices, path)


def _settle_empty_lists(examples: list[Labelled]) -> None:
    """An empty list means no entity, or none of several labels. Among texts with one label each, it is a gap."""
    has_marks = any(example.marks for example in examples)
    sizes = {len(example.labels) for example in examples if example.labels}
    names = {label for example in examples for label in example.labels or ()}
    for example in examples:
        if example.labels == [] and not example.denied and (not sizes or (sizes == {1} and len(names) > 1)):
            example.labels = None
            example.marks = example.marks or ([] if has_marks and not sizes else example.marks)
        if not has_marks:
            example.marks = None


def _file(path: Path, nlp: Language, choices: Choices, skipped: Skipped) -> Iterable[Labelled]:
    corpus_files(path)  # it must be there
    suffix = suffix_of(path)
    if suffix == ".spacy":
        return _stored(path, nlp)
    if suffix in JSON_FILES:
        return read_exports(path, choices, skipped)
    if suffix in YAML_FILES:
        return listings.read_rasa(path, skipped)
    head = [] if suffix in WORKBOOKS else [line for _, line in islice(read_lines(path), _HEAD)]
    if _OPENS_JSON.match("".join(head[:_FIRST_LINES])):
        return read_exports(path, choices, skipped)
    if listings.is_fasttext(head):
        return listings.read_fasttext(path)
    if is_conllu(head):
        return read_conllu(path, choices, lambda text: [token.text for token in nlp.tokenizer(text)])
    if suffix in TOKEN_FILES or holds_tokens(list(islice(token_rows(path), _HEAD))):
        return read_tokens(path, list(token_rows(path)), choices, skipped)
    return read_table(path, choices, skipped)


def _stored(path: Path, nlp: Language) -> Iterator[Labelled]:
    for number, doc in enumerate(stored_docs(path).get_docs(nlp.vocab), 1):
        example = Labelled(doc.text, number, doc=doc)
        if doc.cats:
            example.labels = [label for label, score in doc.cats.items() if score > 0.5]
            example.denied = frozenset(doc.cats) - {*example.labels}
        if doc.has_annotation("ENT_IOB") or SPANS_KEY in doc.spans:
            spans = doc.ents or doc.spans.get(SPANS_KEY, ())
            example.marks = [Mark(span.start_char, span.end_char, span.label_) for span in spans]
        yield example


def _folder(path: Path, nlp: Language, choices: Choices, skipped: Skipped) -> Iterator[Labelled]:
    """A folder for each class, or files of examples."""
    files = corpus_files(path)
    if choices.label.lower() == BY_FOLDER:
        yield from listings.read_class_folders(path, files, skipped)
        return
    data = [file for file in files if not _NOTES.fullmatch(file.name)]
    are_annotated = bool(data) and all(suffix_of(file) in (".spacy", *TOKEN_FILES) for file in data)
    if not are_annotated and any(file.parent != path for file in files):
        _refuse_splits(path, {file.relative_to(path).parts[0] for file in files if file.parent != path}, files)
        yield from listings.read_class_folders(path, files, skipped)
        return
    if not all(suffix_of(file) == ".spacy" for file in data):
        _refuse_splits(path, {file.relative_to(path).parts[0] for file in data}, [])
    for file in data:
        for example in _file(file, nlp, choices, skipped):
            example.row = f"{file.relative_to(path).as_posix()} {example.row}"
            yield example


def _refuse_splits(path: Path, names: set[str], class_files: list[Path]) -> None:
    """One class may well be called "train"."""
    splits = {name: found[1].lower() for name in sorted(names) if (found := _SPLIT.search(name))}
    nested = {parts[0] for file in class_files if len(parts := file.relative_to(path).parts) > 2}
    training = [name for name, kind in splits.items() if kind == "train"]
    if training and (len(set(splits.values())) > 1 or training[0] in nested):
        classes = f" If they are classes, pass --column label={BY_FOLDER}." if class_files else ""
        raise InputError(
            f"{path} holds {', '.join(splits)}, which may be splits of the data. If so, give {path / training[0]} as "
            f"DATA, and another as the file to score on.{classes}"
        )
