"""The project's workflows, end to end on tiny data."""

import gzip
import json
import shlex
import shutil
import zipfile

import pytest
import srsly
from weasel.cli.assets import convert_asset_url
from weasel.util import load_project_config

import spacy_oov
from experiments.assets import nltk_file
from experiments.results import Results, stamp
from experiments.rivals.corpus_vectors import downsampled
from spacy_oov.cli.shared import unquoted
from spacy_oov.sources.knowledge.lexicon import Relation
from spacy_oov.sources.knowledge.pack import read_pack
from tests.conftest import ROOT, python, require_graph_extra
from tests.toy import toy_texts

pytestmark = pytest.mark.project


PROJECTS = [ROOT, ROOT / "experiments"]


def runner(folder, defaults):
    def run(workflow, fails=False, **variables):
        options = [item for name, value in (defaults | variables).items() for item in (f"--vars.{name}", value)]
        return python("-m", "spacy", "project", "run", workflow, folder, *options, fails=fails)

    return run


@pytest.fixture
def data(write):
    texts = toy_texts(120)
    write("my texts.csv", "text,label\n" + "".join(f"{text},{topic}\n" for text, topic in texts))
    for name, prefix, other in (("tags.tsv", "", "X"), ("entities.tsv", "B-", "O")):
        tagged = (
            "".join(f"{w}\t{prefix + topic if len(w) > 3 else other}\n" for w in text.split()) for text, topic in texts
        )
        write(name, "\n".join(tagged))
    write("texts.txt", "\n".join(text for text, _ in toy_texts(1_000)))
    write("pairs.tsv", "kitten\trabbit\t9\nkitten\tguitar\t1\nviolin\tpiano\t8\nviolin\tfever\t2\nbunny\trabbit\t10\n")


@pytest.fixture
def project(tmp_path, data, saved):
    """Runs a workflow of the experiments, in a copy with data of its own."""
    for name in ("configs", "experiments"):
        shutil.copytree(ROOT / name, tmp_path / name)
    (tmp_path / "spacy_oov").symlink_to(ROOT / "spacy_oov")
    own = {
        "model": saved,
        **dict.fromkeys(["tagger_train", "tagger_dev", "tagger_test", "tagger_other_test"], "tags.tsv"),
        **dict.fromkeys(["rare_pairs", "common_pairs", "tuning_pairs"], "pairs.tsv"),
        **{"rival_corpus": "texts.txt", "tagger_steps": 5, "seeds": 1},
    }
    return runner(tmp_path / "experiments", own)


def results(folder, name):
    return json.loads((folder / "output" / f"{name}.json").read_text("utf8"))["results"]


@pytest.mark.parametrize("folder", PROJECTS)
def test_every_command_and_asset_is_described(folder):
    project = srsly.read_yaml(folder / "project.yml")
    assert all(command["help"] and command["outputs"] for command in project["commands"])
    assert all(len(asset.get("checksum") or asset["content_checksum"]) == 32 for asset in project["assets"])


@pytest.mark.parametrize("folder", PROJECTS)
def test_weasel_fetches_each_url_as_it_is_written(folder):
    assets = srsly.read_yaml(folder / "project.yml")["assets"]
    urls = [asset["url"] for asset in assets if "url" in asset or not asset.get("extra")]
    assert all(url.startswith("https://") and convert_asset_url(url) == url for url in urls)


@pytest.mark.parametrize("folder", PROJECTS)
def test_each_command_gets_the_same_arguments_on_windows(folder):
    config = load_project_config(folder, overrides={"vars.model": "my pipeline", "vars.data": "my data"})
    for line in (line for command in config["commands"] for line in command["script"]):
        on_windows = shlex.split(line, posix=False)  # what weasel does there
        stripped = on_windows[1] == "run.py" or on_windows[2] == "spacy_oov"
        assert (unquoted(on_windows) if stripped else on_windows) == shlex.split(line)


def test_a_file_of_a_zipped_nltk_corpus(tmp_path, monkeypatch):
    (tmp_path / "corpora").mkdir()
    with zipfile.ZipFile(tmp_path / "corpora" / "omw-1.4.zip", "w") as archive:
        archive.writestr("omw-1.4/fra/wn-data-fra.tab", "chien")
    monkeypatch.setattr("nltk.data.path", [str(tmp_path)])
    assert nltk_file("omw-1.4", "fra/wn-data-fra.tab", tmp_path).read_text() == "chien"


def test_the_users_project_needs_only_its_file(tmp_path, data, saved):
    shutil.copy(ROOT / "project.yml", tmp_path)
    own = {"model": saved, "textcat_data": "my texts.csv"}
    run = runner(tmp_path, own | {"steps": 40})
    run("textcat")
    (wheel,) = tmp_path.glob("packages/en_oov_textcat-0.1.0/dist/*.whl")
    assert f"spacy-oov>={spacy_oov.__version__}" in srsly.read_json(wheel.parents[1] / "meta.json")["requirements"]
    assert any(name.endswith("oov_vectors/fit.safetensors") for name in zipfile.ZipFile(wheel).namelist())
    for name in ("textcat", "textcat-plain"):
        assert srsly.read_json(tmp_path / "output" / f"{name}-scores.json")["textcat"]["score"] > 0.8


def test_the_tagger_is_compared(project, tmp_path):
    project("convert-tagger")
    project("compare-tagger", tagger_steps=40)
    assert set(results(tmp_path, "tagger")) == {"table/0", "ours/0"}


def test_similarity(project, tmp_path):
    require_graph_extra()
    project("similarity")
    scores = results(tmp_path, "similarity")
    assert scores["hidden/The table alone"]["pairs"]["coverage"] == 0
    assert scores["hidden/spacy-oov"]["pairs"]["pearson"] > 0.8
    assert results(tmp_path, "corpus_rivals")["hidden/fastText, T = 0"]["pairs"]["coverage"] == 1
    assert results(tmp_path, "ablation")["nothing"]["cosine"] > 0.7


def test_the_papers_downstream_experiments(project, tmp_path, saved):
    own = "--data-set", "my texts.csv", "--model", saved, "--seeds", 1
    python("-m", "experiments.papers.dropped_words", "assets", "output/dropped.json", *own, cwd=tmp_path)
    assert len(results(tmp_path, "dropped")) == 12  # four rows at three shares
    python(
        "-m",
        "experiments.papers.feature_taggers",
        "assets",
        "output/taggers.json",
        *["tags.tsv"] * 3,
        "--seeds",
        1,
        "--no-wsj",
        cwd=tmp_path,
    )
    assert results(tmp_path, "taggers")["main/Log-Lin, basic/0"]["all"] < 0.2


def test_a_missing_or_corrupt_asset_stops_the_run(project, write):
    assert "ohsumed_single_23.tar.gz is missing" in project("compare-textcat", fails=True)
    write("local/textcat/ohsumed_single_23.tar.gz", "junk"), write("local/tagging/GENIA-pos/devel.tsv", "a\tb\n")
    assert "ohsumed_single_23.tar.gz is corrupt" in project("compare-textcat", fails=True, data="local")
    assert "devel.tsv is corrupt" in project(
        "convert-tagger", fails=True, tagger_dev="tagging/GENIA-pos/devel.tsv", data="local"
    )


def test_wordnet(project, write, tmp_path, monkeypatch):
    require_graph_extra()
    entries = [
        ("animal", "a living thing"),
        ("badger", "an animal that digs a burrow"),
        ("burrow", "a hole"),
        ("hole", "a gap"),
    ]
    offsets = [f"{100 * i:08d}" for i in range(len(entries))]
    files = dict.fromkeys([f"{kind}.{pos}" for kind in ("data", "index") for pos in ("noun", "verb", "adj", "adv")], "")
    files |= dict.fromkeys(["noun.exc", "verb.exc", "adj.exc", "adv.exc", "index.sense"], "") | {
        "lexnames": "00\tnoun.Tops\t1\n"
    }
    for offset, (word, gloss) in zip(offsets, entries, strict=True):
        pointers = f"001 @ {offsets[0]} n 0000" if word == "badger" else "000"
        files["data.noun"] += f"{offset} 00 n 01 {word} 0 {pointers} | {gloss}".ljust(99) + "\n"
        files["index.noun"] += f"{word} n 1 0 1 0 {offset}\n"
        files["index.sense"] += f"{word}%1:00:00:: {offset} 1 0\n"
    for name, content in files.items():
        write(f"nltk_data/corpora/wordnet/{name}", content)
    write("nltk_data/corpora/omw-1.4/README", "")
    tagged = f'<wordnet><synset ofs="{offsets[3]}" pos="n"><gloss><def><wf><id sk="badger%1:00:00::"/></wf></def></gloss></synset></wordnet>'
    write("glosses/noun.xml.gz", gzip.compress(tagged.encode()))
    monkeypatch.setenv("NLTK_DATA", str(tmp_path / "nltk_data"))
    project("wordnet", glosses="glosses", walks=2, dimensions=8, workers=1)
    lexicon = read_pack(tmp_path / "output" / "wordnet.pack")
    gloss = Relation.GLOSS
    assert lexicon.edges.tolist() == [
        [1, 0, Relation.BROADER],
        [1, 0, gloss],
        [1, 2, gloss],
        [2, 3, gloss],
        [3, 1, gloss],
    ]
    assert lexicon.nodes.codes.shape == (4, 8) and lexicon.nodes.codes.any(axis=1).all()


def test_results_resume_only_under_the_same_setup(tmp_path):
    path = tmp_path / "metrics.json"
    assert [Results(path, {"model": model}).get("a", lambda v=v: v) for v, model in enumerate("xxy")] == [0, 0, 2]


def test_downsampling_keeps_exactly_t_occurrences():
    tokens = " ".join(downsampled(["cat dog cat"] * 50, ["Cat"], 10)).split()
    assert (tokens.count("cat"), tokens.count("dog"), len(tokens)) == (10, 50, 150)


def test_a_result_of_another_commit_is_measured_anew_unless_it_is_kept(tmp_path, monkeypatch):
    path = tmp_path / "metrics.json"
    older = {"setup": {}, "results": {"ours": 1, "rival/a": 1}, "stamps": dict.fromkeys(["ours", "rival/a"], "0.3.0")}
    srsly.write_json(path, older)
    monkeypatch.setattr(Results, "kept", ["rival/*"])
    assert [Results(path, {}).get(key, lambda: 2) for key in ("ours", "rival/a")] == [2, 1]
    assert srsly.read_json(path)["stamps"] == {"ours": stamp(), "rival/a": "0.3.0"}
    assert Results(path, {}).get("ours", lambda: 3) == 2


def test_the_results_pages_are_what_the_metrics_give(tmp_path):
    docs = shutil.copytree(ROOT / "docs", tmp_path / "docs")
    python("-m", "experiments.reporting.report", tmp_path / "nothing", docs, cwd=ROOT)
    for page in ("results.md", "papers.md"):
        assert (docs / page).read_text("utf8") == (ROOT / "docs" / page).read_text("utf8")
