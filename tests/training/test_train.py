import json
import random

import numpy as np
import pytest
import spacy
from spacy.tokens import DocBin
from spacy.training import Example

from spacy_oov import InputError
from spacy_oov.training import trainer
from spacy_oov.training.classifier import ridge
from spacy_oov.training.components import add_anew, blocks_for
from spacy_oov.training.data import Dataset
from spacy_oov.training.text_language import language_note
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
        assert sorted((item.text, *item.labels) for item in Dataset.read(path, nlp).examples) == sorted(TEXTS)


def test_one_class_is_too_few(cli, saved, write, tmp_path):
    data = write("a.csv", "text,label\na,x\nb,X\n")
    assert "has the label 'x'" in cli("train", saved, data, tmp_path / "out", fails=True)


def test_rows_count_as_often_as_they_are_repeated_and_epochs_once(nlp):
    votes = examples(nlp, [("zork", "animal")] * 19 + [("zork", "music")])
    nlp.add_pipe("oov_textcat").initialize(lambda: examples(nlp) + votes, nlp=nlp)
    cats = nlp("zork").cats
    for _ in range(30):
        nlp.update(votes[-1:])
    assert cats == nlp("zork").cats and cats["animal"] > 0.8 and cats["music"] < 0.15


@pytest.mark.parametrize("exact", [3_000, 30])
def test_a_label_that_is_left_out_is_unknown(nlp, monkeypatch, exact):
    monkeypatch.setattr(ridge, "EXACT", exact)
    cats = [
        {name: float(name == own) for name in TOPIC_WORDS if name != "animal" or i < 25}
        for i, (_, own) in enumerate(TEXTS)
    ]
    partial = [Example.from_dict(nlp.make_doc(t), {"cats": own}) for (t, _), own in zip(TEXTS, cats, strict=True)]
    nlp.add_pipe("oov_textcat_multilabel").initialize(lambda: partial, nlp=nlp)
    assert np.mean([(nlp(text).cats["animal"] > 0.5) == (topic == "animal") for text, topic in UNSEEN]) > 0.95


def test_the_threshold_is_chosen_and_saved_unless_it_is_set(expanded, tmp_path):
    rng = random.Random(0)
    cats = [{name: float(name == own and rng.random() < 0.4) for name in TOPIC_WORDS} for _, own in TEXTS * 2]
    texts = [text for text, _ in toy_texts(len(cats) // 2)] + [text + " zork" for text, _ in TEXTS]
    for config, is_right in (({}, lambda found: found < 0.4), ({"threshold": 0.5}, lambda found: found == 0.5)):
        nlp = expanded()
        noisy = [Example.from_dict(nlp.make_doc(text), {"cats": own}) for text, own in zip(texts, cats, strict=True)]
        nlp.add_pipe("oov_textcat_multilabel", "cats", config=config).initialize(noisy.copy, nlp=nlp)
        nlp.to_disk(tmp_path)
        assert is_right(spacy.load(tmp_path).get_pipe("cats").cfg["threshold"])


@pytest.mark.parametrize("exact", [3_000, 30])
def test_copies_do_not_raise_the_score(nlp, write, monkeypatch, exact):
    monkeypatch.setattr(ridge, "EXACT", exact)
    rng = random.Random(0)
    rows = [(" ".join("".join(rng.choices("abcdefgh", k=6)) for _ in range(5)), rng.choice("xy")) for _ in range(150)]
    content = "".join(f"{text},{label}\nRe: {text} thanks,{label}\n" for text, label in rows)
    data = Dataset.read(write("t.csv", "text,label\n" + content), nlp)
    ((_, report, predictions),), _ = trainer.train(nlp, data, for_review=True)
    assert len(predictions) == 300 and report.score < 0.65
    held_out, rest = (
        {e.text.split()[-2 - e.text.startswith("Re")] for e in part.examples} for part in data.split(60, rng)
    )
    assert len(held_out) == 30 and held_out.isdisjoint(rest)


def test_one_more_example_does_no_harm(classifying, tmp_path):
    classifying.to_disk(tmp_path)
    (loaded := spacy.load(tmp_path)).update(examples(loaded, [("the of and violin", "animal")]))
    shifts = [loaded(text).cats["animal"] - classifying(text).cats["animal"] for text, _ in UNSEEN]
    assert np.mean(np.abs(shifts)) < 0.02


@pytest.mark.parametrize(("cats", "message"), [({"a": 2}, "Give a string, and 0 or 1"), ({"a": 1, "b": 1}, "several")])
def test_bad_cats_are_refused(nlp, cats, message):
    with pytest.raises(InputError, match=message):
        nlp.add_pipe("oov_textcat").initialize(lambda: [Example.from_dict(nlp.make_doc("a"), {"cats": cats})])


def test_long_spans_can_be_found(nlp, write):
    line = json.dumps({"text": "a b c d e f", "label": [[0, 9, "LONG"], [2, 3, "SHORT"]]})
    add_anew(nlp, blocks_for(nlp, Dataset.read(write("a.jsonl", line), nlp), plain=False))
    assert nlp.get_pipe_config("spancat")["suggester"]["sizes"] == [1, 5]


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("我的卡还没有到", "zh_core_web_md"),
        ("لم تصل البطاقة إلى البيت", "cc.ar.300"),
        ("pls refnd asap, card n/a", None),
    ],
)
def test_texts_in_another_language_are_noticed(text, advice):
    note = language_note([text] * 5, "en")
    assert advice in note if advice else note is None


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
    assert trained.pipe_names == ["oov_vectors", "ner", "textcat"][len(plain) :]
    assert trained.meta["performance"]["ner_f1"] > 0.8 and accuracy(trained) > 0.8
