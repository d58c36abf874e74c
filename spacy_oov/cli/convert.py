"""`spacy-oov convert`."""

import random
from pathlib import Path
from typing import Annotated

import spacy
from spacy.tokens import DocBin
from typer import Argument, Option

from spacy_oov.cli.outputs import check_output
from spacy_oov.cli.shared import Columns, Force, named, say
from spacy_oov.errors import InputError
from spacy_oov.files.disk import write_whole
from spacy_oov.sources.table.spacy_tables import check_lang
from spacy_oov.training.data import components_for, read_annotated


def convert(
    data: Annotated[Path, Argument(help="Whatever `train` takes.")],
    out: Annotated[Path, Argument(help="The folder to write train.spacy and test.spacy to.")],
    test: Annotated[str, Option(help="The test data. By default, a fifth of DATA is held out.")] = "",
    seed: Annotated[int, Option(min=0, help="For choosing that fifth.")] = 0,
    columns: Columns = None,
    lang: Annotated[str, Option(help="The language of the texts.")] = "en",
    force: Force = False,
) -> None:
    """Convert labelled data for `spacy train` and `spacy evaluate`."""
    inputs, files = [data, *([Path(test)] if test else [])], [out / "train.spacy", out / "test.spacy"]
    for file in files:
        check_output(file, inputs, force=force)
    check_lang(lang)
    chosen, nlp = named(columns, *inputs), spacy.blank(lang)
    parts = [read_annotated(path, nlp, chosen) for path in inputs]
    components_for(parts[0], data)
    if not test:
        docs = random.Random(seed).sample(parts[0], len(parts[0]))
        parts = [docs[len(docs) // 5 :], docs[: len(docs) // 5]]
    if not parts[1]:
        raise InputError(f"{inputs[-1]} has too few examples to test on. Give at least five.")
    absent = dict.fromkeys((label for doc in parts[0] for label, score in doc.cats.items() if score), 0.0)
    for file, docs in zip(files, parts, strict=True):
        for doc in docs if data.suffix != ".spacy" else ():
            doc.cats = absent | doc.cats
        write_whole(file, DocBin(docs=docs).to_bytes())
        say(f"Wrote {file}, with {len(docs):,} documents.")
