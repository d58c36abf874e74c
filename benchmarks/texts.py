"""Short texts a second, beside WordLlama and spaCy's ensemble classifier, for a table in docs/performance.md.

python -m benchmarks.texts DATA
"""

from functools import partial
from pathlib import Path

import numpy as np
import spacy
from spacy.language import Language
from spacy.training import Example

from benchmarks.page import seconds, write_table
from experiments.assets import asset
from experiments.command import run
from experiments.datasets.job_data import read_intents
from experiments.rivals.text_encoders import word_llama
from spacy_oov.sklearn import TextVectorizer

_BATCH = 1_000


def classifier(factory: str, labelled: list[tuple[str, str]]) -> Language:
    """spaCy's is only initialised, since its speed does not depend on its weights."""
    nlp, absent = spacy.blank("en"), {label: 0.0 for _, label in labelled}
    if factory == "oov_textcat":
        nlp.add_pipe("oov_vectors")
    nlp.add_pipe(factory)
    nlp.initialize(lambda: (Example.from_dict(nlp.make_doc(t), {"cats": absent | {label: 1}}) for t, label in labelled))
    return nlp


def classify(nlp: Language, batch: list[str]) -> list[dict[str, float]]:
    return [doc.cats for doc in nlp.pipe(batch)]


def texts(data: Path, page: Path = Path("docs/performance.md")) -> None:
    """Each method gets the same new batches in turn. Measure, print, and rewrite the table in PAGE."""
    unseen = [text for text, _ in read_intents(asset(data, "intents/banking77-train.csv"))]
    labelled = read_intents(asset(data, "intents/banking77-test.csv"))
    methods = [TextVectorizer().transform, word_llama()]
    methods += [partial(classify, classifier(factory, labelled)) for factory in ("oov_textcat", "textcat")]
    batches = (unseen[start : start + _BATCH] for start in range(0, len(unseen) - _BATCH, _BATCH))
    times = [[seconds(partial(method, batch)) for method in methods] for batch in batches]
    rates = _BATCH / np.median(times[1:], axis=0)
    names = ("`TextVectorizer`; WordLlama", "Our classifier; spaCy's ensemble")
    write_table(
        page,
        "texts",
        [(name, "{:,.0f}; {:,.0f}".format(*pair)) for name, pair in zip(names, rates.reshape(2, 2), strict=True)],
    )


if __name__ == "__main__":
    run(texts)
