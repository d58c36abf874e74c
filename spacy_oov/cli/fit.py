"""`spacy-oov fit`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from spacy_oov.analysis.sources import describe_own_terms, describe_sources
from spacy_oov.cli.outputs import check_output, write_pipeline
from spacy_oov.cli.shared import (
    Columns,
    Corpus,
    Donors,
    Force,
    Knowledge,
    Lang,
    MinConfidence,
    Model,
    Recent,
    RestorePruned,
    Revise,
    ReviseOnly,
    WordNet,
    named,
    revisions,
    say,
)
from spacy_oov.pipeline.assist import assist
from spacy_oov.pipeline.loading import expand, load_pipeline


def fit(
    model: Model,
    out: Annotated[Path, Argument(help="The folder to write the pipeline to.")],
    knowledge: Knowledge = None,
    corpus: Corpus = None,
    donors: Donors = None,
    add: Annotated[bool, Option("--add", help="Keep what MODEL was fitted with, and add these inputs.")] = False,
    columns: Columns = None,
    wordnet: WordNet = True,
    recent: Recent = True,
    restore_pruned: RestorePruned = None,
    revise: Revise = None,
    revise_only: ReviseOnly = None,
    min_confidence: MinConfidence = None,
    assisted: Annotated[bool, Option("--assist", help="Let the trained components read corrected words.")] = False,
    lang: Lang = "en",
    force: Force = False,
) -> None:
    """Fit to a table, with any own knowledge, text and donors, and write a pipeline for spacy.load."""
    in_place = Path(model).is_dir() and out.exists() and out.samefile(model)  # only its old fit is then lost
    check_output(
        out, [None if in_place else model, corpus, *(knowledge or ()), *(donors or ())], force=force, folder=True
    )
    revised, nlp = revisions(revise, revise_only), load_pipeline(model, lang)
    embedder = expand(
        nlp,
        knowledge=knowledge,
        corpus=corpus,
        donors=donors,
        wordnet=wordnet,
        recent=recent,
        add=add,
        columns=named(columns),
        restore_pruned=restore_pruned,
        revise=revised,
        min_confidence=min_confidence,
    )
    write_pipeline(assist(nlp) if assisted else nlp, out)
    for line in (*describe_sources(embedder), *describe_own_terms(embedder)):
        say(line)
    say(f"Wrote {out}. Open it with spacy.load({str(out)!r}).")
