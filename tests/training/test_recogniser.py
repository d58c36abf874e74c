"""A recogniser from `train`: in other pipelines, with scores, reviewed, and on long documents."""

import json
import random

import pytest
import spacy

import spacy_oov
from spacy_oov.cli import main
from tests.cli.test_loop import rows_of
from tests.toy import TOPIC_WORDS, toy_pipeline
from tests.training.test_reading import lines

PETS = TOPIC_WORDS["animal"][:8]


def records(count, seed=0):
    rng = random.Random(seed)
    others = [word for topic, words in TOPIC_WORDS.items() if topic != "animal" for word in words]
    made = []
    for _ in range(count):
        before, after = (" ".join(rng.sample(others, 4)) for _ in range(2))
        pet = rng.choice(PETS)
        start = len(before) + 1
        made.append({"text": f"{before} {pet} {after}.", "label": [[start, start + len(pet), "PET"]]})
    return made


def found(nlp, record):
    return [[e.start_char, e.end_char, e.label_] for e in nlp(record["text"]).ents]


@pytest.fixture(scope="module")
def model(saved, tmp_path_factory):
    folder = tmp_path_factory.mktemp("recogniser")
    (folder / "t.jsonl").write_text(lines(records(60)))
    with pytest.raises(SystemExit, match="0"):
        main(["train", str(saved), str(folder / "t.jsonl"), str(folder / "model"), "--steps", "25"])
    return folder / "model"


def test_it_gives_the_same_entities_beside_another_tok2vec(model):
    source = spacy.load(model)
    host = toy_pipeline()
    host.add_pipe("tok2vec")
    host.initialize()
    host.add_pipe("oov_vectors", source=source)
    host.add_pipe("ner", name="pets", source=source)
    assert [found(host, record) for record in records(10, 1)] == [record["label"] for record in records(10, 1)]


def test_it_refuses_a_pipeline_without_its_vectors(model):
    host = toy_pipeline()
    with pytest.raises((spacy_oov.OOVError, ValueError), match="oov_vectors"):
        host.add_pipe("ner", source=spacy.load(model))
        host("a kitten sat")


def test_keep_adds_to_the_models_own(model, cli, write, tmp_path):
    violins = [{"text": f"{r['text'][:-1]} violin", "label": []} for r in records(40, 2) if "violin" not in r["text"]]
    for record in violins:
        record["label"] = [[len(record["text"]) - 6, len(record["text"]), "THING"]]
    cli("train", model, write("t.jsonl", lines(violins)), tmp_path / "both", "--keep", "--steps", 25)
    assert {e.label_ for e in spacy.load(tmp_path / "both")(violins[0]["text"]).ents} == {"PET", "THING"}


def test_predict_writes_a_score_and_the_words_for_each_entity(model, cli, write, tmp_path):
    texts = write("n.csv", "text\n" + "".join(f"{record['text']}\n" for record in records(3, 1)))
    cli("predict", model, texts, "--out", tmp_path / "o.csv")
    header, first, *_ = rows_of(tmp_path / "o.csv")
    row = dict(zip(header, first, strict=True))
    ((start, end, _),) = json.loads(row["predicted"])
    (score,) = json.loads(row["score"])
    assert 0.5 < score < 1 and row["text"][start:end] in row["entity_words"]
    assert spacy.load(model)(row["text"]).ents[0]._.oov_score == pytest.approx(score, abs=1e-3)
    cli("predict", model, texts, "--out", tmp_path / "none.csv", "--min-score", 1)
    assert {cells[1] for cells in rows_of(tmp_path / "none.csv")[1:]} == {"[]"}


def test_a_forgotten_entity_leads_the_review_which_mends_it(saved, cli, write, tmp_path):
    data = records(60)
    ((start, end, _),) = data[7]["label"]
    data[7]["label"] = []
    path = write("t.jsonl", lines(data))
    cli("train", saved, path, tmp_path / "model", "--steps", 25, "--review", tmp_path / "r.csv")
    header, first, *_ = rows_of(tmp_path / "r.csv")
    row = dict(zip(header, first, strict=True))
    assert (row["row"], row["words"], row["label"], row["predicted"]) == ("8", data[7]["text"][start:end], "", "PET")
    mended = write("mended.csv", ",".join(header) + "\n" + ",".join((row | {"label": "PET"}).values()) + "\n")
    said = cli("train", saved, path, mended, tmp_path / "again", "--steps", 25, "--json")
    assert json.loads(said)["ner"]["labels"][0]["examples"] == 60


def test_a_few_long_documents_get_a_score(saved, cli, write, tmp_path):
    documents = []
    for seed in range(4):
        text, marks = "", []
        for record in records(60, seed):
            marks += [[start + len(text), end + len(text), label] for start, end, label in record["label"]]
            text += record["text"] + "\n"
        documents.append({"text": text, "label": marks})
    said = cli("train", saved, write("t.jsonl", lines(documents)), tmp_path / "model", "--steps", 50, "--json")
    assert json.loads(said)["ner"]["score"] > 0.9


def test_evaluate_counts_the_learned_texts(model, cli, write):
    said = cli("evaluate", model, write("e.jsonl", lines([*records(60), *records(60, 5)])), "--json")
    assert 45 <= json.loads(said)["ner"]["learned"] <= 75


def test_a_models_own_labels_get_no_score(model, saved, cli, write, tmp_path):
    cli("predict", model, write("n.jsonl", lines(records(30, 3))), "--out", tmp_path / "o.jsonl")
    said = cli("train", saved, tmp_path / "o.jsonl", tmp_path / "next", "--column", "label=predicted", "--steps", 5)
    assert "F1" not in said and spacy.load(tmp_path / "next").meta["performance"] == {}
