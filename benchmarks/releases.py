"""This code's speed beside an earlier release's, in one run. The two take turns on the same batches.

pip install --no-deps --target OLD git+URL@COMMIT
python -m benchmarks.releases DATA OLD
"""

import json
import os
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path
from subprocess import PIPE

import numpy as np

from benchmarks.builtin import BLANK_START
from benchmarks.one_release import BATCH
from experiments.assets import asset
from experiments.command import run

_MEASURES = {
    "pipe": "`doc.vector` through `nlp.pipe`, with `oov_context`",
    "call": "The same, one call at a time",
    "classifier": "The classifier",
    "assist": "en_core_web_sm with `assist`",
}
_ROUNDS, _STARTS = 16, 5
_WORKER = Path(__file__).with_name("one_release.py")


def _timed(worker: "subprocess.Popen[str]", measure: str) -> float:
    assert worker.stdin and worker.stdout
    print(measure, file=worker.stdin, flush=True)
    return float(worker.stdout.readline())


def releases(data: Path, old: Path) -> None:
    """Print each measure for OLD and for this code."""
    settings = [os.environ | {"PYTHONPATH": str(path.resolve())} for path in (old, Path(__file__).parents[1])]
    command = [sys.executable, "-P", str(_WORKER), str(asset(data, "intents/banking77-train.csv"))]
    with ExitStack() as stack:
        pipes = (subprocess.Popen(command, env=env, text=True, stdin=PIPE, stdout=PIPE) for env in settings)
        workers = [stack.enter_context(pipe) for pipe in pipes]
        for measure, title in _MEASURES.items():
            times = np.array([[_timed(worker, measure) for worker in workers] for _ in range(_ROUNDS)])[1:]
            before, now = BATCH / np.median(times, axis=0)
            print(f"{title}: {before:,.0f} and {now:,.0f} texts a second; {np.median(times[:, 0] / times[:, 1]):.2f}")
    start = [sys.executable, "-P", "-c", BLANK_START]
    starts = [[json.loads(subprocess.check_output(start, env=env)) for env in settings] for _ in range(_STARTS)]
    for title, (seconds, _, peak) in zip(("OLD", "This code"), np.median(starts, axis=0), strict=True):
        print(f"{title} starts in {seconds:.2f} s, with a peak of {peak:.0f} MB")


if __name__ == "__main__":
    run(releases)
