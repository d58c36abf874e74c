"""Train with spaCy's own loop, on one of the project's configs."""

import io
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training.initialize import init_nlp
from spacy.training.loop import train

from experiments.datasets.tagging_data import Sentence

CONFIGS = Path(__file__).parents[1] / "configs"


def trained(config: str, corpus: Path, overrides: dict[str, Any]) -> tuple[Language, float]:
    """The pipeline that was best on `corpus`/dev.spacy, and the processor seconds of the training loop."""
    paths = {f"paths.{part}": str(corpus / f"{part}.spacy") for part in ("train", "dev")}
    nlp = init_nlp(spacy.util.load_config(CONFIGS / f"{config}.cfg", overrides=paths | overrides))
    with tempfile.TemporaryDirectory() as folder:
        start = time.process_time()
        train(nlp, Path(folder), stdout=io.StringIO(), stderr=io.StringIO())
        seconds = time.process_time() - start
        return spacy.load(Path(folder, "model-best")), seconds


def variant(component: str, ours: bool, model: str, seed: int) -> dict[str, Any]:
    """The overrides that run a config with us, or on the table alone."""
    stock = {
        f"components.{component}.model.tok2vec.embed.@architectures": "spacy.MultiHashEmbed.v2",
        "nlp.pipeline": [component],
    }
    return {"paths.vectors": model, "system.seed": seed} | ({} if ours else stock)


def predicted_tags(nlp: Language, sentences: Sequence[Sentence]) -> list[str]:
    docs = (Doc(nlp.vocab, words=[word for word, _ in sentence]) for sentence in sentences)
    return [token.tag_ for doc in nlp.pipe(docs) for token in doc]
