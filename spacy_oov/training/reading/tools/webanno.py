"""WebAnno TSV 3, which INCEpTION writes too: a token on each line, and a column for each feature of each layer."""

import re
from collections.abc import Iterator
from itertools import accumulate, groupby
from pathlib import Path

from spacy_oov.errors import InputError
from spacy_oov.files.disk import opened, read_lines
from spacy_oov.training.reading.records import Choices, Labelled, Mark
from spacy_oov.training.reading.tags import runs_of
from spacy_oov.training.reading.tools.questions import which_one

_FIRST_FEATURE = 3  # after the token's number, its offsets and its text
_VALUE = re.compile(r"((?:\\.|[^|\\\[])+)(?:\[(\d+)\])?")  # a label, and the number that a span's tokens share
_NOT_ENTITIES = (".POS.", ".Lemma.", ".MorphologicalFeatures.", ".Stem.", "NamedEntity.identifier")


def is_webanno(path: Path) -> bool:
    with opened(path) as stream:
        return b"#FORMAT=WebAnno" in stream.read(30)


def read_webanno(path: Path, choices: Choices) -> Iterator[Labelled]:
    lines = [(number, line.rstrip("\n")) for number, line in read_lines(path)]
    if "TSV 3" not in lines[0][1]:
        raise InputError(f"{path} is in {lines[0][1][8:40]}, which we do not read. Export it as WebAnno TSV 3.")
    column = _column([line for _, line in lines if line.startswith("#T_SP=")], choices, path)
    rows = [(number, line.split("\t")) for number, line in lines if line.strip() and not line.startswith("#")]
    for number, cells in rows:
        if len(cells) <= column:
            raise InputError(
                f"{path}, line {number}: {len(cells)} columns, fewer than its header names. Export it again."
            )
    for _, sentence in groupby(rows, key=lambda row: row[1][0].partition("-")[0]):
        yield _example(list(sentence), column)


def _column(layers: list[str], choices: Choices, path: Path) -> int:
    """The span layers' features come first."""
    features = []
    for layer in layers:
        name, *own = layer.removeprefix("#T_SP=").split("|")
        features += [f"{name}.{feature}" for feature in own or [""]]
    short = {".".join(name.split(".")[-2:]): i for i, name in enumerate(features)}
    if choices.label:
        options = [name for name in short if choices.label.lower() in (name.lower(), *name.lower().split("."))]
    else:
        options = [name for name, i in short.items() if not any(kind in features[i] for kind in _NOT_ENTITIES)]
    if len(options) > 1:
        raise which_one(path, "it has several layers or features.", options)
    if not options:
        raise InputError(f"{path} has no such layer of entities, but {', '.join(short)}. For tags, export CoNLL-U.")
    return _FIRST_FEATURE + short[options[0]]


def _example(rows: list[tuple[int, list[str]]], column: int) -> Labelled:
    """A span without a label teaches nothing, nor does one that covers only a part of a token."""
    tokens = [cells for _, cells in rows if "." not in cells[0]]
    partly = {cells[0].partition(".")[0] for _, cells in rows if "." in cells[0] and cells[column] != "_"}
    words = [_unescaped(cells[2]) for cells in tokens]
    starts = list(accumulate((len(word) + 1 for word in words), initial=0))
    spans: dict[object, Mark] = {}
    are_unknown = [cells[0] in partly for cells in tokens]
    for i, cells in enumerate(tokens):
        for label, number in _VALUE.findall(cells[column]):
            if label == "*":
                are_unknown[i] = True
            elif label != "_":
                key = number or (i, label)
                start = spans[key].start if key in spans else starts[i]
                spans[key] = Mark(start, starts[i + 1] - 1, _unescaped(label))
    unknown = runs_of(words, are_unknown)
    return Labelled(" ".join(words), rows[0][0], marks=sorted(spans.values()), words=words, unknown=unknown)


def _unescaped(text: str) -> str:
    return re.sub(r"\\(.)", r"\1", text)
