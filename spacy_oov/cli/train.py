"""`spacy-oov train`."""

import warnings
from pathlib import Path
from typing import Annotated, Any

from thinc.api import NumpyOps, set_current_ops
from typer import Argument, Option

from spacy_oov.cli.flags import INPUTS, ROWS, settings_of, with_flags
from spacy_oov.cli.labelled import DATA_HELP, Repeats, Separator, choices_of, describe, read_like
from spacy_oov.cli.outputs import check_output, write_pipeline
from spacy_oov.cli.reports.scores import Page, Review, check_report_files, show
from spacy_oov.cli.shared import AsJson, Columns, Force, Lang, Model, named, say
from spacy_oov.pipeline.loading import expand, load_pipeline, without_ours
from spacy_oov.training import trainer
from spacy_oov.training.data import Dataset
from spacy_oov.training.text_language import language_note


@with_flags(*INPUTS, *ROWS)
def train(
    model: Model,
    data: Annotated[Path, Argument(help=DATA_HELP)],
    out: Annotated[Path, Argument(help="The folder to write the pipeline to.")],
    dev: Annotated[Path | None, Option(help="Score on this, and not on a part of DATA. It is not learned.")] = None,
    review: Review = None,
    page: Page = None,
    as_json: AsJson = False,
    columns: Columns = None,
    separator: Separator = None,
    repeats: Repeats = None,
    steps: Annotated[int, Option(min=0, help="Of a tagger or recogniser. By default, until it stops improving.")] = 0,
    seed: Annotated[int, Option(min=0, help="The same seed gives the same model.")] = 0,
    plain: Annotated[bool, Option("--plain", help="To compare: spaCy's own model, on the table alone.")] = False,
    lang: Lang = None,
    force: Force = False,
    **flags: Any,
) -> None:
    """Train a classifier, tagger or entity recogniser on MODEL's vectors, and write a pipeline for spacy.load."""
    own = [flags["corpus"], *(flags["knowledge"] or ())]
    inputs = [model, data, dev, *own, *(flags["donors"] or ())]
    check_output(out, inputs, force=force, folder=True)
    check_report_files(page, review, inputs, out, force=force)
    choices, nlp = choices_of(columns, separator, repeats), load_pipeline(model, lang, trained=False)
    of_own = named([column for column in columns or () if not column.lower().startswith(("text=", "label="))], *own)
    nlp = without_ours(nlp) if plain else nlp
    describe(examples := Dataset.read(data, nlp, choices))
    examples.check_learnable()
    tested = read_like(dev, examples, nlp, choices) if dev else None
    if note := language_note([example.text for example in examples.examples], nlp.vocab.lang):
        warnings.warn(note, stacklevel=2)
    if not plain:
        expand(nlp, columns=of_own, **settings_of(flags))
    set_current_ops(NumpyOps(use_blis=False))  # numpy's BLAS trains these models up to three times as fast
    results = trainer.train(nlp, examples, tested, seed, steps, plain=plain, for_review=bool(review))
    nlp.meta["performance"] = {f"{report.component}_{report.measure.lower()}": report.score for report, _ in results}
    write_pipeline(nlp, out, only_needed_strings=True)
    show(results, str(out), page, review, as_json=as_json)
    if not results:
        warnings.warn("There are too few documents to hold any out. For a score, pass --dev.", stacklevel=2)
    if not as_json:
        say(f"Wrote {out}. Label new texts with `spacy-oov predict`, or open it with spacy.load({str(out)!r}).")
