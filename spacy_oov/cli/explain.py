"""`spacy-oov explain`."""

from dataclasses import asdict
from typing import Annotated, Any

from typer import Argument

from spacy_oov.cli.flags import ROWS, settings_of, with_flags
from spacy_oov.cli.reports.sources import pruned_note
from spacy_oov.cli.shared import (
    AsJson,
    Lang,
    Model,
    print_json,
    print_table,
    say,
)
from spacy_oov.embedder import load
from spacy_oov.sources.table.spacy_tables import language_of_model


@with_flags(*ROWS)
def explain(
    model: Model,
    words: Annotated[list[str], Argument(help="Words, or phrases in quotes.")],
    lang: Lang = None,
    as_json: AsJson = False,
    **flags: Any,
) -> None:
    """Show each word's source, confidence, senses, evidence and nearest table words."""
    embedder = load(model, lang=language_of_model(model, lang), **settings_of(flags))
    explanations = [embedder.explain(word) for word in words]
    if as_json:
        print_json([asdict(explanation) for explanation in explanations])
        return
    for item in explanations:
        say(item.word[:300], "bold")
        say(f"  source      {item.source or 'none: it gets no vector'}")
        if item.correction:
            say(f"  correction  {item.correction}")
        if item.source:
            say(f"  confidence  {item.confidence:.2f}")
            say("  nearest     " + ", ".join(f"{word} {cosine:.2f}" for word, cosine in item.nearest))
        for sense in item.senses:
            say(f"  sense       {sense.source} {sense.id} ({sense.weight:.0%}): {', '.join(sense.lemmas)}")
        if item.evidence:
            rows = [(piece.name, f"{piece.weight:5.0%}", ", ".join(piece.nearest)) for piece in item.evidence]
            print_table(["evidence", "weight", "points to"], rows)
        say("")
    if note := pruned_note(embedder):
        say(note)
