"""Which components read induced vectors in training."""

import warnings

from spacy.language import Language
from thinc.api import Model

EMBED = "spacy_oov.MultiHashEmbed.v3"
CLASSIFIERS = {"textcat": "oov_textcat", "textcat_multilabel": "oov_textcat_multilabel"}  # spaCy's, and ours


def warn_if_unread(nlp: Language) -> None:
    """Warn if a component is about to be trained and no layer in the pipeline reads induced vectors."""
    frozen = nlp.config["training"].get("frozen_components") or []
    models = {name: model for name, pipe in nlp.components if isinstance(model := getattr(pipe, "model", None), Model)}
    trained = [name for name in nlp.pipe_names if name in models and name not in frozen]
    has_classifier = any(nlp.get_pipe_meta(name).factory in CLASSIFIERS.values() for name in nlp.pipe_names)
    if (
        trained
        and not has_classifier
        and not any("fit" in node.attrs for model in models.values() for node in model.walk())
    ):
        warnings.warn(
            "The pipeline has oov_vectors, but no layer reads its vectors, so training gains nothing from it. "
            f"Run `spacy-oov patch-config` on the config, or give a model the embedding layer {EMBED}.",
            stacklevel=2,
        )
