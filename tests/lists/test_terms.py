"""From examples to a list, and from a list to a recogniser."""

import json
import random

import pytest
import spacy

import spacy_oov
from spacy_oov.lists.term_lists import read_term_list
from tests.cli.test_loop import rows_of
from tests.toy import TOPIC_WORDS

PETS = [*TOPIC_WORDS["animal"][:9], "zorbani", "Red Wing"]
OTHERS = [word for topic, words in TOPIC_WORDS.items() if topic != "animal" for word in words]


def posts(count=500):
    rng = random.Random(0)
    frames = ["we fed the {} today", "my {} sleeps a lot", "a vet saw the {} twice"]
    return [
        f"{' '.join(rng.sample(OTHERS, 4))} and {rng.choice(frames).format(rng.choice(PETS))}" for _ in range(count)
    ]


@pytest.fixture
def texts(write):
    return write("posts.txt", "\n".join(posts()))


def test_a_list_grows_by_names_and_phrases_and_not_by_their_parts(saved, texts, cli, tmp_path):
    like = [f"--like={pet}" for pet in PETS[:3]]
    cli("terms", saved, texts, *like, "--label", "PET", "--top", 12, "--out", tmp_path / "pets.csv")
    header, *rows = rows_of(tmp_path / "pets.csv")
    assert header == ["term", "label", "score", "mentions", "example"]
    assert [row[0] for row in rows[:3]] == PETS[:3] and {row[0] for row in rows} >= set(PETS)
    assert {"Red", "Wing"}.isdisjoint(row[0] for row in rows)
    assert all(row[1] == "PET" and row[0] in row[4] for row in rows)
    assert int(rows[0][3]) == sum(post.split().count(PETS[0]) for post in posts())

    cli("terms", saved, texts, "--like", tmp_path / "pets.csv", "--top", 1, "--out", tmp_path / "pets.jsonl")
    ruler = spacy.blank("en")
    ruler.add_pipe("entity_ruler").from_disk(tmp_path / "pets.jsonl")
    assert [(e.text, e.label_) for e in ruler("A RED WING flew").ents] == [("RED WING", "PET")]


def test_from_python_with_a_term_that_the_texts_lack(saved):
    embedder = spacy_oov.load(saved)
    absent = TOPIC_WORDS["animal"][-1]
    with pytest.warns(UserWarning, match=absent):
        given, *found = embedder.terms(posts(), like=[absent], unlike=["violin"], top=4)
    assert (given.term, given.mentions) == (absent, 0)
    assert len(found) == 4 and {term.term for term in found} <= set(PETS)
    assert "zorbani" in [term.term for term in embedder.terms(posts(), top=15)]


@pytest.mark.parametrize(
    "name, content",
    [
        ("a.csv", "term,label\nRed Wing,BRAND\nZara,BRAND\n"),
        ("a.csv", "\ufeffMy brands\r\n\r\nLabel;Term;score\r\nBRAND;Red Wing;1\r\n;;\r\nbrand;Zara;0.4\r\n"),
        ("a.tsv", "name\ttype\tsynonyms\nRed Wing\tBRAND\tZara\n"),
        ("a.jsonl", '{"label":"BRAND","pattern":[{"ORTH":"Red"},{"ORTH":"Wing"}]}\n{"label":"BRAND","pattern":"Zara"}'),
    ],
)
def test_a_list_in_any_shape(name, content, write):
    assert [item[:2] for item in read_term_list(write(name, content), "en")] == [
        ("Red Wing", "BRAND"),
        ("Zara", "BRAND"),
    ]


def test_a_recogniser_finds_what_its_list_lacks(saved, texts, cli, write, tmp_path, caplog):
    listed = write("pets.csv", "term,label\n" + "".join(f"{pet},PET\n" for pet in [*PETS[:7], "wombat"]))
    said = cli("train", saved, texts, tmp_path / "model", "--terms", listed, "--steps", 30)
    assert "F1" not in said and "Never matched: wombat" in caplog.text
    nlp = spacy.load(tmp_path / "model")
    for pet in (PETS[0], PETS[8]):
        (entity,) = nlp(f"violin fever and we fed the {pet} today").ents
        assert entity.text == pet and 0 < entity._.oov_score < 1


def test_own_labels_win_over_the_list(saved, cli, write, tmp_path):
    starts = {post: post.rfind(PETS[0]) for post in posts(300)}
    records = [
        {"text": post} | ({"label": [[start, start + len(PETS[0]), "CAT"]]} if start >= 0 else {})
        for post, start in starts.items()
    ]
    data = write("t.jsonl", "\n".join(map(json.dumps, records)))
    cli("train", saved, data, tmp_path / "model", "--terms", write("pets.txt", "\n".join(PETS)), "--steps", 80)
    doc = spacy.load(tmp_path / "model")(f"violin fever and my {PETS[0]} sleeps a lot")
    assert [entity.label_ for entity in doc.ents] == ["CAT"]


def test_a_list_that_hardly_matches_is_refused(saved, texts, cli, write, tmp_path):
    said = cli("train", saved, texts, tmp_path / "model", "--terms", write("a.txt", "wombat\nemu\n"), fails=True)
    assert "matches the texts 0 times" in said and not (tmp_path / "model").exists()
