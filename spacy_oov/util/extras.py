"""Imports that only some commands need."""

import importlib
from types import ModuleType

from spacy_oov.errors import OOVError


def require(module: str, *, extra: str) -> ModuleType:
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise OOVError(f"This needs {error.name}. Install spacy-oov with its [{extra}] extra.") from error
