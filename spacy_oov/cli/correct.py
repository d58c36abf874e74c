"""`spacy-oov correct`."""

import json
import sys
from pathlib import Path
from typing import Annotated

from typer import Option

from spacy_oov.analysis.export import read_word_list
from spacy_oov.cli.shared import Columns, Lang, Model, Texts, named, printable
from spacy_oov.corpus.reading import read_texts
from spacy_oov.pipeline.corrected import changes, with_changes
from spacy_oov.pipeline.loading import add_context, expand, load_pipeline
from spacy_oov.pipeline.tokenizing import make_doc


def correct(
    model: Model,
    texts: Texts,
    protect: Annotated[Path | None, Option(help="Words that are never corrected, one a line.")] = None,
    min_confidence: Annotated[float, Option(min=0, max=1, help="Make only corrections that are this sure.")] = 0.0,
    columns: Columns = None,
    lang: Lang = "en",
    as_json: Annotated[bool, Option("--json", help="Print JSON Lines, with each change's offsets.")] = False,
) -> None:
    """Print each text with its typos corrected."""
    nlp = load_pipeline(model, lang, trained=False)
    settings = expand(nlp).settings
    protected = [*(settings.protect or ()), *read_word_list(protect)] if protect else None
    expand(nlp, revise=sorted(settings.revisions | {"typos"}), protect=protected)
    add_context(nlp)
    for doc in nlp.pipe((make_doc(nlp, text) for text in read_texts(texts, named(columns))), batch_size=200):
        made = [change for change in changes(doc) if change.confidence >= min_confidence]
        text = with_changes(doc, made)
        if as_json:
            print(json.dumps({"text": doc.text, "corrected": text, "changes": [change._asdict() for change in made]}))
        else:
            print(printable(text) if sys.stdout.isatty() else text)
