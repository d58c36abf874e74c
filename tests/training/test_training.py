import warnings

import numpy as np
import pytest
import spacy
from spacy.cli.init_config import init_config
from spacy.ml.featureextractor import FeatureExtractor
from spacy.tokens import Doc, DocBin
from spacy.training import Example
from spacy.training.initialize import init_nlp
from thinc.api import Linear, chain, fix_random_seed, with_array
from thinc.types import Ragged

from experiments.training import trained, variant
from spacy_oov import OOVError
from spacy_oov.training.architectures.conv_lstm import ConvLSTMClassifier
from spacy_oov.training.architectures.embed import StaticVectors, StaticVectorsInContext
from spacy_oov.training.architectures.feature_embed import FeatureEmbed
from spacy_oov.training.architectures.lstm import LSTM
from spacy_oov.training.architectures.window import WindowEncoder
from spacy_oov.training.architectures.word_dropout import WordDropout
from tests.conftest import ROOT, python
from tests.toy import TOPIC_WORDS, TOPICS, toy_texts

# Misspellings that neither the table nor the training data has.
UNSEEN = {topic: [word[:2] + word[1:] for word in words] for topic, words in TOPIC_WORDS.items()}


def annotated(texts):
    vocab = spacy.blank("en").vocab
    for text, topic in texts:
        doc = Doc(vocab, words=text.split(), tags=["DT", *[topic] * 5, "."], ents=["O", *[f"B-{topic}"] * 5, "O"])
        doc.cats = {name: float(name == topic) for name in TOPICS}
        yield doc


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpus")
    for seed, (part, count) in enumerate({"train": 240, "dev": 40}.items()):
        DocBin(docs=annotated(toy_texts(count, seed))).to_disk(folder / f"{part}.spacy")
    return folder


@pytest.fixture(scope="module")
def paths(corpus, saved):
    return {
        "paths.train": str(corpus / "train.spacy"),
        "paths.dev": str(corpus / "dev.spacy"),
        "paths.vectors": str(saved),
    }


def options(overrides):
    return [item for key, value in overrides.items() for item in (f"--{key}", value)]


@pytest.fixture(scope="module")
def classifier(corpus, saved):
    return trained("textcat", corpus, variant("textcat", True, str(saved), 0))[0]


def test_a_trained_model_understands_unseen_words(classifier):
    texts = toy_texts(80, 5, UNSEEN)
    guesses = [max(doc.cats, key=doc.cats.get) for doc in classifier.pipe(text for text, _ in texts)]
    assert np.mean([guess == topic for guess, (_, topic) in zip(guesses, texts, strict=True)]) > 0.85


def test_the_fit_of_the_vectors_pipeline_is_adopted(classifier, saved):
    assert np.array_equal(classifier.vocab["numbat"].vector, spacy.load(saved).vocab["numbat"].vector)


def test_the_model_is_never_silently_worse(classifier, tmp_path):
    classifier.to_disk(tmp_path / "model")
    nlp = spacy.load(tmp_path / "model", exclude=["oov_vectors"])
    with pytest.raises(OOVError, match="no oov_vectors component"):
        nlp("kittten")
    nlp.add_pipe("oov_vectors", first=True).initialize(wordnet=False)
    with pytest.warns(UserWarning, match="another oov_vectors fit"):
        nlp("kittten")
    with warnings.catch_warnings(action="error"):
        assert spacy.load(tmp_path / "model", disable=["oov_vectors"])("kittten").cats == classifier("kittten").cats


def test_a_component_that_no_layer_reads_warns_once(paths):
    config = spacy.util.load_config(
        ROOT / "configs" / "tagger.cfg",
        paths | {"components.tagger.model.tok2vec.embed.@architectures": "spacy.MultiHashEmbed.v2"},
    )
    with pytest.warns(UserWarning, match="spacy_oov.MultiHashEmbed.v3") as warned:
        init_nlp(config)
    assert sum("no layer reads" in str(item.message) for item in warned) == 1


def test_own_knowledge_in_a_training_config(paths, plain_model, write):
    text = (ROOT / "configs" / "tagger.cfg").read_text()
    terms = write("terms.csv", "term,synonyms\nzork,trumpet\n")
    text += (
        f'\n[initialize.components]\n\n[initialize.components.oov_vectors]\nknowledge = ["{terms}"]\nwordnet = false\n'
    )
    nlp = init_nlp(spacy.util.load_config(write("own.cfg", text), paths | {"paths.vectors": str(plain_model)}))
    assert nlp("zork")[0]._.oov_source == "terms"


def test_a_patched_config_with_listeners_runs_in_spacys_own_commands(cli, paths, tmp_path):
    init_config(lang="en", pipeline=["tagger", "ner"], optimize="efficiency").to_disk(tmp_path / "in.cfg")
    assert "[components.tok2vec.model.embed]" in cli("patch-config", tmp_path / "in.cfg", tmp_path / "out.cfg")
    cli("patch-config", tmp_path / "out.cfg", tmp_path / "same.cfg")
    assert (tmp_path / "same.cfg").read_text() == (tmp_path / "out.cfg").read_text()
    assert "training docs" in python("-m", "spacy", "debug", "data", tmp_path / "out.cfg", *options(paths))
    steps = {"training.max_steps": 60, "training.eval_frequency": 60}
    python("-m", "spacy", "train", tmp_path / "out.cfg", "--output", tmp_path, *options(paths | steps))
    doc = spacy.load(tmp_path / "model-last")("the viiolin piiano gguitar banjjo celllo .")
    assert {token.tag_ for token in doc[1:6]} == {entity.label_ for entity in doc.ents} == {"music"}


def test_patching_spells_out_a_bundled_tok2vec(cli, paths, tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("tagger")
    nlp.config.to_disk(tmp_path / "in.cfg")
    cli("patch-config", tmp_path / "in.cfg", tmp_path / "out.cfg")
    patched = init_nlp(spacy.util.load_config(tmp_path / "out.cfg", paths))
    assert "oov_static_vectors" in [node.name for node in patched.get_pipe("tagger").model.walk()]


def test_configs_that_cannot_be_patched(cli, write, tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    nlp.config.to_disk(tmp_path / "rules.cfg")
    assert "layers to swap" in cli("patch-config", tmp_path / "rules.cfg", tmp_path / "out.cfg", fails=True)
    assert "not a valid spaCy config" in cli("patch-config", write("x.cfg", "hello"), tmp_path / "out.cfg", fails=True)
    assert not (tmp_path / "out.cfg").exists()


def test_spacys_default_textcat_config_is_patched_and_trains(cli, paths, tmp_path):
    init_config(lang="en", pipeline=["textcat"], optimize="efficiency").to_disk(tmp_path / "bow.cfg")
    cli("patch-config", tmp_path / "bow.cfg", tmp_path / "out.cfg", "--revise", "--context")
    nlp = init_nlp(spacy.util.load_config(tmp_path / "out.cfg", paths))
    assert nlp.pipe_names == ["oov_vectors", "oov_context", "textcat"]
    assert nlp.get_pipe_config("oov_vectors")["revise"] is True
    examples, optimizer = (
        [Example(nlp.make_doc(doc.text), doc) for doc in annotated(toy_texts(64))],
        nlp.create_optimizer(),
    )
    for _ in range(25):
        nlp.update(examples, sgd=optimizer)
    cats = nlp("the viiolin piiano gguitar banjjo celllo .").cats
    assert max(cats, key=cats.get) == "music"


def test_a_frozen_component_reads_its_initialize_block(paths, plain_model, write):
    terms = write("terms.csv", "term,synonyms\nzork,trumpet\n")
    config = spacy.util.load_config(ROOT / "configs" / "tagger.cfg", paths | {"paths.vectors": str(plain_model)})
    config["training"]["frozen_components"] = ["oov_vectors"]
    config["initialize"]["components"] = {"oov_vectors": {"knowledge": [str(terms)], "wordnet": False}}
    assert init_nlp(config)("zork")[0]._.oov_source == "terms"


def test_the_second_layer_reads_the_document(nlp):
    first, second = StaticVectors(8), StaticVectorsInContext(8)
    docs = [nlp("a violin piano concert (VPC) . the VPC")]
    second.initialize(X=docs).set_param("W", first.initialize(X=docs).get_param("W"))
    ours, plain = second.predict(docs).data, first.predict(docs).data
    assert np.allclose(ours[-1], second.get_param("W") @ docs[0][-1]._.oov_vector, atol=1e-5)
    assert np.allclose(ours[:4], plain[:4], atol=1e-5) and not np.allclose(ours[-1], plain[-1], atol=0.1)


def test_the_bare_layer_is_spacys_on_table_words(nlp):
    docs = [nlp("kitten guitar"), nlp(""), nlp("numbat")]
    ours, stock = StaticVectors(8), spacy.registry.layers.get("spacy.StaticVectors.v2")(8)
    stock.initialize(X=docs)
    ours.initialize(X=docs).set_param("W", stock.get_param("W"))
    assert np.allclose(ours.predict(docs).data[:2], stock.predict(docs).data[:2])
    assert ours.predict(docs).data[2].any() and not stock.predict(docs).data[2].any()
    assert ours.predict([nlp("")]).lengths.tolist() == [0]


def test_the_papers_classifier_trains_as_a_textcat(nlp, tmp_path):
    fix_random_seed(0)
    nlp.add_pipe("textcat", config={"model": {"@architectures": "spacy_oov.ConvLSTMClassifier.v1", "pool": 2}})
    examples = [
        Example.from_dict(nlp.make_doc(text), {"cats": {t: t == topic for t in TOPICS}})
        for text, topic in toy_texts(64)
    ]
    optimizer = nlp.initialize(lambda: examples)
    for _ in range(40):
        nlp.update(examples, sgd=optimizer)
    nlp.to_disk(tmp_path / "model")
    _, doc = spacy.load(tmp_path / "model").pipe(["", "the viiolin piiano gguitar banjjo celllo ."])
    assert max(doc.cats, key=doc.cats.get) == "music"


def check_gradients(model, inputs, flat=lambda output: output, wrap=lambda array: array):
    """Every parameter's gradient along a random direction, against a finite difference."""
    rng = np.random.default_rng(0)
    output, backprop = model.begin_update(inputs)
    probe = rng.normal(size=flat(output).shape).astype("f")
    backprop(wrap(probe.copy()))
    parameters = [(node, name) for node in model.walk() for name in node.param_names]
    assert parameters
    for node, name in parameters:
        value, step = node.get_param(name), 1e-3 * rng.normal(size=node.get_param(name).shape).astype("f")
        sides = []
        for shifted in (value + step, value - step, value):
            node.set_param(name, shifted)
            sides.append((flat(model.predict(inputs)) * probe).sum(dtype="f8"))
        assert (node.get_grad(name) * step).sum() == pytest.approx((sides[0] - sides[1]) / 2, rel=0.05, abs=2e-5)


def test_lstm_gradients():
    fix_random_seed(0)
    inputs = Ragged(np.random.randn(11, 4).astype("f"), np.array([3, 1, 5, 2], dtype="i"))
    model = chain(with_array(Linear(4, 4)), LSTM(3, 4)).initialize(X=inputs)
    check_gradients(model, inputs, lambda output: output.data, lambda array: Ragged(array, inputs.lengths))


def test_the_bare_layers_gradient_counts_each_repeat_of_a_word(nlp):
    docs = [nlp("the numbat of the kitten"), nlp(""), nlp("numbat the")]
    model, lengths = StaticVectors(6).initialize(X=docs), np.array([5, 0, 2], dtype="i")
    check_gradients(model, docs, lambda output: output.data, lambda array: Ragged(array, lengths))


def test_convolution_and_pooling_gradients(nlp):
    fix_random_seed(0)
    docs = [nlp("the kitten of a guitar numbat ."), nlp("fever")]
    model = chain(*ConvLSTMClassifier(filters=6, hidden=5, pool=3).layers[:5]).initialize(X=docs)
    check_gradients(model, docs)


@pytest.mark.parametrize("reach", [0, 1, 2])
def test_the_convolution_reads_each_tokens_window_within_its_doc(nlp, reach):
    docs = [nlp("the kitten of the numbat"), nlp("fever"), nlp("guitar kitten")]
    layer = ConvLSTMClassifier(filters=6, window_size=reach).layers[0].initialize(X=docs)
    filters = np.hstack(np.split(layer.get_param("W"), 2 * reach + 1))
    windows = [layer.ops.seq2col(np.array([token.vector for token in doc]), reach) for doc in docs]
    assert np.allclose(layer.predict(docs).data, np.concatenate(windows) @ filters.T, atol=1e-4)


def test_nnet_func_gradients_and_features(nlp, write):
    fix_random_seed(0)
    embed = FeatureEmbed(4, write("train.txt", "walking talking barking Once the the the"), affixes=[3])
    docs = [nlp("the zorking Once"), nlp("zork")]
    model = chain(embed, WindowEncoder(4, left=2, right=1)).initialize(X=docs)
    assert set(embed.attrs["features"]) == {"new", "word=the", "prefix=the", "suffix=the", "suffix=ing"}
    own, windows = embed.predict(docs)[0], model.predict(docs)[0]
    assert np.array_equal(windows[1], np.concatenate([np.zeros(4), own[0], own[1], own[2]]))
    check_gradients(model, docs, np.concatenate, lambda array: [array[:3], array[3:]])


def test_word_dropout_hides_words_in_training_only():
    attrs, docs = ["NORM", "SHAPE"], [spacy.blank("en")("dog " * 400)]
    model, plain = WordDropout(FeatureExtractor(attrs), attrs, 0.5), docs[0].to_array(attrs)
    fix_random_seed(0)
    words, shapes = (model.begin_update(docs)[0][0] == plain).mean(axis=0)
    assert 0.4 < words < 0.6 and shapes == 1
    assert np.array_equal(model.predict(docs)[0], plain)
