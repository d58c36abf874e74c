"""Every code block of the README and docs/ runs, and prints what its comments say.

The files that a page names are made in miniature. In commands, a toy table stands in for a large pipeline.
"""

import gzip
import json
import re
import shlex
import zipfile

import pytest
import spacy
from spacy.tokens import Doc, DocBin
from thinc.api import Config

from spacy_oov.sources.table.vector_files import write_vectors
from tests.conftest import ROOT, python
from tests.toy import TOPIC_WORDS, toy_pipeline, toy_table, toy_texts

pytestmark = pytest.mark.models

BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
PAGES = [page for page in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))) if BLOCK.search(page.read_text("utf8"))]
NEED_A_NETWORK = ("python -m spacy download", "python -m spacy project assets")


@pytest.fixture
def files(tmp_path, write, monkeypatch):
    monkeypatch.chdir(tmp_path)
    texts = [text for text, _ in toy_texts(40)]
    for name in ("texts.txt", "notes.txt", "abstracts.txt", "terms.txt"):
        write(name, "\n".join([*texts, "I flew to Chicgao"]))
    brands = ["Uniqlo", "Red Wing", "Zara", "Everlane", "Madewell"]
    write("posts.txt", "\n".join(f"{text} from {brands[i % 5]} today" for i, text in enumerate(texts)))
    write("terms.csv", "id,term,synonyms\n1,heart attack,myocardial infarction\n2,asthma,\n")
    for seed, name in enumerate(("tickets.csv", "march.csv", "new.csv")):
        write(name, "text,label\n" + "".join(f"{text},{topic}\n" for text, topic in toy_texts(40, seed)))
    write("pairs.tsv", "kitten\trabbit\t9\nkitten\tguitar\t1\nviolin\tpiano\t8\nviolin\tfever\t2\nbunny\trabbit\t10\n")
    write("diseases.obo", '[Term]\nid: D:1\nname: zork\ndef: "A fever with a cough." []\n')
    write("omw-1.4/fra/wn-data-fra.tab", "# Toy\tfra\n01885498-n\tfra:lemma\tbadger\n")
    entry = {"word": "zork", "lang_code": "en", "pos": "noun", "senses": [{"glosses": ["A trumpet."]}]}
    write("kaikki-english.jsonl.gz", gzip.compress(json.dumps(entry).encode()))
    write_vectors(toy_table(), tmp_path / "crawl-300d-2M.vec")
    with zipfile.ZipFile("crawl-300d-2M.vec.zip", "w") as archive:
        archive.write("crawl-300d-2M.vec")
    toy_pipeline().to_disk("english"), toy_pipeline("fr").to_disk("toy-french")
    vocab, animals = spacy.blank("en").vocab, TOPIC_WORDS["animal"]
    docs = [Doc(vocab, text.split(), ents=["B-PET" if w in animals else "O" for w in text.split()]) for text in texts]
    for name in ("train.spacy", "dev.spacy"):
        DocBin(docs=docs).to_disk(name)


def run_line(line, cli):
    program, *arguments = shlex.split(line, comments=True)
    if program == "spacy-oov":
        toys = {"en_core_web_lg": "english", "fr_core_news_md": "toy-french"}
        steps = ["--steps", 5] if "--terms" in arguments else []
        cli(*(toys.get(argument, argument) for argument in arguments), *steps)
    elif program == "pip":
        python("-m", "pip", *arguments[:2], "--dry-run", "--no-deps", "--no-build-isolation", cwd=ROOT)
    elif line.startswith("python -m spacy project run"):  # tests/project runs the workflows
        assert "Running workflow" in python(*arguments, "--dry", cwd=ROOT)
    elif not line.startswith(NEED_A_NETWORK):
        assert program == "python"
        python(*arguments, *(["--training.max_steps", 2] if "train" in arguments else []))


@pytest.mark.filterwarnings("error::DeprecationWarning:spacy_oov", "error::FutureWarning")
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_code_blocks(page, files, cli, write, capsys):
    names = {}
    for language, code in BLOCK.findall(page.read_text("utf8")):
        if language == "python":
            capsys.readouterr()
            exec(code, names)
            assert capsys.readouterr().out.splitlines() == re.findall(r"^print\(.*\)  # (.*)$", code, re.MULTILINE)
        elif language == "sh":
            for line in code.splitlines():
                run_line(line, cli)
        elif language == "csv":
            write("terms.csv", code)
        elif language == "ini":
            options = Config().from_str(f"[initialize]\n[initialize.components]\n{code}")["initialize"]["components"]
            (component := toy_pipeline().add_pipe("oov_vectors")).initialize(**options["oov_vectors"], wordnet=False)
            assert component.embedder.lookup(["zork"]).sources == ["diseases"]
        else:
            assert language == "text"
