"""Run a function as a project command."""

import sys
from collections.abc import Callable

import typer
from thinc.api import NumpyOps, set_current_ops

from spacy_oov.cli.shared import printable, tolerate_any_text
from spacy_oov.errors import OOVError


def run(command: Callable[..., None]) -> None:
    tolerate_any_text()
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
    app.command()(command)
    set_current_ops(NumpyOps(use_blis=False))  # numpy's BLAS trains these models up to three times as fast
    try:
        app(sys.argv[1:])
    except (OOVError, OSError) as error:
        sys.exit(f"Error: {printable(str(error))}")
