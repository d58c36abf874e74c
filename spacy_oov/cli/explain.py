"""`spacy-oov explain`."""

from dataclasses import asdict
from typing import Annotated

from typer import Argument

from spacy_oov.cli.shared import AsJson, Lang, Model, RestorePruned, print_json, print_table, say
from spacy_oov.tables import table_of
from spacy_oov.tools.explanation import explain_word
from spacy_oov.tools.nearest import Nearest
from spacy_oov.tools.pipelines import expand, load, pruned_note


def explain(
    model: Model,
    words: Annotated[list[str], Argument(help="Words, or phrases in quotes.")],
    restore_pruned: RestorePruned = False,
    lang: Lang = "en",
    as_json: AsJson = False,
) -> None:
    """Show each word's source, confidence, senses, evidence and nearest table words."""
    nlp = load(model, lang)
    vectors = expand(nlp, restore_pruned=restore_pruned)
    nearest = Nearest(table_of(nlp))
    explanations = [explain_word(word.encode(errors="replace").decode(), vectors, nearest) for word in words]
    if as_json:
        print_json([asdict(explanation) for explanation in explanations])
        return
    for item in explanations:
        say(item.word[:300], "bold")
        say(f"  source      {item.source or 'none: it gets no vector'}")
        if item.source:
            say(f"  confidence  {item.confidence:.2f}")
            say("  nearest     " + ", ".join(f"{word} {cosine:.2f}" for word, cosine in item.nearest))
        for sense in item.senses:
            say(f"  sense       {sense.source} {sense.id} ({sense.weight:.0%}): {', '.join(sense.lemmas)}")
        if item.evidence:
            rows = [(piece.name, f"{piece.weight:5.0%}", ", ".join(piece.nearest)) for piece in item.evidence]
            print_table(["evidence", "weight", "points to"], rows)
        say("")
    if note := pruned_note(vectors):
        say(note)
