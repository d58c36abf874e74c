"""`spacy-oov train`."""

from pathlib import Path
from typing import Annotated, Any

from thinc.api import NumpyOps, set_current_ops
from typer import Argument, Option

from spacy_oov.cli.flags import INPUTS, ROWS, settings_of, with_flags
from spacy_oov.cli.outputs import check_output, write_pipeline
from spacy_oov.cli.shared import Columns, Force, Lang, Model, named, print_table, say
from spacy_oov.errors import InputError
from spacy_oov.pipeline.loading import expand, load_pipeline, without_ours
from spacy_oov.training import trainer
from spacy_oov.training.data import annotated_for, components_for, read_annotated
from spacy_oov.training.report import Report

_SHOWN = 5


@with_flags(*INPUTS, *ROWS)
def train(
    model: Model,
    data: Annotated[Path, Argument(help="CSV, .xlsx, JSON Lines or a folder per class; CoNLL-U; IOB columns; .spacy.")],
    out: Annotated[Path, Argument(help="The folder to write the pipeline to.")],
    dev: Annotated[Path | None, Option(help="Score on this, and not on a part of DATA.")] = None,
    seed: Annotated[int, Option(min=0)] = 0,
    steps: Annotated[int, Option(min=0, help="Of a tagger or recogniser. By default, until it stops improving.")] = 0,
    plain: Annotated[bool, Option("--plain", help="To compare: spaCy's own model, on the table alone.")] = False,
    columns: Columns = None,
    lang: Lang = None,
    force: Force = False,
    **flags: Any,
) -> None:
    """Train a classifier, tagger or entity recogniser on MODEL's vectors, and write a pipeline for spacy.load."""
    own = [flags["corpus"], *(flags["knowledge"] or ())]
    check_output(out, [model, data, dev, *own, *(flags["donors"] or ())], force=force, folder=True)
    chosen, nlp = named(columns, data, dev, *own), load_pipeline(model, lang, trained=False)
    nlp = without_ours(nlp) if plain else nlp
    labelled = {name: heading for name, heading in chosen.items() if name in {"text", "label"}}
    docs, dev_docs = (read_annotated(path, nlp, labelled) if path else [] for path in (data, dev))
    components = components_for(docs, data)
    if dev and not annotated_for(docs) <= annotated_for(dev_docs):
        raise InputError(f"{dev} is not annotated as {data} is. Give dev data of the same kind.")
    of_own = {name: heading for name, heading in chosen.items() if name not in labelled}
    if not plain:
        expand(nlp, columns=of_own, **settings_of(flags))
    set_current_ops(NumpyOps(use_blis=False))  # numpy's BLAS trains these models up to three times as fast
    say(f"Training {' and '.join(components)} on {len(docs):,} documents.")
    reports = trainer.train(nlp, components, docs, dev_docs, seed, steps, plain=plain)
    nlp.meta["performance"] = {f"{report.component}_{report.measure.lower()}": report.score for report in reports}
    write_pipeline(nlp, out)
    for report in reports:
        _print(report)
    if not reports:
        say("There are too few documents to hold any out. For a score, pass --dev.")
    say(f"Wrote {out}, with its config.cfg. Open it with spacy.load({str(out)!r}).")


def _print(report: Report) -> None:
    say(f"{report.component}: {report.measure} {report.score:.3f}, on {report.tested_on}.", "bold")
    weakest = [(label, f"{score:.2f}", f"{count:,}") for label, score, count in report.labels()[:_SHOWN]]
    print_table(["weakest labels", "F1", "examples"], weakest)
    if confusions := report.confusions()[:_SHOWN]:
        print_table(["label", "taken for", "times"], [(gold, given, f"{count:,}") for gold, given, count in confusions])
