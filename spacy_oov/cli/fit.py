"""`spacy-oov fit`."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from spacy_oov.cli.shared import (
    Corpus,
    Force,
    Knowledge,
    Lang,
    MinConfidence,
    Model,
    RestorePruned,
    WordNet,
    check_target,
    say,
)
from spacy_oov.files import written_aside
from spacy_oov.tools.pipelines import expand, load


def fit(
    model: Model,
    out: Annotated[Path, Argument(help="The folder to write the pipeline to.")],
    knowledge: Knowledge = None,
    corpus: Corpus = None,
    wordnet: WordNet = True,
    restore_pruned: RestorePruned = False,
    min_confidence: MinConfidence = 0.0,
    lang: Lang = "en",
    force: Force = False,
) -> None:
    """Fit to a table, with any own knowledge and text, and write a pipeline for spacy.load."""
    check_target(out, force=force, folder=True)
    nlp = load(model, lang)
    expand(
        nlp,
        knowledge=knowledge or (),
        corpus=corpus,
        wordnet=wordnet,
        restore_pruned=restore_pruned,
        min_confidence=min_confidence,
    )
    with written_aside(out) as draft:
        nlp.to_disk(draft)
    say(f"Wrote {out}. Open it with spacy.load({str(out)!r}).")
