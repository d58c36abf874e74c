"""word2vec and fastText, trained with gensim on a corpus in which some words are made rare."""

import random
import re
import tempfile
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

import numpy as np

from experiments.assets import nltk_corpus
from experiments.datasets import classification_data
from spacy_oov.cli.reports.evaluation import Embed
from spacy_oov.files.texts import read_corpus
from spacy_oov.util.arrays import Array
from spacy_oov.util.extras import require

# Skip-gram, the better of the two objectives for rare words.
SETTINGS = {"sg": 1, "vector_size": 100, "window": 5, "negative": 5, "sample": 1e-4, "min_count": 5, "epochs": 3}

_WORD = re.compile(r"[a-z]+(?:['-][a-z]+)*")


def training_text(data: Path, own: str) -> list[str]:
    """Lower-case documents with a space between words: the user's, or all the corpora at hand."""
    return [" ".join(_WORD.findall(text.lower())) for text in _texts(data, own)]


def _texts(data: Path, own: str) -> Iterator[str]:
    if own:
        yield from map(" ".join, read_corpus(Path(own), "en"))
        return
    for name in (*classification_data.ARCHIVES, "sst2"):
        splits = classification_data.load(data, name)
        yield from (text for text, _ in splits.train + splits.dev + splits.test)
    for corpus in map(nltk_corpus, ("brown", "reuters")):
        yield from (" ".join(corpus.words(file)) for file in corpus.fileids())


def downsampled(documents: Sequence[str], words: Collection[str], most: int) -> Iterator[str]:
    """All but `most` random occurrences of each word become a stand-in that shares no letters with it."""
    stand_ins = {word: f"{i}_" for i, word in enumerate(sorted({word.lower() for word in words}))}
    left = Counter(token for document in documents for token in document.split() if token in stand_ins)
    wanted, rng = dict.fromkeys(left, most), random.Random(0)
    for document in documents:
        tokens = document.split()
        for place, token in enumerate(tokens):
            if token in stand_ins:
                if rng.random() * left[token] < wanted[token]:
                    wanted[token] -= 1
                else:
                    tokens[place] = stand_ins[token]
                left[token] -= 1
        yield " ".join(tokens)


def train(method: str, documents: Sequence[str], rare: Collection[str], most: int, **settings: int) -> Embed:
    """`method` is "Word2Vec" or "FastText"; the `rare` words occur at most `most` times."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "corpus.txt")
        with path.open("w", encoding="utf8") as out:
            out.writelines(f"{document}\n" for document in downsampled(documents, rare, most))
        options = {"bucket": 1_000_000} if method == "FastText" else {}
        model = getattr(require("gensim.models", extra="experiments"), method)
        vectors = model(corpus_file=str(path), workers=1, seed=0, **SETTINGS | options | settings).wv

    def embed(words: Sequence[str]) -> Array:
        none = np.zeros(vectors.vector_size, dtype=np.float32)
        return np.array([vectors.get_vector(word) if word in vectors else none for word in map(str.lower, words)])

    return embed
