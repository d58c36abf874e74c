"""Each builder of the shipped data runs on tiny inputs, and writes a file that the package can read."""

import gzip
import json
import random
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from experiments import assets
from experiments.building import (
    builtin_fit,
    builtin_table,
    contexts,
    corrector_data,
    corrector_languages,
    english_words,
    speller_data,
    train_corrector,
    train_speller,
    train_stems,
    word_pairs,
    wordnet_links,
)
from experiments.building.emoji_keywords import write_keywords
from experiments.datasets import names
from experiments.datasets.manuals import MANUALS
from spacy_oov.sources.knowledge.build import emoji
from spacy_oov.sources.table import builtin
from spacy_oov.sources.table.spacy_tables import blank_pipeline
from spacy_oov.sources.table.table import Table
from spacy_oov.spelling.building import synthetic
from spacy_oov.util.arrays import Network
from spacy_oov.vectors.fitting.contexts import SAMPLE_FORMAT
from spacy_oov.vectors.fitting.speller import read_networks
from spacy_oov.vectors.stored import FORMAT

pytestmark = pytest.mark.project
HERE = Path()


@pytest.fixture(scope="module")
def listed():
    """The builtin table's lower-case words with their rows, the commonest first."""
    table = builtin.builtin_table()
    pairs = zip(table.words, table.rows.tolist(), strict=True)
    return {word: table.data[row] for word, row in pairs if word.isascii() and word.isalpha() and word.islower()}


@pytest.fixture(scope="module")
def table(listed):
    words = list(listed)[:12_000]
    return Table(words, np.arange(len(words)), np.array([listed[word][:48] for word in words]))


@pytest.fixture(scope="module")
def model(table, tmp_path_factory):
    path = tmp_path_factory.mktemp("builders") / "model"
    blank_pipeline(table, "en").to_disk(path)
    return str(path)


@pytest.fixture
def inputs(listed, write, tmp_path, monkeypatch):
    """Made-up files in the place of the assets, the manuals and the lists of names."""
    rng = random.Random(0)
    words = list(listed)
    common, rare = words[:1_500], words[20_000:]
    sentences = [
        [*rng.sample(common, 4), "the", *rng.sample(common, 3), rng.choice(rare), "i", "don't", "."]
        for _ in range(3_200)
    ]
    sentences[0][2:5] = "NASA", "API", "B2"
    texts = [" ".join(sentence) for sentence in sentences]
    trees = [
        f"# text = {' '.join(sentence)}\n"
        + "".join(f"{i}\t{word}\t_\t{ {6: 'NOUN', 9: 'PROPN'}.get(i, 'X')}\t_\t_\t0\t_\t_\t_\n" for i, word in enumerate(sentence, 1))
        for sentence in sentences
    ]  # fmt: skip
    write("tagging/ud-ewt/en_ewt-ud-train.conllu", "\n".join(trees) + "\n")
    for name, label in (("BC5CDR-train.tsv", "B-Chemical"), ("wnut17train.conll", "B-person")):
        tagged = ["".join(f"{w}\t{label if i == 8 else 'O'}\n" for i, w in enumerate(words)) for words in sentences]
        write(f"entities/{name}", "\n".join(tagged))
    write("intents/banking77-train.csv", "text,category\n" + "".join(f"{text},a\n" for text in texts))
    meant = [word for word in common if len(word) > 5][:200]
    write("noise/toefl-spell-even.txt", "".join(f"{synthetic.typo(word, rng)}->{word}\n" for word in meant))
    for kind in ("american", "british"):
        write(f"usr/share/dict/{kind}-english-large", "\n".join([*words[:3_000], "iPhone"]))
    coined = [synthetic.coined_name(meant, rng).title() for _ in range(400)]
    by_kind = {kind: coined[i::4] for i, kind in enumerate(("people", "places", "drugs", "brands"))}
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(assets, "listed", dict)
    for module in (names, english_words):
        monkeypatch.setattr(module, "names_to_learn", lambda data, brands: by_kind)
    for module in (english_words, corrector_data):
        monkeypatch.setattr(module, "technical_texts", lambda debian: dict.fromkeys([*MANUALS, "docstrings"], texts))
    return texts


def test_the_builtin_table(model, tmp_path):
    builtin_table.builtin_table(tmp_path / "out", model, size=2_000)
    packed = builtin.FORMAT.loads(gzip.decompress((tmp_path / "out").read_bytes()), "out")
    assert len(packed.codes) == 2_000 and "house" in packed.words.tolist()


def test_the_builtin_fit(model, table, tmp_path, monkeypatch):
    small = blank_pipeline(Table(table.words[:6_000], table.rows[:6_000], table.data[:6_000]), "en").vocab
    monkeypatch.setattr(builtin_fit, "StringStore", lambda: small.strings)
    monkeypatch.setattr(builtin_fit, "builtin_vectors", lambda strings: small.vectors)
    builtin_fit.builtin_fit(tmp_path / "out", model)
    fit = FORMAT.map(tmp_path / "out").fit
    assert len(fit.table_index.rows) == 6_000 and fit.confidence.network is not None


def test_the_sample_of_contexts(inputs):
    contexts.contexts(HERE, Path("out"))
    sample = SAMPLE_FORMAT.loads(gzip.decompress(Path("out").read_bytes()), "out")
    assert set(sample.words.take(sample.targets)) < set(" ".join(inputs).lower().split())


def test_the_emoji_keywords(write, tmp_path):
    content = {"annotations": {"annotations": {"🐱": {"tts": ["cat face"], "default": ["pet"]}}}}
    for lang in emoji.LANGUAGES:
        write(f"annotations/{lang}/annotations.json", json.dumps(content))
    write_keywords(tmp_path, tmp_path / "out")
    assert json.loads(gzip.decompress((tmp_path / "out").read_bytes()))["en"] == {"🐱": ["cat face", "pet"]}


def test_the_english_words(inputs, capsys):
    english_words.english_words(HERE, HERE, HERE, Path("out"))
    assert "3,001 words" in capsys.readouterr().out and Path("out").stat().st_size


def test_the_word_pairs(inputs):
    word_pairs.word_pairs(HERE, Path("out.npz"))
    with np.load("out.npz") as stored:
        assert stored["information"].min() < 0 < stored["information"].max()


def test_the_wordnet_links(write, tmp_path, monkeypatch):
    def nltk_file(corpus, name, folder):
        return write(Path(name).name, "# Wordnet\tdeu\thttps://example.org\tMIT\n02084071-n\tdeu:lemma\tHund\n")

    monkeypatch.setattr(wordnet_links, "LANGUAGES", "de deu -")
    monkeypatch.setattr(wordnet_links, "nltk_file", nltk_file)
    wordnet_links.wordnet_links(tmp_path / "out.zip")
    with zipfile.ZipFile(tmp_path / "out.zip") as archive:
        assert archive.read("de").split() == [b"Hund"]


def test_the_stems(model, tmp_path, monkeypatch):
    monkeypatch.setattr(train_stems, "_STEPS", 20)
    monkeypatch.setattr(train_stems, "_WORDS", 200)
    train_stems.train_stems(tmp_path / "out", model)
    network = Network.of(json.loads((tmp_path / "out").read_text("utf8")))
    assert network(network.centres[None]).any()


def test_the_speller(inputs, model, monkeypatch):
    def few(*arguments):
        groups = [group for group in speller_data.groups(*arguments) if group.items]
        return [replace(group, items=group.items[:60]) for group in groups]

    monkeypatch.setattr(train_speller, "groups", few)
    monkeypatch.setattr(train_speller, "_STEPS", 20)
    train_speller.train_speller(HERE, HERE, Path("out"), model)
    assert "one edit" in read_networks(json.loads(Path("out").read_text("utf8")))["typo_cues"]


def test_the_corrector(inputs, monkeypatch):
    examples = train_corrector.examples
    monkeypatch.setattr(train_corrector, "examples", lambda g, *rest: examples(g._replace(texts=g.texts[:15]), *rest))
    monkeypatch.setattr(train_corrector, "LANGUAGES", ["nl"])
    monkeypatch.setattr(train_corrector, "_STEPS", 20)
    monkeypatch.setattr(corrector_languages, "_texts", lambda *_: ["Wij hebben het huis gisteren verkocht."] * 40)
    monkeypatch.setattr(corrector_data, "europarl", lambda lang: inputs)
    train_corrector.train_corrector(HERE, HERE, HERE, Path("out"), large="builtin")
    assert "speller: chance" in json.loads(Path("out").read_text("utf8"))["cues"]
