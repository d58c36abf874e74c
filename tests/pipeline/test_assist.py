import json
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import spacy
from spacy.matcher import PhraseMatcher
from spacy.tokens import DocBin
from spacy.training import Example
from spacy.util import fix_random_seed
from thinc.api import Model, chain, noop

import spacy_oov
from spacy_oov.pipeline.assist.layers import swap_input_layers
from tests.conftest import ROOT
from tests.toy import toy_pipeline, toy_texts

TYPOS, MEANT = (
    "I flew to Chicgao on Wendesday and recieved a letter",
    "I flew to Chicago on Wednesday and received a letter",
)


def reading(doc):
    return [(t.tag_, t.pos_, t.lemma_, t.head.i, t.ent_type_) for t in doc]


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    """A text classifier on spaCy's own layers, which has never heard of us."""
    fix_random_seed(0)
    nlp, config = toy_pipeline(), spacy.util.load_config(ROOT / "experiments" / "ensemble.cfg", interpolate=True)
    model = config["components"]["textcat"]["model"]
    model["tok2vec"]["embed"]["@architectures"] = "spacy.MultiHashEmbed.v2"
    examples = [Example.from_dict(nlp.make_doc(text), {"cats": {topic: 1}}) for text, topic in toy_texts(32)]
    nlp.add_pipe("textcat", config={"model": model})
    optimizer = nlp.initialize(lambda: examples)
    for _ in range(5):
        nlp.update(examples, sgd=optimizer)
    nlp.to_disk(path := tmp_path_factory.mktemp("trained") / "model")
    return path


def test_a_users_model_reads_the_meant_word_and_induced_vectors(trained):
    plain, nlp = spacy.load(trained), spacy_oov.assist(spacy.load(trained))
    assert nlp("the thudner").cats == pytest.approx(plain("the thunder").cats, abs=1e-5)
    assert nlp("numbat").cats != pytest.approx(plain("numbat").cats, abs=1e-3)
    assert nlp.get_pipe("textcat").to_bytes(exclude=["vocab"]) == plain.get_pipe("textcat").to_bytes(exclude=["vocab"])
    with nlp.select_pipes(disable="oov_assist"):
        assert nlp("the thudner numbat").cats == plain("the thudner numbat").cats
    assert spacy_oov.assist(nlp).pipe_names == ["oov_vectors", "oov_assist", "textcat"]


def test_a_transformers_piece_encoder_reads_the_meant_words(nlp):
    """As spacy-curated-transformers lays it out: the encoder gets each document's tokens without the spaces."""

    def encode(model, texts, is_train):
        return [[token.text_with_ws for token in text] for text in texts], None

    swap_input_layers(model := chain(Model("byte_bpe_encoder", encode), noop()))
    texts = [
        [t for t in doc if not t.is_space] for doc in spacy_oov.assist(nlp).pipe(["the\nthudner.", "a kitten", ""])
    ]
    assert model.predict(texts) == [["the", "thunder", "."], ["a ", "kitten"], []]


def test_training_goes_on(trained):
    nlp = spacy_oov.assist(spacy.load(trained))
    before, optimizer = nlp("the thudner").cats["food"], nlp.resume_training()
    for _ in range(5):
        nlp.update([Example.from_dict(nlp.make_doc("the thunder"), {"cats": {"food": 1}})], sgd=optimizer)
    assert nlp("the thudner").cats["food"] > before


def test_a_component_that_is_there_keeps_its_vectors(trained):
    nlp = spacy.load(trained)
    nlp.add_pipe("oov_vectors", config={"min_confidence": 0.01})
    before = nlp("thudner kitten").vector
    doc = spacy_oov.assist(nlp)("thudner kitten")
    assert np.array_equal(doc.vector, before) and doc[0].norm_ == "thunder"


@pytest.fixture(scope="module")
def small():
    return spacy_oov.assist(spacy.load("en_core_web_sm"))


@pytest.mark.models
@pytest.mark.parametrize("model", ["en_core_web_sm", "en_core_web_lg"])
def test_a_pretrained_pipeline_reads_as_if_the_text_were_right(model):
    nlp = spacy.load(model)
    expected, doc = reading(nlp(MEANT)), spacy_oov.assist(nlp)(TYPOS)
    assert (doc.text, reading(doc), doc[7].norm_) == (TYPOS, expected, "received")
    assert [entity.label_ for entity in doc.ents] == ["GPE", "DATE"]


@pytest.mark.models
def test_what_was_set_beforehand_stays(small):
    doc = small.make_doc(TYPOS)
    doc[3].norm_, doc.user_data["id"], doc.spans["mine"] = "windy city", 7, [doc[:2]]
    assert small(doc) is doc and (doc[3].norm_, doc.user_data["id"], doc.spans["mine"][0].text) == (
        "windy city",
        7,
        "I flew",
    )
    matcher = PhraseMatcher(small.vocab, attr="NORM")
    matcher.add("day", [small.make_doc("Wednesday")])
    assert [span.text for span in matcher(doc, as_spans=True)] == ["Wendesday"]


@pytest.mark.models
def test_saving_processes_threads_and_the_commands(small, cli, tmp_path):
    cli("fit", "en_core_web_sm", tmp_path / "saved", "--assist")
    nlp, expected = spacy.load(tmp_path / "saved"), reading(small(TYPOS))
    assert [reading(doc) for doc in nlp.pipe([TYPOS] * 2, n_process=2, batch_size=1)] == [expected] * 2
    with ThreadPoolExecutor(4) as pool:
        assert list(map(reading, pool.map(nlp, [TYPOS] * 8))) == [expected] * 8
    DocBin(docs=[small(TYPOS)]).to_disk(tmp_path / "gold.spacy")
    report = json.loads(cli("evaluate", "en_core_web_sm", "--assist", tmp_path / "gold.spacy", "--json"))
    assert report["scores"]["lemma_acc"]["before"] < report["scores"]["lemma_acc"]["after"] == 1
    assert "Chicgao" in [change["text"] for change in report["commonest"]]
