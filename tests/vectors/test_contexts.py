"""Names get their meaning from the text around them, on the builtin table."""

import random

import numpy as np
import pytest
import spacy

import spacy_oov
from spacy_oov.sklearn import TextVectorizer
from spacy_oov.sources.table.builtin import builtin_table
from spacy_oov.util.arrays import unit
from tests.toy import cosine

pytestmark = pytest.mark.models
RENAMED = {"violin": "Blundstones", "kitchen": "webpack", "hospital": "hosiptal", "volcano": "Recieva"}
RENAMED |= {"mortgage": "Falcon", "tomato": "Blue Harbor", "dentist": "tugboat"}
SECRETS = ["hunter2zq", "Zxqvort", "4929716355018274", "AB-77312", "ann@example.org", "https://example.org/a"]


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    """Each line has some near neighbours of one word."""
    table, rng = builtin_table(), random.Random(0)
    rows = {word: row for word, row in zip(table.words, table.rows.tolist(), strict=True) if word.islower()}
    words = list(rows)[:14_000]
    vectors = unit(table.data[[rows[word] for word in words]])
    lines = []
    for i in [*range(500, 3_000), *map(words.index, list(RENAMED) * 8)]:
        near = [words[j] for j in np.argsort(-vectors @ vectors[i])[1:25]]
        lines += [[*rng.sample(near, 3), words[i], *rng.sample(near, 3)] for _ in range(3)]
    lines += [["my", "key", "is", secret, "now"] for secret in SECRETS[:2] * 2]
    lines += [[*line, secret] for line in lines[:20] for secret in SECRETS[2:]]
    path = tmp_path_factory.mktemp("corpus") / "texts.txt"
    path.write_text("\n".join(" ".join(RENAMED.get(word, word) for word in line) for line in lines), "utf8")
    return path


def likeness(embedder, one, other):
    return cosine(*embedder.embed([one, other]))


def test_contexts_overrule_letters_and_the_recent_list_but_not_a_typo(corpus):
    before, after = spacy_oov.load(), spacy_oov.load(corpus=corpus)
    for meant, name, misleading in (("violin", "Blundstones", "stones"), ("kitchen", "webpack", "web")):
        assert likeness(before, name, misleading) > likeness(before, name, meant)
        assert likeness(after, name, meant) > likeness(after, name, misleading) + 0.2
    assert likeness(after, "hosiptal", "hospital") > 0.85
    assert likeness(after, "Recieva", "volcano") > likeness(after, "Recieva", "receive")
    assert after.lookup(["Blundstones"]).confidences > before.lookup(["Blundstones"]).confidences + 0.1


def test_the_commands_show_what_a_corpus_does(corpus, cli, tmp_path):
    assert "A corpus would help" in cli("coverage", "builtin", corpus)
    said = cli("fit", "builtin", tmp_path / "out", "--corpus", corpus)
    assert "Falcon: before, " in said and "--context" in said and "three mentions" in said
    assert "--context" not in cli("fit", "builtin", tmp_path / "texts", "--corpus", corpus, "--context")
    assert spacy.load(tmp_path / "texts").has_pipe("oov_context")
    for file in (file for file in (tmp_path / "out").rglob("*") if file.is_file()):
        assert not [secret for secret in SECRETS if secret.encode() in file.read_bytes()]


@pytest.mark.parametrize("meant, name", [("mortgage", "Falcon"), ("tomato", "Blue Harbor"), ("dentist", "tugboat")])
def test_a_known_word_or_a_phrase_gets_the_meaning_that_the_corpus_gives_it(meant, name, corpus):
    before, after = spacy_oov.load(), spacy_oov.load(corpus=corpus)
    assert likeness(before, name, meant) < 0.3 and likeness(after, name, meant) > 0.5
    assert after.lookup([name]).sources == ["corpus"]
    assert "context" in [piece.name for piece in after.explain(name).evidence]


def test_other_words_and_other_casings_keep_their_rows(corpus):
    words = ["falcon", "blue", "harbor", "money", "teacher", "The"]
    assert np.array_equal(spacy_oov.load(corpus=corpus).embed(words), spacy_oov.load().embed(words))


def test_an_option_keeps_every_row_and_a_glossary_wins(corpus, write):
    glossary = write("terms.csv", "term,definition\nwebpack,a small wooden boat\n")
    fitted = spacy_oov.load(corpus=corpus, keep_rows=True, knowledge=glossary)
    assert fitted.lookup(["Falcon", "tugboat", "webpack", "Blundstones"]).sources[::2] == ["table", "terms"]
    assert likeness(fitted, "webpack", "boat") > likeness(fitted, "webpack", "kitchen")
    assert likeness(fitted, "Blundstones", "violin") > 0.5


def test_a_pipeline_gives_the_new_meanings_and_keeps_its_table(corpus, tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("oov_vectors").initialize(corpus=corpus)
    nlp.add_pipe("oov_context")
    nlp.to_disk(tmp_path / "saved")
    for pipeline in (nlp, spacy.load(tmp_path / "saved")):
        assert cosine(pipeline.vocab["Falcon"].vector, pipeline.vocab["mortgage"].vector) > 0.5
        table = pipeline.vocab.vectors
        assert np.array_equal(table.data[table.find(key="Falcon")], spacy_oov.load().embed(["Falcon"])[0])
        assert pipeline("Blue Harbor").similarity(pipeline("onion")) > pipeline("Blue Harbor").similarity(
            pipeline("port")
        )


def test_nothing_is_kept_of_a_secret(corpus):
    assert np.array_equal(
        *(found.lookup(SECRETS).sources for found in (spacy_oov.load(corpus=corpus), spacy_oov.load()))
    )


def test_most_similar_prefers_the_corpus_and_takes_a_vector(corpus):
    fitted = spacy_oov.load(corpus=corpus)
    (by_word,) = fitted.most_similar(["cello"], 15)
    assert "Blundstones" in [match.term for match in by_word]
    assert fitted.most_similar(fitted.embed(["Blundstones"])[0], 1)[0][0].term == "Blundstones"
    with pytest.raises(spacy_oov.InputError, match="300"):
        fitted.most_similar([np.ones(7)])


def test_most_similar_leaves_out_slurs():
    found = {
        match.term.lower() for hits in spacy_oov.load().most_similar(["Italian", "damn", "gay"], 200) for match in hits
    }
    assert "sicilian" in found and found.isdisjoint(["dago", "wop", "fuck", "shit", "faggot"])


def test_what_all_texts_share_counts_for_little(write):
    rng = random.Random(0)
    words = [word for word in builtin_table().words[2_000:9_000] if word.islower()]
    opening = "Thank you for contacting the printer support team about your cartridge and warranty. " * 3
    texts = [opening + " ".join(rng.sample(words, 15)) for _ in range(400)]
    plain, fitted = (TextVectorizer(corpus=path).transform(texts) for path in (None, write("t.txt", "\n".join(texts))))
    assert (plain[:-1] * plain[1:]).sum(axis=1).mean() > 0.8 > 0.1 > (fitted[:-1] * fitted[1:]).sum(axis=1).mean()


def test_a_small_corpus_says_so_and_does_no_harm(write):
    words = ["newsspaper", "doglessness", "numbat"]
    with pytest.warns(UserWarning, match="too small"):
        fitted = spacy_oov.load(corpus=write("few.txt", f"We saw the {' and the '.join(words)} there."))
    assert min(map(cosine, fitted.embed(words), spacy_oov.load().embed(words))) > 0.9


def test_one_document_moves_a_name_and_leaves_its_word_alone(english):
    doc = english("I laced my Zarvello over wool socks. Zarvello soles are leather, and my feet love Zarvello sandals")
    alone, boots = english.vocab["Zarvello"].vector, english.vocab["boots"].vector
    assert cosine(doc[3].vector, boots) > cosine(alone, boots) + 0.2
    assert np.array_equal(alone, spacy_oov.load(revise=["typos"]).embed(["Zarvello"])[0])


def test_a_guessed_name_is_unsure_and_plain_words_run_together_are_not():
    name, phrase = spacy_oov.load().lookup(["Blundstones", "legaladvice"]).confidences
    assert name < 0.5 < phrase


@pytest.mark.parametrize("codes", [("B07XJ8C8F5", "U2723QE"), ("INV-20931", "TK-88217"), ("a81f3c9e", "7d2b60fa")])
def test_unrelated_codes_are_not_alike(english, codes):
    assert likeness(english.vocab.vectors.embedder, *codes) < 0.7


def test_one_code_is_alike_however_it_is_written(english):
    assert likeness(english.vocab.vectors.embedder, "ZK-9917QA", "zk9917qa") > 0.8


def test_a_names_casings_share_what_their_document_says(english):
    doc = english("We ate zorbani with rice and garlic. The zorbani was spicy. Zorbani is here.")
    assert np.array_equal(doc[2].vector, doc[-4].vector)
