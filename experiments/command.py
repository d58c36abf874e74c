"""Run a function as a project command."""

import argparse
import sys
from collections.abc import Callable

import typer
from thinc.api import NumpyOps, set_current_ops

from experiments.results import Results
from spacy_oov.cli.shared import printable, tolerate_any_text
from spacy_oov.errors import OOVError


def run(command: Callable[..., None]) -> None:
    """Every command also takes `--keep PATTERN`, any number of times, for older results that are to stay."""
    tolerate_any_text()
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--keep", action="append", default=[])
    options, arguments = parser.parse_known_args()
    Results.kept = options.keep
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
    app.command()(command)
    set_current_ops(NumpyOps(use_blis=False))  # numpy's BLAS trains these models up to three times as fast
    try:
        app(arguments)
    except (OOVError, OSError) as error:
        sys.exit(f"Error: {printable(str(error))}")
