"""`spacy-oov index`."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from spacy_oov.cli.flags import ROWS, settings_of, with_flags
from spacy_oov.cli.outputs import check_output
from spacy_oov.cli.shared import Columns, Force, Lang, Model, named, say
from spacy_oov.embedder import load
from spacy_oov.sources.table.spacy_tables import language_of_model


@with_flags(*ROWS)
def index(
    model: Model,
    terms: Annotated[Path, Argument(help="A name a line, a glossary with ids and synonyms, or an ontology.")],
    out: Annotated[Path, Argument(help="The file to write.")],
    columns: Columns = None,
    seed: Annotated[int, Option(min=0, help="For learning from the synonyms.")] = 0,
    lang: Lang = None,
    force: Force = False,
    **flags: Any,
) -> None:
    """Index a catalogue once, for `similar --among` with the same MODEL and settings."""
    check_output(out, [model, terms], force=force)
    embedder = load(model, lang=language_of_model(model, lang), **settings_of(flags))
    built = embedder.index(terms, columns=named(columns, terms), seed=seed)
    built.save(out)
    say(f"Wrote {out}, with {len(built):,} concepts. Give it to `similar` with --among.")
