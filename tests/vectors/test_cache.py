import subprocess
import sys

import numpy as np
import pytest

from spacy_oov.vectors.fitting.inputs import FitInputs, package_files
from tests.conftest import ROOT
from tests.toy import toy_pipeline


@pytest.fixture
def fits(monkeypatch):
    """A list that grows by one with each real fit."""
    calls, learn = [], FitInputs.learn_with_sources
    monkeypatch.setattr(
        FitInputs, "learn_with_sources", lambda *args, **options: calls.append(1) or learn(*args, **options)
    )
    return calls


def start(table_seed=0, knowledge=(), **config):
    nlp = toy_pipeline("xx", table_seed)
    nlp.add_pipe("oov_vectors", config=config).initialize(knowledge=knowledge)
    return nlp.vocab["kittten"].vector


def test_a_table_is_fitted_once_per_content_and_settings(empty_cache, fits, write):
    assert np.array_equal(start(), start(min_confidence=0.01))
    assert len(fits) == 1
    start(table_seed=1)
    start(seed=1)
    for definition in ("a kitten", "a guitar"):
        start(knowledge=[write("terms.csv", f"term,definition\nzork,{definition}\n")])
    assert len(fits) == 5


def test_a_corrupt_entry_is_refitted_alike(empty_cache, fits):
    before = start()
    (entry,) = empty_cache.glob("*/fit.safetensors")
    entry.write_bytes(entry.read_bytes()[:-9])
    assert np.array_equal(start(), before)
    start()
    assert len(fits) == 2


def test_an_unwritable_cache_costs_one_warning(empty_cache):
    empty_cache.parent.write_text("a file, where a folder is needed")
    with pytest.warns(UserWarning, match="cannot write to its cache") as warned:
        assert start().any()
    assert len(warned) == 1


def launch(patch):
    script = f"""
import os, pathlib, time
from spacy_oov.vectors.fitting.inputs import FitInputs
from tests.vectors.test_cache import start
learn = FitInputs.learn_with_sources
{patch}
start()
"""
    return subprocess.Popen([sys.executable, "-c", script], cwd=ROOT, stdout=subprocess.PIPE, text=True)


def test_processes_that_start_together_fit_once(empty_cache):
    slow = "FitInputs.learn_with_sources = lambda *args, **options: print('fitting') or time.sleep(2) or learn(*args, **options)"
    processes = [launch(slow) for _ in range(3)]
    assert "".join(process.communicate()[0] for process in processes) == "fitting\n"
    assert [process.returncode for process in processes] == [0, 0, 0]


def test_a_killed_fit_leaves_nothing_behind(empty_cache):
    killed = launch("pathlib.Path.replace = lambda *args: os._exit(9)")
    killed.communicate()
    assert killed.returncode == 9
    assert not list(empty_cache.glob("*/fit.safetensors"))
    assert start().any()
    assert {path.name for path in empty_cache.glob("*/*")} <= {"fit.safetensors", "lock"}


def test_the_fingerprint_covers_all_the_code_and_data():
    files = {path for path in (ROOT / "spacy_oov").rglob("*") if path.suffix in (".py", ".pack", ".gz", ".json")}
    assert files <= set(package_files()) and ROOT / "spacy_oov" / "util" / "text.py" in files
