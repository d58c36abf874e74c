"""The `spacy-oov` command. Each subcommand parses, calls and prints."""

import logging
import sys
import warnings

import typer

from spacy_oov.cli.convert import convert
from spacy_oov.cli.correct import correct
from spacy_oov.cli.coverage import coverage
from spacy_oov.cli.evaluate import evaluate
from spacy_oov.cli.explain import explain
from spacy_oov.cli.export import export
from spacy_oov.cli.fit import fit
from spacy_oov.cli.index import index
from spacy_oov.cli.pack import pack
from spacy_oov.cli.patch_config import patch_config
from spacy_oov.cli.predict import predict
from spacy_oov.cli.shared import printable, tolerate_any_text, unquoted
from spacy_oov.cli.similar import similar
from spacy_oov.cli.terms import terms
from spacy_oov.cli.train import train
from spacy_oov.cli.wordnet import wordnet
from spacy_oov.errors import OOVError

app = typer.Typer(
    help="Vectors for the words that a spaCy table lacks.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for _command in (
    explain,
    coverage,
    evaluate,
    fit,
    export,
    patch_config,
    wordnet,
    pack,
    similar,
    index,
    terms,
    correct,
    train,
    predict,
    convert,
):
    app.command()(_command)


def main(arguments: list[str] | None = None) -> None:
    tolerate_any_text()
    log = logging.getLogger("spacy_oov")
    log.setLevel(logging.INFO)
    handler = _Notes()
    log.addHandler(handler)
    try:
        with warnings.catch_warnings():
            warnings.showwarning = _show_warning
            app(
                unquoted(sys.argv[1:]) if arguments is None and sys.platform == "win32" else arguments,
                prog_name="spacy-oov",
            )
    except (OOVError, OSError) as error:
        print(f"Error: {printable(str(error))}", file=sys.stderr)
        sys.exit(1)
    finally:
        log.removeHandler(handler)


class _Notes(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        print(printable(record.getMessage()), file=sys.stderr)


def _show_warning(message: Warning | str, *_: object, **__: object) -> None:
    print(f"Warning: {printable(str(message))}", file=sys.stderr)
