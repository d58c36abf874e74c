"""What a user would pick to turn texts into vectors. `pip install -r experiments/rivals/requirements.txt`."""

from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import wordfreq
from sklearn.feature_extraction.text import TfidfVectorizer
from spacy.language import Language

from spacy_oov.util.arrays import Array, unit

Encode = Callable[[Sequence[str]], Any]  # to rows of length 1, dense or sparse

MINILM = "all-MiniLM-L6-v2"


def letter_tfidf(texts: Sequence[str]) -> Encode:
    return (
        TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 3), sublinear_tf=True, dtype=np.float32)
        .fit(texts)
        .transform
    )


def table_by_rarity(nlp: Language, texts: Sequence[str]) -> Array:
    """The plain table's rows, weighted as by Arora et al. (2017)."""
    rows = [sum((_weight(token.lower_) * token.vector for token in doc), 0 * doc.vector) for doc in nlp.pipe(texts)]
    return unit(np.array(rows))


@cache
def _weight(word: str) -> float:
    return 1e-3 / (1e-3 + wordfreq.word_frequency(word, "en")) if any(map(str.isalnum, word)) else 0.0


@cache
def word_llama() -> Encode:
    import wordllama

    # Its wheel has the files, but it looks for the tokenizer only in its cache.
    model = wordllama.WordLlama.load(cache_dir=Path(wordllama.__file__).parent, disable_download=True)
    return lambda texts: unit(model.embed(list(texts)))


@cache
def sentence_encoder() -> Encode:
    import torch
    from sentence_transformers import SentenceTransformer

    torch.set_num_threads(1)
    model = SentenceTransformer(f"sentence-transformers/{MINILM}", device="cpu")
    return lambda texts: model.encode(list(texts), batch_size=128, normalize_embeddings=True, show_progress_bar=False)
