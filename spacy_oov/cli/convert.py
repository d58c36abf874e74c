"""`spacy-oov convert`."""

import random
from pathlib import Path
from typing import Annotated

import spacy
from spacy.tokens import DocBin
from typer import Argument, Option

from spacy_oov.cli.labelled import DATA_HELP, Blanks, Offsets, Repeats, Separator, choices_of, describe, read_like
from spacy_oov.cli.outputs import check_output
from spacy_oov.cli.shared import Columns, Force, say
from spacy_oov.errors import InputError
from spacy_oov.files.disk import write_whole
from spacy_oov.sources.table.spacy_tables import check_lang
from spacy_oov.training.data import Dataset


def convert(
    data: Annotated[Path, Argument(help=DATA_HELP)],
    out: Annotated[Path, Argument(help="The folder to write train.spacy and test.spacy to.")],
    test: Annotated[str, Option(help="The test data. By default, a fifth of DATA is held out.")] = "",
    seed: Annotated[int, Option(min=0, help="For choosing that fifth.")] = 0,
    columns: Columns = None,
    separator: Separator = None,
    repeats: Repeats = None,
    blanks: Blanks = None,
    offsets: Offsets = None,
    lang: Annotated[str, Option(help="The language of the texts.")] = "en",
    force: Force = False,
) -> None:
    """Convert labelled data for `spacy train` and `spacy evaluate`."""
    files = [out / "train.spacy", out / "test.spacy"]
    for file in files:
        check_output(file, [data, test], force=force)
    check_lang(lang)
    choices = choices_of(columns, separator, repeats, blanks, offsets)
    nlp = spacy.blank(lang)
    whole = Dataset.read(data, nlp, choices)
    describe(whole)
    whole.check_learnable()
    if test:
        tested = read_like(Path(test), whole, nlp, choices)
        taught = whole
    else:
        tested, taught = whole.split(max(len(whole.examples) // 5, 1), random.Random(seed))
    if not tested.examples or not taught.examples:
        raise InputError(f"{data} has too few distinct examples to hold some out. Give more, or pass --test.")
    for file, part in zip(files, (taught, tested), strict=True):
        write_whole(file, DocBin(docs=(part.doc(example, nlp, whole.labels) for example in part.examples)).to_bytes())
        say(f"Wrote {file}, with {len(part.examples):,} documents.")
