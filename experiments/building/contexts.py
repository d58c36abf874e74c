"""Count the neighbours of a few mentions each of some English words, for every fit to learn its map from."""

import gzip
import random
from collections import defaultdict
from pathlib import Path

import numpy as np

from experiments.assets import asset
from experiments.command import run
from experiments.datasets.running_text import read_checked
from spacy_oov.files.disk import write_whole
from spacy_oov.sources.knowledge.word_lists import commonest
from spacy_oov.util.arrays import Strings
from spacy_oov.vectors.contexts.document import nearness_of
from spacy_oov.vectors.fitting.contexts import SAMPLE_FILE, SAMPLE_FORMAT, Sample

_COMMON = 700  # words that are never missing
_MENTIONS = (1, 1, 2, 3, 3, 4, 6, 12)  # in an example
_MOST_EXAMPLES = 3  # of a word


def contexts(data: Path, out: Path = SAMPLE_FILE) -> None:
    sentences = read_checked(asset(data, "tagging/ud-ewt/en_ewt-ud-train.conllu"))
    tokens = [meant.lower() for sentence in sentences for _, meant in sentence]
    words, rng, common = sorted(set(tokens)), random.Random(0), set(commonest("en", _COMMON))
    numbers = {word: i for i, word in enumerate(words)}
    keys, places = [numbers[token] for token in tokens], defaultdict(list)
    for at, token in enumerate(tokens):
        if token.isalpha() and token not in common:
            places[keys[at]].append(at)
    examples = []
    for left in places.values():
        for size in rng.choices(_MENTIONS, k=_MOST_EXAMPLES):
            if left:
                examples.append(left[:size])
                del left[:size]
    neighbours, nearness = nearness_of(((keys, mentions) for mentions in examples), ())
    sample = Sample(
        Strings.of(words),
        np.array([keys[mentions[0]] for mentions in examples], dtype=np.uint16),
        np.array(list(map(len, examples)), dtype=np.uint8),
        nearness.indptr.astype(np.int32),
        np.array(neighbours, dtype=np.uint16)[nearness.indices],
        np.minimum(np.rint(10 * nearness.data), 255).astype(np.uint8),
    )
    write_whole(out, gzip.compress(SAMPLE_FORMAT.dumps(sample), mtime=0))
    print(f"Wrote {out}: {len(examples):,} examples of {len(places):,} words")


if __name__ == "__main__":
    run(contexts)
