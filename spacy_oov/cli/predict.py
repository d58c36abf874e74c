"""`spacy-oov predict`."""

import json
from collections.abc import Iterable, Iterator
from itertools import tee
from pathlib import Path
from typing import Annotated, Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import minibatch
from typer import Argument, Option

from spacy_oov.cli.outputs import check_output
from spacy_oov.cli.shared import Columns, Force, Texts, named, print_line, say
from spacy_oov.errors import InputError
from spacy_oov.files.rewriting import add_columns, as_cell
from spacy_oov.files.texts import read_texts
from spacy_oov.pipeline.loading import load_pipeline
from spacy_oov.pipeline.tokenizing import make_doc
from spacy_oov.training.data import CLASSIFIERS, TOKEN_ATTRIBUTES, token_tags
from spacy_oov.training.predictions import Task, tasks_of
from spacy_oov.util.progress import progress

_NAMES = ("predicted", "score")
_BATCH = 500


def predict(
    model: Annotated[str, Argument(help="A pipeline with a classifier, an entity recogniser or a tagger.")],
    texts: Texts,
    out: Annotated[Path | None, Option(help="Write a copy of TEXTS, with `predicted` and `score` added.")] = None,
    min_score: Annotated[float, Option(min=0, max=1, help="Give no label if the best score is lower.")] = 0.0,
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
    chosen, nlp = named(columns, texts), load_pipeline(model)
    task = _task(nlp, model, component)
    if min_score and task.component not in CLASSIFIERS:
        raise InputError(f"--min-score needs a classifier, and {model}'s {task.component} gives no score.")

    def labelled(written: Iterable[str]) -> Iterator[tuple[Any, float | None]]:
        for batch in minibatch(progress(written, "labelling", unit=" rows"), _BATCH):
            with nlp.memory_zone():  # so that the words of a long file are let go
                docs = nlp.pipe([make_doc(nlp, text) for text in batch if text.strip()], batch_size=_BATCH)
                results = iter([_result(task, doc, min_score) for doc in docs])
            yield from (next(results) if text.strip() else (None, None) for text in batch)

    if out:
        names = add_columns(texts, out, _NAMES, labelled, chosen)
        say(f"Wrote {out}, with {' and '.join(names)}.")
        return
    written, asked = tee(read_texts(texts, chosen, whole=True))
    for text, (predicted, score) in zip(written, labelled(asked), strict=True):
        if as_json:
            print(json.dumps({"text": text, "predicted": predicted, "score": score}))
        else:
            print_line(*(" ".join(str(as_cell(value)).split()) for value in (predicted, score, text)))


def _task(nlp: Language, model: str, name: str | None) -> Task:
    if not (tasks := tasks_of(nlp)):
        raise InputError(f"{model} has no classifier, tagger or entity recogniser. Train one with `spacy-oov train`.")
    if name is not None and name not in tasks:
        raise InputError(f"{model} has no component {name!r} that labels texts. Choose among {', '.join(tasks)}.")
    return tasks[name or next(iter(tasks))]


def _result(task: Task, doc: Doc, min_score: float) -> tuple[Any, float | None]:
    """In the form that `train` reads."""
    if task.component in TOKEN_ATTRIBUTES:
        pairs = zip(doc, token_tags(doc, task.component), strict=True)
        return [[token.text, tag] for token, tag in pairs if not token.is_space], None
    if task.component not in CLASSIFIERS:
        return task.marks(doc), None
    labels, score = task.best_labels(doc.cats)
    return None if score < min_score else labels[0] if task.component == "textcat" else labels, round(score, 4)
