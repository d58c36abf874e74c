"""`spacy-oov fit`."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from spacy_oov.cli.flags import INPUTS, ROWS, settings_of, with_flags
from spacy_oov.cli.outputs import check_output, write_pipeline
from spacy_oov.cli.reports.sources import describe_corpus, describe_own_terms, describe_sources
from spacy_oov.cli.shared import (
    Columns,
    Force,
    Lang,
    Model,
    named,
    say,
)
from spacy_oov.pipeline.assist.component import assist
from spacy_oov.pipeline.loading import add_context, expand, has_context, load_pipeline


@with_flags(*INPUTS, *ROWS, "min_confidence")
def fit(
    model: Model,
    out: Annotated[Path, Argument(help="The folder to write the pipeline to.")],
    add: Annotated[bool, Option("--add", help="Keep what MODEL was fitted with, and add these inputs.")] = False,
    columns: Columns = None,
    assisted: Annotated[bool, Option("--assist", help="Let the trained components read corrected words.")] = False,
    context: Annotated[bool, Option("--context", help="Add oov_context, for the vectors of texts.")] = False,
    lang: Lang = None,
    force: Force = False,
    **flags: Any,
) -> None:
    """Fit to a table, with any own knowledge, text and donors, and write a pipeline for spacy.load."""
    in_place = Path(model).is_dir() and out.exists() and out.samefile(model)  # only its old fit is then lost
    inputs = [flags["corpus"], *(flags["knowledge"] or ()), *(flags["donors"] or ())]
    check_output(out, [None if in_place else model, *inputs], force=force, folder=True)
    settings = settings_of(flags)
    nlp = load_pipeline(model, lang)
    chosen = named(columns, flags["corpus"], *(flags["knowledge"] or ()))
    embedder = expand(nlp, add=add, columns=chosen, **settings)
    if context:
        add_context(nlp)
    write_pipeline(assist(nlp) if assisted else nlp, out)
    for line in (*describe_sources(embedder), *describe_own_terms(embedder)):
        say(line)
    if embedder.corpus and not has_context(nlp):
        say("For `doc.vector` to compare texts with the corpus in mind, fit with --context, which adds oov_context.")
    for line in describe_corpus(embedder):
        say(line)
    say(f"Wrote {out}. Open it with spacy.load({str(out)!r}).")
