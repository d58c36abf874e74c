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
from spacy_oov.pipeline.loading import factories_of, load_pipeline
from spacy_oov.pipeline.table.readers import CLASSIFIERS
from spacy_oov.pipeline.tokenizing import make_doc
from spacy_oov.sources.table.spacy_tables import language_of_model
from spacy_oov.training.classifier.reasons import Reasons, reasons


@with_flags(*ROWS)
def explain(
    model: Model,
    words: Annotated[list[str], Argument(help="Words, or phrases and texts in quotes.")],
    lang: Lang = None,
    as_json: AsJson = False,
    **flags: Any,
) -> None:
    """Show each word's source, confidence, senses, evidence and nearest table words.

    If MODEL has our classifier, also show the best labels, and the words that speak for and against the first.
    """
    embedder = load(model, lang=language_of_model(model, lang), **settings_of(flags))
    explanations = [embedder.explain(word) for word in words]
    classified = _classified(model, words)
    if as_json:
        pairs = zip(explanations, classified, strict=True)
        print_json([asdict(item) | (asdict(found) if found else {}) for item, found in pairs])
        return
    for item, found in zip(explanations, classified, strict=True):
        say(item.word[:300], "bold")
        if found:
            say("  labels      " + ", ".join(f"{label} {chance:.2f}" for label, chance in found.labels))
            for title, effects in (("for    ", found.words_for), ("against", found.words_against)):
                say(f"  {title}     " + (", ".join(f"{word} {effect:+.2f}" for word, effect in effects) or "none"))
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
    note = pruned_note(embedder)
    if note:
        say(note)


def _classified(model: str, texts: list[str]) -> list[Reasons | None]:
    names = [name for name, factory in factories_of(model).items() if factory in CLASSIFIERS.values()]
    if not names:
        return [None] * len(texts)
    nlp = load_pipeline(model)
    classifier: Any = nlp.get_pipe(names[0])
    return [reasons(classifier, make_doc(nlp, text)) for text in texts]
