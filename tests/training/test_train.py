import json

import numpy as np
import pytest
import spacy
from spacy.tokens import DocBin
from spacy.training import Example

from spacy_oov import InputError
from spacy_oov.training.classifier import ridge
from spacy_oov.training.data import components_for, read_annotated
from spacy_oov.training.report import report_on_cats
from tests.toy import TOPIC_WORDS, toy_texts

TEXTS = toy_texts(90)
UNSEEN = toy_texts(60, seed=1)


def examples(nlp, texts=TEXTS):
    return [Example.from_dict(nlp.make_doc(text), {"cats": {topic: 1.0}}) for text, topic in texts]


def best(doc):
    return max(doc.cats, key=doc.cats.get)


def accuracy(nlp):
    return np.mean([best(nlp(text)) == topic for text, topic in UNSEEN])


@pytest.fixture
def classifying(nlp):
    nlp.add_pipe("oov_textcat").initialize(lambda: examples(nlp), nlp=nlp)
    return nlp


def test_the_classifier_learns_saves_and_doubts(classifying, tmp_path):
    assert accuracy(classifying) > 0.95
    assert max(classifying("qwxzk vbnmq zzkjh").cats.values()) < 0.5 < max(classifying(UNSEEN[0][0]).cats.values())
    classifying.to_disk(tmp_path)
    assert spacy.load(tmp_path)(UNSEEN[0][0]).cats == classifying(UNSEEN[0][0]).cats


def test_many_examples_are_solved_approximately(nlp, monkeypatch):
    monkeypatch.setattr(ridge, "EXACT", 30)
    nlp.add_pipe("oov_textcat").initialize(lambda: examples(nlp), nlp=nlp)
    assert len(nlp.get_pipe("oov_textcat").classifier().stages[0].landmarks) == 30 and accuracy(nlp) > 0.95


def test_a_label_without_examples_is_known_by_its_name(nlp):
    pets = [(text, "kitten") for text, topic in TEXTS if topic == "animal"][:5]
    nlp.add_pipe("oov_textcat").initialize(lambda: examples(nlp, pets), nlp=nlp, labels=["violin", "fever"])
    assert best(nlp("piano guitar")) == "violin"


def test_training_resumes_after_loading(classifying, tmp_path):
    classifying.to_disk(tmp_path)
    (loaded := spacy.load(tmp_path)).update(examples(loaded, [("zork blick", "nonsense")] * 2))
    assert best(loaded("zork blick")) == "nonsense" and accuracy(loaded) > 0.9


def test_every_format_gives_the_same_examples(write, nlp):
    for i, (text, topic) in enumerate(TEXTS):
        folder = write(f"classes/{topic}/{i:03}.txt", text).parents[1]
    paths = [
        folder,
        write("a.csv", "Id;Intent;Message\r\n" + "".join(f"1;{topic};{text}\r\n" for text, topic in TEXTS)),
        write("a.txt", "text\tlabel\n" + "".join(f"{text}\t{topic}\n" for text, topic in TEXTS)),
        write("a.jsonl", "".join(json.dumps({"text": text, "labels": [topic]}) + "\n" for text, topic in TEXTS)),
    ]
    for path in paths:
        assert sorted((doc.text, *doc.cats) for doc in read_annotated(path, nlp)) == sorted(TEXTS)


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.csv", "text,labels\na,x\nb,x;y\n", ["textcat_multilabel"]),
        ("a.csv", "text,labels\na,x\nb,y;z\n", ["textcat"]),
        ("a.tsv", "a\tDT\ncat\tNN\n\nit\tPRP\n", ["tagger"]),
        ("a.tsv", '"a"\t"O"\n"cat"\t"B-PET"\n\n"it"\t"O"\n', ["ner"]),
        ("a.txt", "a O\ncat B-PET\n", ["ner"]),
        ("a.conllu", "1\tcat\t_\tNOUN\tNN\t_\t0\troot\t_\t_\n", ["tagger"]),
    ],
)
def test_the_data_decides_the_component(write, nlp, name, content, expected):
    assert components_for(read_annotated(path := write(name, content), nlp), path) == expected


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "text,label\na,x\nb,X\n", "Every text .* has the label 'x'"),
        ("a.csv", "text,label\na,x\nb,\n", "line 3: the 'label' cell is empty"),
        ("a.iob", "a O\ncat B-PET\nsat Q-PET\n", "line 3: expected a word and then a tag"),
        ("a.tsv", "O\ta\nB-PET\tcat\n\nO\tit\n", "a word and then its IOB tag"),
        ("a.jsonl", '{"text": "a"}\n', "line 1: no label"),
    ],
)
def test_bad_data_is_named(write, nlp, name, content, message):
    with pytest.raises(InputError, match=message):
        components_for(read_annotated(path := write(name, content), nlp), path)


def test_the_report():
    pairs = [({gold: 1}, {given: 0.3}) for gold, given in ("aa", "aa", "ab", "bb")]
    report = report_on_cats("textcat", pairs, "")
    assert (report.score, report.confusions()) == (0.75, [("a", "b", 1)])
    assert report.labels() == [("b", pytest.approx(2 / 3), 1), ("a", 0.8, 3)]


def test_the_command_learns_from_a_lone_example(cli, saved, write, tmp_path):
    rows = "".join(
        f"{text},{topic}\n" for text, topic in [*TEXTS, ("zork blick", "lone"), ("kitten puppy rabbit", "music")]
    )
    said = cli("train", saved, write("t.csv", "text,label\n" + rows), tmp_path / "out")
    nlp = spacy.load(tmp_path / "out")
    assert accuracy(nlp) > 0.95 and best(nlp("zork blick")) == "lone"
    # The last example is mislabelled, so only a score on what it has learned from could be 1.
    assert nlp.meta["performance"]["textcat_accuracy"] < 1 and "weakest labels" in said


@pytest.mark.parametrize("plain", [[], ["--plain"]])
def test_the_command_trains_what_a_docbin_is_annotated_for(cli, saved, nlp, tmp_path, plain):
    docs = list(nlp.pipe(text for text, _ in TEXTS))
    for doc, (_, topic) in zip(docs, TEXTS, strict=True):
        doc.ents = [spacy.tokens.Span(doc, t.i, t.i + 1, "PET") for t in doc if t.text in TOPIC_WORDS["animal"]]
        doc.cats = {topic: 1.0}
    DocBin(docs=docs).to_disk(data := tmp_path / "t.spacy")
    cli("train", saved, data, tmp_path / "out", "--dev", data, "--steps", 30, *plain)
    trained = spacy.load(tmp_path / "out")
    assert trained.pipe_names == ["oov_vectors", "tok2vec", "ner", "textcat"][len(plain) :]
    assert trained.meta["performance"]["ner_f1"] > 0.8 and accuracy(trained) > 0.8
