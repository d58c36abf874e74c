import csv
import json
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest

import spacy_oov
from spacy_oov import FormatError, InputError, TermIndex
from tests.toy import TOPIC_WORDS

TERMS = {"M1": ["violin concert", "cello concert"], "W1": "winter storm", 7: {"fever tablet"}}


@pytest.fixture(scope="module")
def embedder(saved):
    return spacy_oov.load(saved)


def best(index, query):
    return index.search([query], n=1)[0][0]


def test_each_concept_appears_once_and_an_exact_name_wins(embedder):
    found, nothing = embedder.index(TERMS).search(["cello concert", None])
    assert found[0] == ("M1", "cello concert", 1) and sorted(map(str, (hit.id for hit in found))) == ["7", "M1", "W1"]
    assert nothing == [] and embedder.index(TERMS).search(["kitten"], min_score=0.5) == [[]]
    assert best(embedder.index(["turkey", "Turkey", "TURKEY"]), "Turkey").id == "Turkey"


@pytest.mark.parametrize(
    ("query", "right", "wrong"),
    [
        ("fever stage 4", "stage IV fever", "stage I fever"),
        ("fever type IIb", "fever type 2b", "fever type 2a"),
        ("β tablet", "beta tablet", "alpha tablet"),
        ("C# doctor", "doctor, C#", "doctor, C"),
        ("HER2- fever", "fever HER2-", "fever HER2+"),
        ("guitar ♥", "♥ guitar", "★ guitar"),
        ("truck kxtg9333", "KX-TG9333 truck", "KX-TG9334 truck"),
        ("trum-\npet", "trumpet", "pet"),
    ],
)
def test_details_decide(embedder, query, right, wrong):
    first, second = embedder.most_similar([query], 2, [wrong, right])[0]
    assert first.term == right and first.score > second.score


def test_saving_adding_and_threads(embedder, saved, tmp_path):
    index, queries = embedder.index(TERMS), ["violins", "cough", "blizzard", "tractor"]
    for i, word in enumerate(TOPIC_WORDS["vehicle"]):
        index.add({f"V{i}": word})
    index.add({"W1": "monsoon"})
    assert (len(index), best(index, "monsoon").id, best(index, "yacht").id) == (15, "W1", "V11")
    index.save(tmp_path / "terms.index")
    for other in (embedder.index(tmp_path / "terms.index"), pickle.loads(pickle.dumps(index))):
        assert other.search(queries) == index.search(queries)
    with ThreadPoolExecutor(4) as pool:
        assert [hit.id for hit in pool.map(lambda q: best(index, q), queries * 5)] == [
            best(index, q).id for q in queries
        ] * 5
    with pytest.warns(UserWarning, match="is rebuilt"):
        rebuilt = TermIndex.load(tmp_path / "terms.index", spacy_oov.load(saved, revise=True))
    assert [best(rebuilt, query).id for query in queries] == [best(index, query).id for query in queries]
    (tmp_path / "cut").write_bytes((tmp_path / "terms.index").read_bytes()[:-5])
    with pytest.raises(FormatError, match="cut short"):
        embedder.index(tmp_path / "cut")


def test_it_learns_synonyms_from_the_catalogue(embedder):
    rng = np.random.default_rng(0)
    stems = ["".join(rng.choice(list("bdgkmpvz"), 7)) for _ in range(300)]
    pairs = [("kitten", "tractor"), ("guitar", "fever")]
    terms = {(s, a): [f"{s} {a}", f"{s} {b}"] for s in stems[:-20] for a, b in pairs}
    terms |= {(s, a): [f"{s} {a}"] for s in stems[-20:] for a, _ in pairs}
    queries, truth = zip(*((f"{s} {b}", (s, a)) for s in stems[-20:] for a, b in pairs), strict=True)
    found = embedder.index(terms).search(queries, n=1)
    assert np.mean([hits[0].id == key for hits, key in zip(found, truth, strict=True)]) > 0.9
    assert embedder.index(terms).search(queries, n=1) == found


def test_a_large_catalogue_is_searched_by_clusters(embedder):
    words = [word for words in TOPIC_WORDS.values() for word in words]
    index = embedder.index(
        [f"{a} {b}" for a in words for b in words[::3] if a < b] + [f"{a} {i}" for a in words for i in range(9)]
    )
    assert best(index, "tractors butter").term == "butter tractor"
    assert len(index.search(["kitten"], n=2_000)[0]) == 2_000


def test_tables_and_mappings_are_not_read_as_their_keys(embedder, monkeypatch):
    assert embedder.most_similar(["trumpet"], 1, TERMS)[0][0].term.endswith("concert")
    assert np.array_equal(
        embedder.embed(pd.DataFrame({"guitar": ["kitten", np.nan]})), embedder.embed(["kitten", None])
    )
    with pytest.raises(InputError, match="mapping"):
        embedder.embed(TERMS)
    with pytest.raises(InputError, match="2 columns"):
        embedder.index(pd.DataFrame({"id": [1], "name": ["kitten"]}))
    monkeypatch.setattr("spacy_oov.search.catalogue.MOST_NAMES", 2)
    with pytest.raises(InputError, match="over 2 names"):
        embedder.index(TERMS)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("t.csv", "ID,Name,Synonyms\nM1,violin,fiddle\nW1,storm,\n"),
        ("t.tsv", "id\tname\nM1\tviolin\nM1\tfiddle\nW1\tstorm\n"),
        ("t.obo", '[Term]\nid: M1\nname: violin\nsynonym: "fiddle" RELATED []\n\n[Term]\nid: W1\nname: storm\n'),
    ],
)
def test_a_file_keeps_its_ids_and_synonyms(embedder, write, name, content):
    index = embedder.index(write(name, content))
    assert (len(index), best(index, "fidle")[:2]) == (2, ("M1", "fiddle"))


def test_the_commands(cli, saved, write, tmp_path):
    index, out = tmp_path / "terms.index", tmp_path / "matches.csv"
    cli("index", saved, write("t.csv", "id,name\nM1,violin\n=1+1,storm\n"), index)
    assert json.loads(cli("similar", saved, "cello", "--among", index, "--json"))[0]["matches"][0]["id"] == "M1"
    queries = write("q.csv", "no,query\n1,@storm\n2,kitten\n")
    cli("similar", saved, "--queries", queries, "--among", index, "--out", out, "-n", 1, "--min-score", 0.5)
    rows = list(csv.reader(out.read_text("utf-8-sig").splitlines()))
    assert [row[:4] for row in rows[1:]] == [["'@storm", "1", "'=1+1", "storm"], ["kitten", "", "", ""]]


@pytest.mark.models
def test_opposites_are_kept_apart():
    index = spacy_oov.load().index({"up": ["hypertension", "high blood pressure"], "down": "hypotension"})
    assert best(index, "low blood pressure").score < 0.8
    assert best(spacy_oov.load().index(["hypertension", "hypotension"]), "low blood pressure").id == "hypotension"


def test_whole_documents_are_read_to_their_end(tmp_path):
    opening = "We thank our customers for their patience while the team looked into this matter. " * 20
    endings = {
        "disk": "The disk controller times out.",
        "mail": "Attachments vanish from sent mail.",
        "font": "Glyphs blur.",
    }
    embedder = spacy_oov.load()
    embedder.index({key: opening + ending for key, ending in endings.items()}).save(tmp_path / "texts.index")
    index = embedder.index(tmp_path / "texts.index")
    index.add({"sound": opening + "The speakers crackle."})
    found = index.search(
        [f"{opening} My sent mail has lost its attachments", "disk timeout", "crackling speakers"], n=1
    )
    assert [hits[0].id for hits in found] == ["mail", "disk", "sound"]
