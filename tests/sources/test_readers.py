import gzip

import numpy as np
import pytest

from spacy_oov import InputError
from spacy_oov.sources.knowledge.build.linker import Linker
from spacy_oov.sources.knowledge.lexicon import Relation, Synset
from spacy_oov.sources.knowledge.pack import WORDNET_PACK, read_pack
from spacy_oov.sources.knowledge.readers import read_knowledge
from tests.conftest import require_graph_extra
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
        broader[origin] += lemmas[target][:1]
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
    [
        ("a.obo", OBO),
        ("a.obo", "\ufeff" + OBO.replace("\n", "\r\n")),
        ("a.obo.gz", gzip.compress(OBO.encode(), mtime=0)),
    ],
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
        ("a.csv", "zork,a trumpet\n", "no heading says which column holds the term. Found: zork, a trumpet"),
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
        ("a.pdf", "", "cannot tell the format"),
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
    require_graph_extra()
    state = np.random.get_state()[1].copy()
    rows = [f"{word}{end},{topic}" for topic, words in TOPIC_WORDS.items() for word in words for end in ("", *ENDINGS)]
    nlp = toy_pipeline()
    nlp.add_pipe("oov_vectors").initialize(
        knowledge=write("big.csv", "\n".join(["term,broader", "zork,music", *rows])), wordnet=False
    )
    assert np.array_equal(np.random.get_state()[1], state)
    assert "align" in [item.evidence for item in nlp.vocab.vectors.embedder.inducer.contributions("zork")]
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


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("Abbreviation,Meaning\nPE,a clot\n", {"PE": ([], ["clot"], [])}),
        ("Term,Abbreviation,Alias,Description\nlung clot,PE,N/A,-\n", {"lung clot": (["PE"], [], [])}),
        ("term,synonyms,broader\nzork,NULL; Na; -,n/a\n", {"zork": (["Na"], [], [])}),
        ('term\tdefinition\nzork\t"wet" cough\nblick\t"open fever\nplome\tan "old" horn\n',
         {"zork": ([], ["wet", "cough"], []), "blick": ([], ["open", "fever"], []), "plome": ([], ["old", "horn"], [])}),
    ],
)  # fmt: skip
def test_usual_headings_empty_cells_and_quotes(write, content, expected):
    assert contents(read_knowledge(write("a.tsv", content), "en")) == expected


def test_an_unread_column_is_named(write):
    with pytest.warns(UserWarning, match="not used: Remarks"):
        read_knowledge(write("a.csv", "term,definition,Remarks\nzork,loud,see below\n"), "en")


def test_obo_as_it_is_published(write):
    obo = b"""[Term] ! a stanza
id: X:1 ! caf\xe9
name: zork\\! horn!remark
comment: caf\xe9
def: "A so-called "wet" \\
cough." [] {source="x"}
synonym: "blick" EXACT [] ! remark
synonym: "plome" RELATED []
synonym: "quaf" BROAD []
"""
    found = contents(read_knowledge(write("a.obo", obo), "en"))
    assert found == {
        "zork! horn": (["blick"], ["so-called", "wet", "cough"], []),
        "plome": ([], [], []),
        "quaf": ([], [], []),
    }
    with pytest.raises(InputError, match="line 3: this is not UTF-8"):
        read_knowledge(write("a.obo", obo.replace(b"horn", b"h\xe9")), "en")


def test_omw_languages_and_lemmas(write):
    lines = "01885498-n\tarb:lemma\tكَلْب\n01885498-n\tarb:lemma\tGAP!\n01885498-n\tarb:lemma\ta+b\n01885498-n\tarb:lemma:root\tك\n"
    assert contents(read_knowledge(write("a.tab", lines), "ar"))["كلب"][0] == ["ab"]
    with pytest.raises(InputError, match="line 1: this wordnet is in language arb, and the pipeline in en"):
        read_knowledge(write("a.tab", lines), "en")


@pytest.mark.parametrize(
    ("tag", "lang"), [("eng", "en"), ("en_US", "en"), ("cmn-Hans", "zh"), ("arb", "ar"), ("zsm", "ms")]
)
def test_language_tags(write, tag, lang):
    assert "zork" in contents(read_knowledge(write("a.xml", LMF.replace("en-GB", tag)), lang))


def test_lmf_extensions_and_interlingual_links(write):
    more = """<LexiconExtension id="x" language="en">
<ExternalLexicalEntry id="w1"><Form writtenForm="zorkim"/><Sense id="x1" synset="x-s"/></ExternalLexicalEntry>
<LexicalEntry id="w9"><Lemma writtenForm="horn"/><Sense id="x2" synset="x-s"/></LexicalEntry>
<Synset id="x-s" ili="i1"/><ExternalSynset id="s2"><Definition>sound</Definition></ExternalSynset>
</LexiconExtension>
<Lexicon id="v" language="sv"><Synset id="v1" ili="i1"><SynsetRelation relType="hypernym" target="s2"/></Synset></Lexicon>
</LexicalResource>"""
    lexicon = read_knowledge(write("a.xml", LMF.replace("</LexicalResource>", more)), "en")
    assert contents(lexicon)["zork"] == (["horn"], [], ["music"]) and contents(lexicon)["music"][1] == ["sound"]
    assert "zorkim" in lexicon.words.take(lexicon.exceptions[:, 0])
