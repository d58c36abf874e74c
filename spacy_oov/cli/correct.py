"""`spacy-oov correct`."""

import io
import json
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated

from spacy.tokens import Doc
from typer import Option

from spacy_oov.cli.outputs import check_output
from spacy_oov.cli.reports.export import read_word_list
from spacy_oov.cli.shared import Columns, Force, Lang, Model, Texts, named, printable, say
from spacy_oov.errors import InputError
from spacy_oov.files.rewriting import rewrite
from spacy_oov.files.texts import read_texts
from spacy_oov.pipeline.assist.component import assist
from spacy_oov.pipeline.context.corrected import Change, changes, with_changes
from spacy_oov.pipeline.loading import load_pipeline
from spacy_oov.pipeline.tokenizing import make_doc


def correct(
    model: Model,
    texts: Texts,
    out: Annotated[Path | None, Option(help="Write a copy of TEXTS, in its format, with the texts corrected.")] = None,
    protect: Annotated[Path | None, Option(help="Words that are never corrected, one a line.")] = None,
    min_confidence: Annotated[float, Option(min=0, max=1, help="Make only corrections that are this sure.")] = 0.0,
    columns: Columns = None,
    lang: Lang = None,
    as_json: Annotated[bool, Option("--json", help="Print JSON Lines, with each change's offsets.")] = False,
    force: Force = False,
) -> None:
    """Print each text with its typos corrected, or write a corrected copy of the file."""
    if out and as_json:
        raise InputError("--out writes the input's own format. Leave out either it or --json.")
    if out:
        check_output(out, [model, texts, protect], force=force)
    chosen, nlp = named(columns, texts), load_pipeline(model, lang, trained=False)
    assist(nlp, protect=read_word_list(protect) if protect else None, min_confidence=min_confidence)

    def corrected(written: Iterable[str]) -> Iterator[tuple[Doc, list[Change]]]:
        for doc in nlp.pipe((make_doc(nlp, text) for text in written), batch_size=200):
            yield doc, list(changes(doc))

    if out:
        rewrite(texts, out, lambda written: (with_changes(*item) for item in corrected(written)), chosen)
        say(f"Wrote {out}.")
        return
    if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
        sys.stdout.reconfigure(encoding="utf8")
    for doc, made in corrected(read_texts(texts, chosen, whole=True)):
        text = with_changes(doc, made)
        if as_json:
            print(json.dumps({"text": doc.text, "corrected": text, "changes": [change._asdict() for change in made]}))
        else:
            print(printable(text) if sys.stdout.isatty() else text)
