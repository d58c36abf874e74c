"""`spacy-oov fit`."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from spacy_oov.analysis.sources import describe_sources
from spacy_oov.cli.outputs import check_output, write_pipeline
from spacy_oov.cli.shared import (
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
    revisions,
    say,
)
from spacy_oov.pipeline.loading import expand, load_pipeline


def fit(
    model: Model,
    out: Annotated[Path, Argument(help="The folder to write the pipeline to.")],
    knowledge: Knowledge = None,
    corpus: Corpus = None,
    donors: Donors = None,
    wordnet: WordNet = True,
    recent: Recent = True,
    restore_pruned: RestorePruned = None,
    revise: Revise = None,
    revise_only: ReviseOnly = None,
    min_confidence: MinConfidence = None,
    lang: Lang = "en",
    force: Force = False,
) -> None:
    """Fit to a table, with any own knowledge, text and donors, and write a pipeline for spacy.load."""
    check_output(out, [model, corpus, *(knowledge or ()), *(donors or ())], force=force, folder=True)
    revised, nlp = revisions(revise, revise_only), load_pipeline(model, lang)
    embedder = expand(
        nlp,
        knowledge=knowledge,
        corpus=corpus,
        donors=donors,
        wordnet=wordnet,
        recent=recent,
        restore_pruned=restore_pruned,
        revise=revised,
        min_confidence=min_confidence,
    )
    write_pipeline(nlp, out)
    for line in describe_sources(embedder):
        say(line)
    say(f"Wrote {out}. Open it with spacy.load({str(out)!r}).")
