"""`spacy-oov predict`."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import tee
from pathlib import Path
from typing import Annotated, Any

from spacy.language import Language
from spacy.tokens import Doc
from typer import Argument, Option

from spacy_oov.cli.outputs import check_output
from spacy_oov.cli.shared import Columns, Force, Texts, named, print_line, say
from spacy_oov.errors import InputError
from spacy_oov.files.rewriting import add_columns, as_cell
from spacy_oov.files.sheets import without_mark
from spacy_oov.files.texts import read_documents
from spacy_oov.pipeline.loading import load_pipeline
from spacy_oov.pipeline.tokenizing import make_doc
from spacy_oov.text.sentences import pieces_of
from spacy_oov.training.data import CLASSIFIERS, TOKEN_ATTRIBUTES, token_tags
from spacy_oov.training.predictions import Task, tasks_of
from spacy_oov.training.reading.records import Mark
from spacy_oov.util.batches import batches_by_size
from spacy_oov.util.progress import progress

_BATCH = 500  # texts
_BATCH_SIZE = 30_000  # and their characters
_PIECE = 10_000  # characters of a long text that a tagger or recogniser reads at once


def predict(
    model: Annotated[str, Argument(help="A pipeline with a classifier, an entity recogniser or a tagger.")],
    texts: Texts,
    out: Annotated[Path | None, Option(help="Write a copy of TEXTS, with `predicted` and `score` added.")] = None,
    min_score: Annotated[float, Option(min=0, max=1, help="Give no label or entity with a lower score.")] = 0.0,
    component: Annotated[str | None, Option(help="By name. Else a classifier, entities or tags come first.")] = None,
    columns: Columns = None,
    as_json: Annotated[bool, Option("--json", help="Print JSON Lines.")] = False,
    force: Force = False,
) -> None:
    """Label texts with a trained pipeline. Print them, or write a labelled copy of the file."""
    if out and as_json:
        raise InputError("--out writes the input's own format. Leave out either it or --json.")
    if out:
        check_output(out, [model, texts], force=force)
    chosen = named(columns, texts)
    nlp = load_pipeline(model)
    task = _task(nlp, model, component)
    if min_score and task.component not in CLASSIFIERS and not task.has_scores:
        raise InputError(f"--min-score needs scores, and {model}'s {task.component} gives none.")
    names = ["predicted", "score", "entity_words"][: 3 if task.component in ("ner", "spancat") else 2]

    def labelled(written: Iterable[str]) -> Iterator[Sequence[Any]]:
        for batch in batches_by_size(progress(written, "labelling", unit=" rows"), _BATCH, _BATCH_SIZE):
            with nlp.memory_zone():  # so that the words of a long file are let go
                results = _results(nlp, task, batch, min_score)
            yield from (result[: len(names)] for result in results)

    if out:
        added = add_columns(texts, out, names, labelled, chosen)
        say(f"Wrote {out}, with {', '.join(added[:-1])} and {added[-1]}.")
        return
    documents, asked = tee(read_documents(texts, chosen))
    for (file, text), result in zip(documents, labelled(text for _, text in asked), strict=True):
        place = {} if file is None else {"file": file}
        if as_json:
            print(json.dumps({**place, "text": text, **dict(zip(names, result, strict=True))}))
        else:
            print_line(*(" ".join(str(as_cell(value)).split()) for value in (*result[:2], *place.values(), text)))


def _task(nlp: Language, model: str, name: str | None) -> Task:
    tasks = tasks_of(nlp)
    if not tasks:
        raise InputError(f"{model} has no classifier, tagger or entity recogniser. Train one with `spacy-oov train`.")
    if name is not None and name not in tasks:
        raise InputError(f"{model} has no component {name!r} that labels texts. Choose among {', '.join(tasks)}.")
    task = tasks[name or next(iter(tasks))]
    if name is None and not task.has_scores and task.component == "ner":  # a ruler's and a recogniser's count together
        labels = (label for other in tasks.values() if other.component == "ner" for label in other.labels)
        return replace(task, labels=tuple(labels))
    return task


def _results(nlp: Language, task: Task, texts: list[str], min_score: float) -> list[tuple[Any, ...]]:
    """Per text, in the form that `train` reads. Only a classifier needs a long text whole."""
    pieces = []
    for i, text in enumerate(texts):
        body = without_mark(text).lstrip()
        first = len(text) - len(body)
        edges = [(0, len(body))] if task.component in CLASSIFIERS else pieces_of(body, _PIECE)
        pieces += [(i, first + start, body[start:end]) for start, end in edges if body]
    found: list[list[Any]] = [[] for _ in texts]
    for batch in batches_by_size(pieces, _BATCH, _BATCH_SIZE, lambda piece: len(piece[2])):
        docs = nlp.pipe([make_doc(nlp, text) for _, _, text in batch], batch_size=_BATCH)
        for (i, first, _), doc in zip(batch, docs, strict=True):
            found[i] += _items(task, doc, first)
    return [_result(task, text, items, min_score) for text, items in zip(texts, found, strict=True)]


def _items(task: Task, doc: Doc, first: int) -> list[Any]:
    """Of a piece that starts at the character `first`."""
    if task.component in CLASSIFIERS:
        return [task.best_labels(doc.cats)]
    if task.component in TOKEN_ATTRIBUTES:
        pairs = zip(doc, token_tags(doc, task.component), strict=True)
        return [[token.text, tag] for token, tag in pairs if not token.is_space]
    marks = sorted(task.scored_marks(doc).items())
    return [(Mark(first + start, first + end, label), score) for (start, end, label), score in marks]


def _result(task: Task, text: str, items: list[Any], min_score: float) -> tuple[Any, ...]:
    if not text.strip():
        return None, None, None
    if task.component in TOKEN_ATTRIBUTES:
        return items, None
    if task.component in CLASSIFIERS:
        ((labels, score),) = items
        return None if score < min_score else labels[0] if task.component == "textcat" else labels, round(score, 4)
    kept = [(mark, score) for mark, score in items if score is None or score >= min_score]
    scores = [score and round(score, 4) for _, score in kept] if task.has_scores else None
    words = "; ".join(f"{' '.join(text[start:end].split())} ({label})" for (start, end, label), _ in kept)
    return [mark for mark, _ in kept], scores, words
