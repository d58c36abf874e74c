import gzip

import pytest

from spacy_oov import InputError
from spacy_oov.knowledge.lexicon import Relation, Synset
from spacy_oov.knowledge.linker import Linker
from spacy_oov.knowledge.pack import WORDNET_PACK, read_pack
from spacy_oov.knowledge.readers import read_knowledge
from tests.toy import ENDINGS, TOPIC_WORDS, topic_of, toy_pipeline

GLOSSARY = 'term,definition,synonyms,broader term\nzork,"a loud, brass trumpet",zorkhorn; bugle,music\nblick,a kind of fever,,medicine\n'
OBO = r"""format-version: 1.2

[Term]
id: X:1
name: music ! a remark

[Term]
id: X:2
name: zork
def: "A \"loud\" trumpet that has_part brass." [url:x]
synonym: "zorkhorn" EXACT []
is_a: X:1 ! music

[Term]
id: X:3
name: blick
is_obsolete: true

[Typedef]
id: part_of
name: part of
"""
LMF = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "WN-LMF-1.4.dtd">
<LexicalResource>
<Lexicon id="t" language="en-GB">
<LexicalEntry id="w1"><Lemma writtenForm="zork"/><Form writtenForm="zorken"/><Sense id="w1-1" synset="s1"/></LexicalEntry>
<LexicalEntry id="w2"><Lemma writtenForm="music"/><Sense id="w2-1" synset="s2"/></LexicalEntry>
<Synset id="s1"><Definition>a loud trumpet</Definition></Synset>
<Synset id="s2"><SynsetRelation relType="hyponym" target="s1"/></Synset>
</Lexicon>
<Lexicon id="u" language="sv">
<LexicalEntry id="w3"><Lemma writtenForm="blick"/><Sense id="w3-1" synset="s1"/></LexicalEntry>
</Lexicon>
</LexicalResource>
"""


def contents(lexicon):
    """First lemma -> its synonyms, gloss words and broader terms."""
    lemmas = [lexicon.words.take(lexicon.members[i]) for i in range(len(lexicon.ids))]
    broader = [[] for _ in lemmas]
    for origin, target, _ in lexicon.edges[lexicon.edges[:, 2] == Relation.BROADER].tolist():
        broader[origin].append(lemmas[target][0])
    return {
        own[0]: (own[1:], lexicon.words.take(lexicon.glosses[i]), broader[i]) for i, own in enumerate(lemmas) if own
    }


@pytest.mark.parametrize(
    "content",
    [
        GLOSSARY,
        "\ufeff" + GLOSSARY.replace("\n", "\r\n"),
        "Our terms,,,\n,,,\n" + GLOSSARY + ",,,\n\n",
        'Term;Definition;Synonym(s);Broader_Term\nzork;a loud, brass trumpet;"zorkhorn; bugle";music\nblick;a kind of fever;;medicine\n',
        'notes\tBROADER\tterm\tsynonyms\tdefinition\nx\tmusic\t zork \tzorkhorn, bugle\t"a loud,\nbrass trumpet"\n\tmedicine\tblick\t\ta kind of fever',
    ],
)
def test_a_glossary_as_spreadsheets_save_it(write, content):
    assert contents(read_knowledge(write("Terms.CSV", content), "en")) == {
        "zork": (["zorkhorn", "bugle"], ["loud", "brass", "trumpet"], ["music"]),
        "blick": ([], ["kind", "fever"], ["medicine"]),
        "music": ([], [], []),
        "medicine": ([], [], []),
    }


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.obo", OBO), ("a.obo", "\ufeff" + OBO.replace("\n", "\r\n")), ("a.obo.gz", gzip.compress(OBO.encode()))],
)
def test_obo(write, name, content):
    lexicon = read_knowledge(write(name, content), "en")
    assert lexicon.name == "a"
    assert contents(lexicon) == {"music": ([], [], []), "zork": (["zorkhorn"], ["loud", "trumpet", "brass"], ["music"])}


def test_lmf_takes_the_pipelines_language(write):
    lexicon = read_knowledge(write("a.xml", LMF), "en")
    assert contents(lexicon) == {"zork": ([], ["loud", "trumpet"], ["music"]), "music": ([], [], [])}
    assert lexicon.words.take(lexicon.exceptions[0]) == ["zorken", "zork"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "zork,a trumpet\n", "no header row"),
        ("a.csv", "term,definition\nzork,loud, brass\n", "line 2: 3 cells"),
        ("a.csv", "term,definition\n\n,loud\n", "line 3: the 'term' cell is empty"),
        ("a.csv", 'term,definition\nzork,"loud\nblick,quiet\n', "line 2: .*Close the quote"),
        ("a.csv", "term\nzork\n", "says nothing"),
        ("a.csv", "term,definition\nzork,caf\xe9\n".encode("cp1252"), "line 2: this is not UTF-8"),
        ("a.tsv", GLOSSARY.encode("utf-16"), "line 1: this is not UTF-8"),
        ("a.obo", OBO.replace('def: "A', "def: A"), "line 10: expected text in double quotes"),
        ("a.obo", OBO.replace("id: X:2\n", ""), "line 7: .*0 id lines"),
        ("a.obo", "", r"no \[Term\]"),
        ("a.xml", LMF[:400], r"line \d: not well-formed"),
        ("a.xml", LMF.replace("en-GB", "fi"), "Its languages: fi, sv"),
        ("a.tab", "chien\n", "line 1: expected a synset"),
        ("a.xlsx", "", "cannot tell the format"),
    ],
)
def test_bad_files_name_the_place_and_the_cause(write, name, content, message):
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        read_knowledge(write(name, content), "en")


@pytest.mark.parametrize("wordnet", [True, False])
@pytest.mark.parametrize(("name", "content"), [("terms.csv", GLOSSARY), ("terms.obo", OBO), ("terms.xml", LMF)])
def test_a_small_source_helps_and_is_named(write, mini_pack, name, content, wordnet):
    nlp = toy_pipeline()
    nlp.add_pipe("oov_vectors").initialize(knowledge=[write(name, content)] + [mini_pack] * wordnet, wordnet=False)
    assert [token._.oov_source for token in nlp("zorks numbat")] == ["terms", "wordnet" if wordnet else "features"]
    assert topic_of(nlp, "zork") == "music"


def test_a_large_source_is_embedded_and_aligned(write):
    rows = [f"{word}{end},{topic}" for topic, words in TOPIC_WORDS.items() for word in words for end in ("", *ENDINGS)]
    nlp = toy_pipeline()
    nlp.add_pipe("oov_vectors").initialize(
        knowledge=write("big.csv", "\n".join(["term,broader", "zork,music", *rows])), wordnet=False
    )
    assert "align" in [item.evidence for item in nlp.vocab.vectors.inducer.contributions("zork")]
    assert topic_of(nlp, "zork") == "music"


def test_omw_lemmas_attach_to_the_shipped_graph(write):
    path = write(
        "wn-data-fra.tab",
        "# Toy\tfra\n01885498-n\tfra:lemma\tzork\n01885498-n\tfra:lemma\tbadger\n01885498-n\tfra:def\t0\tun animal\n",
    )
    nlp = toy_pipeline("fr")
    nlp.add_pipe("oov_vectors").initialize(knowledge=path)
    assert [token._.oov_source for token in nlp("zork numbat")] == ["wordnet", "features"]
    assert topic_of(nlp, "zork") == "animal"


def test_the_linker_prefers_a_near_sense_to_a_frequent_one():
    synsets = [
        Synset("money-n", ["bank"]),
        Synset("river-n", ["bank"], links=[(Relation.BROADER, "slope-n")]),
        Synset("slope-n", ["slope"]),
        Synset("levee-n", ["levee"], links=[(Relation.BROADER, "slope-n")]),
        Synset("teller-n", ["teller"]),
    ]
    linker = Linker(synsets, {("bank", "money-n"): (0, 20), ("bank", "river-n"): (1, 5)}, [])
    picks = [pick for synset in ("levee-n", "teller-n") for _, pick in linker.link(synset, "one of the banks")]
    assert picks == ["river-n", "money-n"]


def test_the_shipped_pack_is_the_whole_of_wordnet():
    lexicon = read_pack(WORDNET_PACK)
    assert WORDNET_PACK.stat().st_size <= 20_000_000
    assert lexicon.nodes.codes.shape == (117_659, 100)
    assert contents(lexicon)["numbat"][2] == ["dasyurid marsupial"]
