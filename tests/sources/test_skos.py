import pytest

from spacy_oov import InputError
from spacy_oov.search.catalogue import read_catalogue
from spacy_oov.sources.knowledge.readers import read_knowledge

SPACES = 'xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:s="http://www.w3.org/2004/02/skos/core#"'


def rdf(head, label):
    return f'{head}<r:RDF {SPACES}><s:Concept r:about="x"><s:prefLabel>{label}</s:prefLabel></s:Concept></r:RDF>'


def test_notes_as_nodes_collections_and_hidden_labels(write):
    turtle = """@prefix s: <http://www.w3.org/2004/02/skos/core#> .
        @prefix r: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> .
        <zork> s:prefLabel "zork" ; s:hiddenLabel "zrok" ; s:definition [ r:value "lazy dog"@en ] .
        <list> a s:OrderedCollection ; s:prefLabel "animals by size" ."""
    lexicon = read_knowledge(write("t.ttl", turtle), "en")
    assert (lexicon.ids.tolist(), sorted(lexicon.words.tolist())) == (["zork"], ["dog", "lazy", "zork"])


def test_a_declared_encoding_and_a_short_entity(write):
    head = '<?xml version="1.0" encoding="ISO-8859-1"?><!DOCTYPE r:RDF [<!ENTITY n "noir">]>'
    assert read_catalogue(write("t.rdf", rdf(head, "café &n;").encode("latin1")), "en") == [("x", "café noir")]


def test_nested_entities_are_refused(write):
    nested = "".join(f'<!ENTITY e{i} "{f"&e{i + 1};" * 10}">' for i in range(8))
    with pytest.raises(InputError, match="stands for over"):
        read_knowledge(write("t.rdf", rdf(f'<!DOCTYPE r:RDF [{nested}<!ENTITY e8 "a">]>', "&e0;")), "en")
