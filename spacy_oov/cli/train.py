"""`spacy-oov train`."""

import logging
import warnings
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import srsly
from spacy.language import Language
from thinc.api import NumpyOps, set_current_ops
from typer import Argument, Option

from spacy_oov.cli.flags import INPUTS, ROWS, settings_of, with_flags
from spacy_oov.cli.labelled import (
    DATA_HELP,
    Blanks,
    Offsets,
    Repeats,
    Separator,
    are_predictions,
    choices_of,
    describe,
    read_like,
)
from spacy_oov.cli.listed import describe_new_entities, from_terms
from spacy_oov.cli.outputs import check_output, write_pipeline
from spacy_oov.cli.reports.scores import Page, Review, check_report_files, show
from spacy_oov.cli.shared import AsJson, Columns, Force, Lang, Model, named, say
from spacy_oov.errors import InputError
from spacy_oov.lists.term_lists import read_term_list
from spacy_oov.pipeline.loading import expand, factories_of, load_pipeline, without_ours
from spacy_oov.sources.table.spacy_tables import pipeline_folder
from spacy_oov.training import trainer
from spacy_oov.training.predictions import tasks_of
from spacy_oov.training.record import TrainingRecord
from spacy_oov.training.several_files import read_files
from spacy_oov.training.text_language import language_note

_LOG = logging.getLogger("spacy_oov")
_SHOWN_LABELS = 18


@with_flags(*INPUTS, *ROWS)
def train(
    model: Model,
    data: Annotated[list[Path], Argument(help=f"{DATA_HELP} Several may be given, and a mended --review file.")],
    out: Annotated[Path, Argument(help="The folder to write the pipeline to.")],
    dev: Annotated[Path | None, Option(help="Score on this, and not on a part of DATA. It is not learned.")] = None,
    keep: Annotated[bool, Option("--keep", help="Add the new component to MODEL's own, which stay.")] = False,
    terms: Annotated[Path | None, Option(help="Find these terms and others like them. DATA needs no labels.")] = None,
    review: Review = None,
    page: Page = None,
    as_json: AsJson = False,
    columns: Columns = None,
    separator: Separator = None,
    repeats: Repeats = None,
    blanks: Blanks = None,
    offsets: Offsets = None,
    steps: Annotated[int, Option(min=0, help="Of a tagger or recogniser. By default, the data decides.")] = 0,
    seed: Annotated[int, Option(min=0, help="The same seed gives the same model.")] = 0,
    plain: Annotated[bool, Option("--plain", help="To compare: spaCy's own model, on the table alone.")] = False,
    lang: Lang = None,
    force: Force = False,
    **flags: Any,
) -> None:
    """Train a classifier, tagger or entity recogniser on MODEL's vectors, and write a pipeline for spacy.load."""
    own = [flags["corpus"], *(flags["knowledge"] or ())]
    inputs = [model, *data, dev, terms, *own, *(flags["donors"] or ())]
    check_output(out, inputs, force=force, folder=True)
    check_report_files(page, review, inputs, out, force=force)
    if plain and (keep or terms):
        raise InputError("--plain trains spaCy's own model on labelled data alone. Leave out --keep and --terms.")
    choices = choices_of(columns, separator, repeats, blanks, offsets)
    of_own = named(
        [column for column in columns or () if not column.lower().startswith(("text=", "label="))], *own, terms
    )
    nlp = _base_pipeline(model, lang, keep=keep, plain=plain, is_refitted=any([*own, flags["donors"]]))
    has_fit = "oov_vectors" in factories_of(model).values()
    old_strings = set(nlp.vocab.strings) if keep else set()

    listed = read_term_list(terms, nlp.vocab.lang, of_own) if terms else []
    if terms:
        flags["corpus"] = flags["corpus"] or (None if keep and tasks_of(nlp) and has_fit else data[0])
        of_own |= {"text": choices.text} if choices.text and flags["corpus"] == data[0] else {}
        embedder = expand(nlp, columns=of_own, **settings_of(flags))
        examples = from_terms(nlp, embedder, data, listed, str(terms), choices, seed)
    else:
        examples, parts = read_files(data, nlp, choices)
        for part in parts:
            describe(part)
    examples.check_learnable()
    examples.check_trainable()
    tested = read_like(dev, examples, nlp, choices) if dev else None
    note = language_note([example.text for example in examples.examples], nlp.vocab.lang)
    if note:
        warnings.warn(note, stacklevel=2)
    if not plain:
        expand(nlp, columns=of_own, **settings_of(flags)).forget_corpus_text()

    set_current_ops(NumpyOps(use_blis=False))  # numpy's BLAS trains these models up to three times as fast
    has_true_labels = not terms and not are_predictions(choices)
    results, learned = trainer.train(
        nlp, examples, tested, seed, steps, plain=plain, for_review=bool(review), is_scored=has_true_labels
    )
    if not has_true_labels and not dev:
        results = [result._replace(report=None) for result in results]
    reports = [result.report for result in results if result.report]
    performance = {f"{report.component}_{report.measure.lower()}": report.score for report in reports}
    nlp.meta["performance"] = (nlp.meta.get("performance", {}) if keep else {}) | performance
    remembered = replace(choices, label="" if are_predictions(choices) else choices.label, blanks=None)
    TrainingRecord.of(remembered, learned, seed).write(nlp)
    write_pipeline(nlp, out, only_strings=old_strings)

    if terms:
        describe_new_entities(nlp, examples, listed)
    show(results, str(out), page, review, as_json=as_json, is_scored=bool(reports))
    if not reports:
        why = "There are too few documents to hold any out."
        why = why if has_true_labels else "These labels come from a model or a list, so a score on them would be false."
        warnings.warn(f"{why} For a score, pass --dev with a file that was labelled independently.", stacklevel=2)
    if not as_json:
        say(f"Wrote {out}. Label new texts with `spacy-oov predict`, or open it with spacy.load({str(out)!r}).")


def _base_pipeline(model: str, lang: str | None, *, keep: bool, plain: bool, is_refitted: bool) -> Language:
    nlp = load_pipeline(model, lang, trained=keep)
    left = [name for name in factories_of(model) if name not in nlp.component_names]
    if left and not plain:
        _LOG.warning("OUT will lack MODEL's %s. To keep them, pass --keep.", ", ".join(_with_labels(model, left)))
    if keep and is_refitted and "oov_vectors" in factories_of(model).values() and tasks_of(nlp):
        raise InputError(
            f"{model}'s components were trained beside its fit, which --corpus, --knowledge and --donor would replace. "
            f"Leave out either those or --keep."
        )
    return without_ours(nlp) if plain else nlp


def _with_labels(model: str, names: list[str]) -> Iterator[str]:
    labels = srsly.read_json(pipeline_folder(model) / "meta.json").get("labels", {})
    for name in names:
        own = labels.get(name, [])
        more = f" and {len(own) - _SHOWN_LABELS} more" if len(own) > _SHOWN_LABELS else ""
        yield f"{name} ({', '.join(own[:_SHOWN_LABELS])}{more})" if own else name
