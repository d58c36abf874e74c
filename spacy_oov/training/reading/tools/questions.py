"""Choose among the questions that an annotation project has asked."""

import shlex
from collections.abc import Collection
from pathlib import Path

from spacy_oov.errors import InputError


def which_one(path: Path, problem: str, names: Collection[str]) -> InputError:
    flags = " or ".join(f"--column {shlex.quote(f'label={name}')}" for name in names)
    return InputError(f"{path}: {problem} Pass {flags}.")
