"""`python run.py MODULE ARGUMENT...` is `python -m MODULE` in the repository's root, on Windows too."""

import os
import runpy
import sys
from pathlib import Path

if __name__ == "__main__":
    os.chdir(root := Path(__file__).absolute().parents[1])
    sys.path[0] = str(root)
    from spacy_oov.cli.shared import unquoted

    sys.argv = unquoted(sys.argv[1:])
    runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
