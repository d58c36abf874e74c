import os
import subprocess
import sys
from pathlib import Path

import pytest
import spacy
from hypothesis import settings

from spacy_oov.cli import main
from spacy_oov.sources.knowledge.build.node2vec import can_embed
from spacy_oov.sources.knowledge.pack import write_pack
from tests.toy import toy_lexicon, toy_pipeline

ROOT = Path(__file__).parents[1]

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        base = tmp_path_factory.getbasetemp()  # parallel workers share the folder above theirs, and so their fits
        patch.setenv("XDG_CACHE_HOME", str((base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "cache"))
        patch.setattr("spacy_oov.vectors.fitting.cache._KEPT", 1_000)
        yield


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return tmp_path / "cache" / "spacy-oov"


@pytest.fixture(scope="session")
def mini_pack(tmp_path_factory):
    path = tmp_path_factory.mktemp("pack") / "mini.pack"
    write_pack(toy_lexicon(), path)
    return path


@pytest.fixture(scope="session")
def expanded(mini_pack):
    """Makes toy pipelines with the component, and the miniature lexicon in WordNet's place."""

    def make(nlp=None, knowledge=(), corpus=None, **config):
        nlp = nlp or toy_pipeline()
        nlp.add_pipe("oov_vectors", config=config).initialize(knowledge=[mini_pack, *knowledge], corpus=corpus)
        return nlp

    return make


@pytest.fixture
def nlp(expanded):
    return expanded()


@pytest.fixture(scope="session")
def saved(expanded, tmp_path_factory):
    path = tmp_path_factory.mktemp("saved") / "pipeline"
    expanded().to_disk(path)
    return path


@pytest.fixture(scope="session")
def plain_model(tmp_path_factory):
    path = tmp_path_factory.mktemp("plain") / "toy"
    toy_pipeline().to_disk(path)
    return path


@pytest.fixture(scope="session")
def english():
    """A blank English pipeline on the builtin table, which corrects typos in context."""
    nlp = spacy.blank("en")
    nlp.add_pipe("oov_vectors", config={"revise": ["typos"]})
    nlp.add_pipe("oov_context")
    nlp.vocab.vectors.fill()
    return nlp


@pytest.fixture
def write(tmp_path):
    def make(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return make


@pytest.fixture
def cli(capsys):
    """Runs a command. Returns what it printed, or its error message if it is meant to fail."""

    def run(*arguments, fails=False):
        capsys.readouterr()
        with pytest.raises(SystemExit) as stopped:
            main([*map(str, arguments)])
        printed = capsys.readouterr()
        assert bool(stopped.value.code) == fails, printed.err
        return printed.err if fails else printed.out

    return run


def python(*arguments, cwd=None, fails=False):
    done = subprocess.run([sys.executable, *map(str, arguments)], capture_output=True, text=True, cwd=cwd, check=False)
    assert bool(done.returncode) == fails, done.stdout + done.stderr
    return done.stdout + done.stderr if fails else done.stdout


def require_graph_extra():
    if not can_embed():
        pytest.skip("needs the graph extra")
