"""`spacy-oov correct`."""

import json
from collections.abc import Iterable, Iterator
from itertools import accumulate, tee
from pathlib import Path
from typing import Annotated

from spacy.tokens import Doc
from typer import Option

from spacy_oov.cli.outputs import check_output
from spacy_oov.cli.reports.export import read_word_list
from spacy_oov.cli.shared import Columns, Force, Lang, Model, Texts, named, print_line, say
from spacy_oov.errors import InputError
from spacy_oov.files.disk import suffix_of
from spacy_oov.files.markup import PAGES, UNREAD, fenced_lines, prose_among
from spacy_oov.files.rewriting import rewrite
from spacy_oov.files.texts import is_plain_text, read_texts, readable_files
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
    chosen = named(columns, texts)
    nlp = load_pipeline(model, lang, trained=False)
    assist(nlp, protect=read_word_list(protect) if protect else None, min_confidence=min_confidence)

    def corrected(file: Path, written: Iterable[str]) -> Iterator[tuple[Doc, list[Change]]]:
        suffix = suffix_of(file) if is_plain_text(file, chosen) else None
        if suffix in UNREAD:
            raise InputError(f"We cannot tell the prose of {file} from its markup. Convert it to Markdown or HTML.")
        written, lines = tee(written)
        docs = nlp.pipe((make_doc(nlp, text) for text in written), batch_size=200)
        found = ((doc, list(changes(doc))) for doc in docs)
        if suffix in PAGES:
            return _in_prose(list(found), suffix)
        are_code = (False for _ in lines) if suffix is None else fenced_lines(lines)
        return ((doc, [] if is_code else made) for (doc, made), is_code in zip(found, are_code, strict=True))

    if out:
        rewrite(texts, out, lambda written: (with_changes(*item) for item in corrected(texts, written)), chosen)
        say(f"Wrote {out}.")
        return
    for file in readable_files(texts):
        for doc, made in corrected(file, read_texts(file, chosen, whole=True)):
            text = with_changes(doc, made)
            if as_json:
                print(json.dumps({"text": doc.text, "corrected": text, "changes": [item._asdict() for item in made]}))
            else:
                print_line(text)


def _in_prose(lines: list[tuple[Doc, list[Change]]], suffix: str) -> Iterator[tuple[Doc, list[Change]]]:
    """A page's lines, each with only those changes that are in its prose."""
    starts = list(accumulate((len(doc.text) + 1 for doc, _ in lines), initial=1))[:-1]  # one past a word's start
    places = [start + change.start for start, (_, made) in zip(starts, lines, strict=True) for change in made]
    prose = prose_among("\n".join(doc.text for doc, _ in lines), places, suffix)
    for start, (doc, made) in zip(starts, lines, strict=True):
        yield doc, [change for change in made if start + change.start in prose]
