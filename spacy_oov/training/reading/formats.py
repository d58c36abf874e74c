"""Tell a file's or a folder's format, and read its examples."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from spacy.language import Language

from spacy_oov.errors import InputError
from spacy_oov.files.disk import read_lines, suffix_of
from spacy_oov.files.json_records import JSON_FILES, json_records
from spacy_oov.files.parquet import PARQUET
from spacy_oov.files.sheets import WORKBOOKS, is_table
from spacy_oov.files.texts import corpus_files, readable_files, records_in, stored_docs
from spacy_oov.training.reading import labels, listings
from spacy_oov.training.reading.checks import check_sense, without_open_tail
from spacy_oov.training.reading.conllu import is_conllu, read_conllu
from spacy_oov.training.reading.exports import read_exports
from spacy_oov.training.reading.offsets import settle_offsets
from spacy_oov.training.reading.records import NO_TEXT, NOT_LABELLED, SPANS_KEY, Choices, Labelled, Mark, Skipped
from spacy_oov.training.reading.tables import read_table
from spacy_oov.training.reading.tags import is_iob, with_entities, with_tags
from spacy_oov.training.reading.tokens import TOKEN_FILES, holds_tokens, read_tokens, token_rows
from spacy_oov.training.reading.tools import brat
from spacy_oov.training.reading.tools.webanno import is_webanno, read_webanno

BY_FOLDER = "folder"  # `--column label=folder` says that a folder's name is the class, whatever it is
YAML_FILES = (".yml", ".yaml")
_SPLIT = re.compile(r"(?<![a-z])(train|test|dev|val|eval)(?:ing|el|id|idation|uation|set|a|b)?(?![a-z])", re.IGNORECASE)
_NOTES = re.compile(r"(readme|licen[sc]e|notice|copying).*|.*\.(ann|conf|md)", re.IGNORECASE)
_OPENS_JSON = re.compile(r'\s*(\[\s*)*\{\s*"[^"]+"\s*:|\s*\[\s*\[\s*"')
_AS_TABLE = "Save it as .xlsx or .csv."
_UNREAD = {
    ".xmi": ("UIMA's XMI", "Export it from INCEpTION as WebAnno TSV 3."),
    ".xml": ("XML", 'Convert it to JSON Lines of {"text": ..., "label": [[start, end, label]]}.'),
    ".xls": ("an old Excel workbook", _AS_TABLE),
    ".ods": ("an OpenDocument spreadsheet", _AS_TABLE),
    ".numbers": ("a Numbers spreadsheet", _AS_TABLE),
    ".arff": ("Weka's ARFF", "Save it from Weka as .csv."),
    **dict.fromkeys([".arrow", ".feather"], ("an Arrow table", "Write it with to_parquet.")),
    **dict.fromkeys([".pkl", ".pickle"], ("a pickle", "Write its table with to_csv or to_parquet.")),
    **dict.fromkeys([".db", ".sqlite"], ("a database", "Export it as JSON Lines, as with `prodigy db-out`.")),
}
_SAMPLED_FILES = 20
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
    done = without_open_tail(labelled, choices, path)
    skipped[NOT_LABELLED] += len(labelled) - len(done)
    check_sense(done, choices, path)
    return labels.join_rows(done, choices, path)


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


def _file(
    path: Path, nlp: Language, choices: Choices, skipped: Skipped, *, is_alone: bool = True
) -> Iterable[Labelled]:
    corpus_files(path)  # it must be there
    suffix = suffix_of(path)
    if suffix in _UNREAD:
        raise InputError(f"{path} is {_UNREAD[suffix][0]}, which we do not read. {_UNREAD[suffix][1]}")
    if suffix == ".spacy":
        return _stored(path, nlp)
    if suffix in (*JSON_FILES, PARQUET):
        return read_exports(path, list(records_in(path)), choices, skipped)
    if suffix in YAML_FILES:
        return listings.read_rasa(path, skipped, is_one_of_several=not is_alone)
    if suffix in (".txt", brat.SUFFIX) and path.with_suffix(brat.SUFFIX).is_file():
        return _standoff(path.parent, [path.with_suffix(brat.SUFFIX)], choices, skipped)
    if path.is_file() and is_webanno(path):
        return read_webanno(path, choices)
    head = [] if suffix in WORKBOOKS else [line for _, line in islice(read_lines(path), _HEAD)]
    if _OPENS_JSON.match("".join(head[:_FIRST_LINES])):
        return read_exports(path, list(json_records(path)), choices, skipped)
    if listings.is_fasttext(head):
        return listings.read_fasttext(path)
    if is_conllu(head):
        return read_conllu(path, choices, lambda text: [token.text for token in nlp.tokenizer(text)])
    if suffix in TOKEN_FILES or holds_tokens(list(islice(token_rows(path), _HEAD))):
        return read_tokens(path, list(token_rows(path)), choices, skipped)
    return read_table(path, choices, skipped)


def _standoff(folder: Path, files: list[Path], choices: Choices, skipped: Skipped) -> list[Labelled]:
    examples = list(brat.read_brat(folder, files, skipped))
    settle_offsets(examples, choices, folder)
    return examples


def _stored(path: Path, nlp: Language) -> Iterator[Labelled]:
    for number, doc in enumerate(stored_docs(path).get_docs(nlp.vocab), 1):
        example = Labelled(doc.text, number, doc=doc)
        if doc.cats:
            example.labels = [label for label, score in doc.cats.items() if score > 0.5]
            example.denied = frozenset(doc.cats) - {*example.labels}
        if doc.has_annotation("ENT_IOB") or SPANS_KEY in doc.spans:
            spans = doc.ents or doc.spans.get(SPANS_KEY, ())
            example.marks = [Mark(span.start_char, span.end_char, span.label_) for span in spans]
            missing = (token for token in doc if not token.ent_iob) if doc.has_annotation("ENT_IOB") else ()
            example.unknown = [(token.idx, token.idx + len(token)) for token in missing]
        yield example


def _folder(path: Path, nlp: Language, choices: Choices, skipped: Skipped) -> Iterator[Labelled]:
    """A folder for each class, or files of examples."""
    files = readable_files(path)
    if choices.label.lower() == BY_FOLDER:
        yield from listings.read_class_folders(path, files, skipped)
        return
    data = [file for file in files if not _NOTES.fullmatch(file.name)]
    places = {file.relative_to(path).parts[0] for file in data}
    if any(file.suffix == brat.SUFFIX for file in files):
        _refuse_splits(path, {place for place in places if (path / place).is_dir()}, [])
        yield from _standoff(path, files, choices, skipped)
        return
    sample = data[:: len(data) // _SAMPLED_FILES + 1]
    if any(file.parent != path for file in files) and sum(map(_holds_examples, sample)) <= len(sample) / 2:
        _refuse_splits(path, {file.relative_to(path).parts[0] for file in files if file.parent != path}, files)
        yield from listings.read_class_folders(path, files, skipped)
        return
    if not all(suffix_of(file) == ".spacy" for file in data):
        _refuse_splits(path, places, [])
    for file in data:
        try:
            examples = list(_file(file, nlp, choices, skipped, is_alone=False))
        except InputError as error:
            advice = f" If each file is one text, and its folder is its class, pass --column label={BY_FOLDER}."
            raise InputError(f"{error}{advice if file.parent != path else ''}") from error
        for example in examples:
            example.row = f"{file.relative_to(path).as_posix()} {example.row}"
            yield example


def _holds_examples(path: Path) -> bool:
    """Or is it one text?"""
    if suffix_of(path) in (".spacy", PARQUET, *JSON_FILES, *YAML_FILES, *TOKEN_FILES, *_UNREAD) or is_table(path):
        return True
    head = [line for _, line in islice(read_lines(path, pieces=True), _HEAD)]
    return listings.is_fasttext(head) or is_iob([line.split()[-1] for line in head if len(line.split()) > 1] or ["-"])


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
