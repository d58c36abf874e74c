"""Files as they are really published."""

import io
import json
import zipfile

import numpy as np
import pytest

from spacy_oov import InputError
from spacy_oov.files.texts import read_texts
from spacy_oov.sources.knowledge.donor_table import DonorTable
from spacy_oov.sources.knowledge.lexicon import Relation
from spacy_oov.sources.knowledge.readers import read_knowledge
from spacy_oov.sources.table.frequency import in_frequency_order
from spacy_oov.sources.table.table import Table


def concepts(lexicon):
    return [
        (lexicon.words.take(lexicon.members[i]), lexicon.words.take(lexicon.glosses[i]))
        for i in range(len(lexicon.ids))
    ]


def zipped(**members):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def test_an_archive_is_judged_by_its_member(write):
    members = {"licensed_drugs.csv": "term,definition\nzork,fever tablet\n", "LICENSE.txt": "MIT", "README": ""}
    assert concepts(read_knowledge(write("terms.zip", zipped(**members)), "en")) == [(["zork"], ["fever", "tablet"])]
    assert list(read_texts(write("texts.zip", zipped(**{"a.jsonl": '{"text": "a cat"}'})))) == ["a cat"]


def test_a_spreadsheet_of_texts(write):
    assert list(read_texts(write("t.csv", 'id;Review Text;label\n1;"a cat; a dog";x\n2;;y\n'))) == ["a cat; a dog", ""]
    odd = write("u.csv", "id,Frage\n1,a cat\n")
    assert list(read_texts(odd, {"text": "frage"})) == ["a cat"]
    with pytest.raises(InputError, match=r"Found: id, Frage\. Pass --column text="):
        list(read_texts(odd))


@pytest.mark.parametrize(
    "header",
    ["Title,Meaning", "Abbreviation/Shorthand,Meaning", "Preferred Label,Definitions", "Term Name,Short Description"],
)
def test_headings(write, header):
    assert concepts(read_knowledge(write("g.csv", f"{header}\nBLX,lazy dog\n"), "en")) == [(["BLX"], ["lazy", "dog"])]


def test_named_columns_and_bioportals_parents(write):
    named = read_knowledge(write("g.csv", "Kürzel,Sinn\nBLX,lazy dog\n"), "en", {"term": "Kürzel", "synonyms": "Sinn"})
    assert concepts(named) == [(["BLX", "lazy dog"], [])]
    rows = (
        "http://x/1,animal,false,http://owl/Thing\nhttp://x/2,zork,false,http://x/1\nhttp://x/3,old,true,http://x/1\n"
    )
    lexicon = read_knowledge(write("b.csv", "Class ID,Preferred Label,Obsolete,Parents\n" + rows), "en")
    assert (lexicon.ids.tolist(), lexicon.edges.tolist()) == (["http://x/1", "http://x/2"], [[1, 0, Relation.BROADER]])


SKOS = {
    "t.ttl": """@prefix s: <http://www.w3.org/2004/02/skos/core#> .
        <http://x/1> s:prefLabel "animal"@en, "Tier"@de .
        <http://x/2> s:prefLabel "zork"@en-GB ; s:altLabel "zorky" ; s:definition "lazy dog"@en ; s:broader <http://x/1> .""",
    "t.xml": """<r:RDF xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:s="http://www.w3.org/2004/02/skos/core#">
        <s:Concept r:about="http://x/1"><s:prefLabel>animal</s:prefLabel><s:narrower r:resource="http://x/2"/></s:Concept>
        <s:Concept r:about="http://x/2"><s:prefLabel xml:lang="en">zork</s:prefLabel><s:altLabel>zorky</s:altLabel>
        <s:definition>lazy dog</s:definition></s:Concept></r:RDF>""",
}


@pytest.mark.parametrize("name", SKOS)
def test_skos(write, name):
    lexicon = read_knowledge(write(name, SKOS[name]), "en")
    assert concepts(lexicon) == [(["animal"], []), (["zork", "zorky"], ["lazy", "dog"])]
    assert lexicon.edges.tolist() == [[1, 0, Relation.BROADER]]
    with pytest.raises(InputError, match="is not valid"):
        read_knowledge(write(name, SKOS[name][:-12]), "en")


def test_obo_graphs_is_named(write):
    with pytest.raises(InputError, match=r"OBO Graphs JSON.*\.obo"):
        read_knowledge(write("o.json", json.dumps({"graphs": [{"nodes": []}]}, indent=2)), "en")


@pytest.fixture
def wiktionary(write):
    def read(lang, *entries, code=None):
        lines = [
            {
                "word": word,
                "lang_code": code or lang,
                "senses": [{"glosses": [gloss]}],
                "forms": [{"form": f} for f in forms],
            }
            for word, gloss, *forms in entries
        ]
        return read_knowledge(write("w.jsonl", "\n".join(map(json.dumps, lines))), lang)

    return read


def forms(lexicon):
    return [tuple(lexicon.words.take(pair)) for pair in lexicon.exceptions]


@pytest.mark.parametrize(
    "gloss",
    ["An intense form of anger.", "Indicative of disease.", "A rare form of leukemia.", "A contraction of muscles."],
)
def test_a_definition_is_no_pointer(wiktionary, gloss):
    lexicon = wiktionary("en", ("zork", gloss))
    assert forms(lexicon) == [] and len(concepts(lexicon)[0][1]) > 1


def test_other_languages_of_wiktionary(wiktionary):
    assert forms(wiktionary("ru", ("собака", "домашнее животное", "соба\u0301ки"))) == [("собаки", "собака")]
    assert forms(wiktionary("fr", ("manger", "avaler un aliment", "je mangerais"))) == [("mangerais", "manger")]
    assert {"小さい", "動物"} <= set(concepts(wiktionary("ja", ("ゾーク", "小さい動物のこと")))[0][1])
    assert concepts(wiktionary("hr", ("pas", "domaća životinja"), code="sh"))[0][0] == ["pas"]
    with pytest.warns(UserWarning, match="pick the de edition"):
        lexicon = wiktionary("de", ("Köter", "bad dog", "des Köters"), ("Töle", "bad dog"))
    assert concepts(lexicon) == [(["Köter"], []), (["Töle"], [])] and forms(lexicon) == [("Köters", "Köter")]
    assert lexicon.edges.tolist() == [[0, 1, Relation.SIMILAR], [1, 0, Relation.SIMILAR]]


def test_an_alphabetical_donor_keeps_its_common_words():
    rng = np.random.default_rng(0)
    made_up = {"".join(rng.choice(list("abcdeqxz"), size)) for size in rng.integers(9, 14, 3_000)}
    words = sorted(
        {"the", "water", *made_up, *("a" + "".join(rng.choice(list("ab"), n)) for n in rng.integers(1, 7, 900))}
    )
    donor = DonorTable.build(
        "d", None, Table(words, np.arange(len(words)), rng.normal(size=(len(words), 6))), most_words=500
    )
    assert not in_frequency_order(words) and {"the", "water"} <= set(donor.words.tolist())
    assert {"the", "water"} <= set(donor.cut("en", most_words=120).words.tolist())
