import numpy as np
import pytest
import spacy
from spacy.vectors import Vectors

from spacy_oov import InputError, TableError
from spacy_oov.sources.table.spacy_tables import blank_pipeline
from spacy_oov.sources.table.table import Table
from tests.toy import WIDTH, cosine, topic_of, toy_pipeline, toy_table


def sources(nlp, text):
    return [token._.oov_source for token in nlp(text)]


def test_one_line_works_before_any_text_is_processed():
    nlp = toy_pipeline()
    nlp.add_pipe("oov_vectors")
    assert nlp.vocab["bunny"].has_vector
    assert topic_of(nlp, "bunny") == "animal"


def test_token_span_doc_and_lexeme_agree(nlp):
    doc, lexeme = nlp("numbat"), nlp.vocab["numbat"]
    usual = np.median(np.linalg.norm(toy_table().data, axis=1))
    for item in (doc, doc[:], doc[0], lexeme):
        assert item.has_vector
        assert np.array_equal(item.vector, lexeme.vector)
        assert item.vector_norm == pytest.approx(usual, rel=1e-4)
        assert item.similarity(nlp.vocab["badger"]) > item.similarity(nlp.vocab["guitar"]) + 0.3


def test_the_table_is_untouched(nlp):
    table = toy_table()
    nlp("numbat kittten 12345 KITTEN")
    assert nlp.vocab.vectors.n_keys == len(table.words)
    assert np.array_equal(nlp.vocab.vectors.data, table.data)
    assert np.array_equal([nlp.vocab[word].vector for word in table.words], table.data)


def test_sources_and_confidence(nlp):
    doc = nlp("kitten KITTEN numbat kittten \n")
    assert [token._.oov_source for token in doc] == ["table", "variant", "wordnet", "features", None]
    assert [token._.oov_confidence for token in (doc[0], doc[1], doc[4])] == [1, 1, 0]
    assert 0 < doc[2]._.oov_confidence < 1
    assert not doc[4].has_vector and not doc[4].vector.any()


@pytest.mark.parametrize(
    ("chosen", "expected"),
    [
        (["wordnet"], ["table", "wordnet", "wordnet", None]),
        (["variant", "features"], ["table", "variant", "features", "features"]),
        ([], ["table", None, None, None]),
    ],
)
def test_the_sources_setting(expanded, chosen, expected):
    nlp = expanded(sources=chosen)
    assert sources(nlp, "kitten KITTEN numbat kittten") == expected
    assert [token.has_vector for token in nlp("kitten KITTEN numbat kittten")] == [bool(s) for s in expected]


def test_a_source_that_is_off_gives_no_evidence(expanded):
    off, on = expanded(sources=["features"]), expanded()
    assert cosine(off.vocab["numbat"].vector, on.vocab["numbat"].vector) < 0.7


@pytest.mark.parametrize("config", [{"sources": ["wordnte"]}, {"min_confidence": 2}, {"cache_size": 0}])
def test_bad_settings_are_named(expanded, config):
    with pytest.raises(InputError, match=next(iter(config))):
        expanded(**config)


def test_min_confidence_withholds_doubtful_vectors(expanded):
    nlp = expanded(min_confidence=0.4)
    assert sources(nlp, "thundder xfhgkshgg") == ["features", None]
    assert not nlp.vocab["xfhgkshgg"].vector.any()


def test_embed_matches_the_vocab_and_adds_no_strings(nlp):
    words, known = ["kitten", "numbat", "black ice", " ", "", "numbat"], len(nlp.vocab.strings)
    array = nlp.get_pipe("oov_vectors").embed(words)
    assert len(nlp.vocab.strings) == known
    assert np.array_equal(array, [nlp.vocab[word].vector for word in words])
    assert nlp.get_pipe("oov_vectors").embed([]).shape == (0, WIDTH)
    with pytest.raises(InputError, match="list of words"):
        nlp.get_pipe("oov_vectors").embed("numbat")


def test_an_unresolvable_hash_has_no_vector(nlp):
    assert 12345678901234 not in nlp.vocab.vectors
    assert not nlp.vocab.vectors.get_batch([12345678901234]).any()


def test_callers_cannot_spoil_a_vector(nlp):
    before = nlp.vocab["numbat"].vector.copy()
    nlp.vocab.vectors.most_similar(nlp.vocab["numbat"].vector[None])
    assert np.array_equal(nlp.vocab["numbat"].vector, before)


def test_set_vector_wins_and_is_saved(nlp, tmp_path):
    other, own = nlp.vocab["kittten"].vector, np.arange(WIDTH, dtype="f")
    assert nlp.vocab["numbat"].has_vector
    nlp.vocab.set_vector("numbat", own)
    nlp.to_disk(tmp_path / "changed")
    for pipeline in (nlp, spacy.load(tmp_path / "changed")):
        assert np.array_equal(pipeline.vocab["numbat"].vector, own)
        assert sources(pipeline, "numbat") == ["table"]
        assert np.array_equal(pipeline.vocab["kittten"].vector, other)


def test_a_table_may_be_filled_after_the_component_is_added():
    nlp, table = spacy.blank("de"), toy_table()
    nlp.add_pipe("oov_vectors")
    for word, vector in zip(table.words, table.data, strict=True):
        nlp.vocab.set_vector(word, vector)
    assert topic_of(nlp, "guitarr") == "music"


def test_merged_tokens_have_vectors(nlp):
    doc = nlp("the black ice")
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[1:])
    assert doc[1]._.oov_source == "wordnet"
    assert topic_of(nlp, doc[1].text) == "weather"


def test_detach_and_attach_again(nlp):
    component = nlp.get_pipe("oov_vectors")
    component.detach()
    assert type(nlp.vocab.vectors) is Vectors
    assert sources(nlp, "kitten numbat") == ["table", None]
    component.initialize()
    assert sources(nlp, "kitten numbat") == ["table", "wordnet"]


def test_a_table_keyed_by_lower_case(expanded):
    nlp = toy_pipeline()
    table = Vectors(strings=nlp.vocab.strings, data=nlp.vocab.vectors.data, attr="LOWER")
    table.key2row, nlp.vocab.vectors = nlp.vocab.vectors.key2row, table
    assert sources(expanded(nlp), "KITTEN Numbat") == ["table", "wordnet"]


def test_another_language_does_not_consult_wordnet():
    nlp = toy_pipeline("de")
    nlp.add_pipe("oov_vectors")
    assert sources(nlp, "bunny guitarconcertdrummer") == ["features", "features"]
    assert topic_of(nlp, "guitarconcertdrummer") == "music"


def test_tables_that_cannot_be_expanded():
    floret, nameless, table = spacy.blank("en"), spacy.blank("en"), toy_table(seed=2)
    floret.vocab.vectors = Vectors(data=table.data, mode="floret", minn=3, maxn=4)
    nameless.vocab.vectors = Vectors(data=table.data, keys=table.words)
    tiny = blank_pipeline(Table(table.words[:4], table.rows[:4], table.data[:4]), "en")
    for nlp, cause in [
        (spacy.blank("de"), "no vector table.*de_core_news_md"),
        (floret, "floret"),
        (tiny, "too small"),
        (nameless, "strings.add"),
    ]:
        with pytest.raises(TableError, match=cause):
            nlp.add_pipe("oov_vectors")
            nlp("a word")


def test_the_error_handler_is_used_in_pipe():
    nlp = spacy.blank("de")
    nlp.add_pipe("oov_vectors")
    nlp.set_error_handler(spacy.util.ignore_error)
    assert list(nlp.pipe(["word"])) == []


class TestPruned:
    @pytest.fixture
    def pruned(self):
        """Each food shares a row with an animal, and rows come in equal pairs."""
        table = toy_table()
        rows = dict(zip(table.words, table.rows.tolist(), strict=True))
        rows |= {"butter": rows["kitten"], "pepper": len(table.data)}
        data = np.vstack([table.data, table.data[rows["rabbit"]]])
        return blank_pipeline(Table(list(rows), np.array(list(rows.values())), data), "en")

    def test_off_by_default(self, expanded, pruned):
        assert sources(expanded(pruned), "butter pepper") == ["table", "table"]

    def test_shared_rows_are_restored_beside_the_table(self, expanded, pruned):
        before = pruned.vocab.vectors.data.copy()
        nlp = expanded(pruned, restore_pruned=True)
        assert sources(nlp, "butter pepper guitar") == ["restored", "restored", "table"]
        assert [topic_of(nlp, word) for word in ("butter", "pepper", "kitten")] == ["food", "food", "animal"]
        assert np.array_equal(nlp.vocab.vectors.data, before)

    def test_set_vector_wins_and_spares_the_other_words(self, expanded, pruned):
        nlp = expanded(pruned, restore_pruned=True)
        kitten = nlp.vocab["kitten"].vector
        nlp.vocab.set_vector("butter", np.ones(WIDTH, dtype="f"))
        assert np.array_equal(nlp.vocab["butter"].vector, np.ones(WIDTH))
        assert np.array_equal(nlp.vocab["kitten"].vector, kitten)
