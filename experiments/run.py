"""`python -m experiments.module MODULE ARGUMENT...` is `python -m MODULE`, with quotes that work on Windows too."""

import runpy
import sys

from experiments.command import unquoted

if __name__ == "__main__":
    sys.argv = unquoted(sys.argv[1:])
    runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
