import numpy as np
import pytest
import spacy
from spacy.cli.init_config import init_config
from spacy.util import load_model_from_config
from thinc.api import Config

from spacy_oov.sources.knowledge.word_classes import word_classes
from spacy_oov.training.architectures.word_features import word_features
from spacy_oov.training.config import patch

BUNDLED = {"@architectures": "spacy.HashEmbedCNN.v1", "pretrained_vectors": None, "width": 16, "depth": 1}
BUNDLED |= {"embed_size": 100, "window_size": 1, "maxout_pieces": 2, "subword_features": True}


def patched(config):
    patch(config)
    return load_model_from_config(config, auto_fill=True)


@pytest.mark.parametrize(
    "block",
    [
        {"factory": "ner"},
        {"factory": "spancat"},
        {"factory": "parser", "model": {"hidden_width": 8}},
        {"factory": "tagger", "model": {"@architectures": "spacy.Tagger.v2", "tok2vec": BUNDLED}},
    ],
)
def test_default_models_and_old_layers_are_swapped(block):
    nlp = patched(Config({"nlp": {"lang": "en", "pipeline": ["mine"]}, "components": {"mine": block}}))
    assert any(node.attrs.get("features") for node in nlp.get_pipe("mine").model.walk())


def test_a_classifier_is_replaced_and_its_idle_encoder_goes():
    nlp = patched(init_config(pipeline=["textcat_multilabel"], optimize="accuracy"))
    assert [nlp.get_pipe_meta(name).factory for name in nlp.pipe_names] == ["oov_vectors", "oov_textcat_multilabel"]


def test_the_features_do_not_depend_on_revising(expanded):
    def features(**config):
        nlp = expanded(**config)
        keys = [nlp.vocab.strings.add(word) for word in ("kitten", "numbat", "thundder", "")]
        return word_features(nlp.vocab.vectors.embedder.unrevised(), keys)

    np.testing.assert_array_equal(features(), features(revise=True, min_confidence=0.9))


@pytest.mark.models
def test_wordnets_classes():
    senses = spacy.blank("en").add_pipe("oov_vectors").embedder.inducer.fit.senses
    ids = senses.ids.tolist()
    dog, cat, nurse, run = (ids.index(key) for key in ("02084071-n", "02121620-n", "10366966-n", "01926311-v"))
    classes = word_classes(senses, np.array([dog, cat, nurse, run])).tolist()
    assert classes[0] == classes[1] and len(set(classes)) == 3
    assert len(set(word_classes(senses, np.arange(len(ids))).tolist())) == 45
