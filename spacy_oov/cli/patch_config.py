"""`spacy-oov patch-config`."""

import configparser
from pathlib import Path
from typing import Annotated, Any

from spacy.util import load_config_from_str
from thinc.api import ConfigValidationError
from typer import Argument, Option

from spacy_oov.cli.flags import REVISE, settings_of, with_flags
from spacy_oov.cli.outputs import check_output
from spacy_oov.cli.shared import (
    Force,
    say,
)
from spacy_oov.errors import InputError
from spacy_oov.files.disk import read_lines, write_whole
from spacy_oov.training.config import patch


@with_flags(*REVISE)
def patch_config(
    config: Annotated[Path, Argument(metavar="IN", help="A spaCy training config.")],
    out: Annotated[Path, Argument(help="The config to write. Comments are not kept.")],
    vectors: Annotated[
        str | None, Option(help="The pipeline whose table to use, such as en_core_web_lg. By default, the builtin one.")
    ] = None,
    context: Annotated[bool, Option("--context", help="Also add oov_context, and train on its vectors.")] = False,
    force: Force = False,
    **flags: Any,
) -> None:
    """Turn a training config into one that reads induced vectors."""
    check_output(out, [config], force=force)
    revised = settings_of(flags)["revise"]
    text = "".join(line for _, line in read_lines(config))
    try:
        settings = load_config_from_str(text, interpolate=False)
        changes = patch(settings, vectors, revise=revised, context=context)
    except InputError as error:
        raise InputError(f"{config}: {error}") from error
    except (configparser.Error, ConfigValidationError) as error:
        raise InputError(f"{config} is not a valid spaCy config. {' '.join(str(error).split())}") from error
    write_whole(out, settings.to_str(interpolate=False) + "\n")
    for change in changes or ["It already uses induced vectors"]:
        say(f"{change}.")
    say(f"Wrote {out}.")
