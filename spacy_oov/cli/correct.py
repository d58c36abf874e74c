"""`spacy-oov correct`."""

import json
from collections.abc import Iterable, Iterator
from itertools import tee
from pathlib import Path
from typing import Annotated

from spacy.tokens import Doc
from typer import Option

from spacy_oov.cli.outputs import check_output
from spacy_oov.cli.reports.export import read_word_list
from spacy_oov.cli.shared import Columns, Force, Lang, Model, Texts, named, print_line, say
from spacy_oov.errors import InputError
from spacy_oov.files.disk import suffix_of
from spacy_oov.files.markup import code_lines
from spacy_oov.files.rewriting import rewrite
from spacy_oov.files.texts import corpus_files, is_plain_text, read_texts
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

    def corrected(file: Path, written: Iterable[str]) -> Iterator[tuple[Doc, list[Change]]]:
        written, lines = tee(written)
        is_code = code_lines(lines, suffix_of(file)) if is_plain_text(file, chosen) else (False for _ in lines)
        docs = nlp.pipe((make_doc(nlp, text) for text in written), batch_size=200)
        return ((doc, [] if stays else list(changes(doc))) for doc, stays in zip(docs, is_code, strict=True))

    if out:
        rewrite(texts, out, lambda written: (with_changes(*item) for item in corrected(texts, written)), chosen)
        say(f"Wrote {out}.")
        return
    for file in corpus_files(texts):
        for doc, made in corrected(file, read_texts(file, chosen, whole=True)):
            text = with_changes(doc, made)
            if as_json:
                print(json.dumps({"text": doc.text, "corrected": text, "changes": [item._asdict() for item in made]}))
            else:
                print_line(text)
