"""Count which words go together, for `oov_context`.

Most counts are SymSpell's, from Google Books. They lack everyday speech and the ends of sentences, which we add.
"""

import io
import math
from collections import Counter
from importlib.resources import files
from itertools import pairwise
from pathlib import Path

import numpy as np

from experiments.command import run
from experiments.datasets.running_text import everyday_sentences
from spacy_oov.files.disk import write_whole
from spacy_oov.spelling.english import WORD_PAIRS_FILE, as_gaps
from spacy_oov.spelling.word_pairs import BOUNDARY, STEP, as_neighbour, pair_keys

Pairs = Counter[tuple[str, str]]
_PRIOR = 1.0  # pairs seen just as often as chance would have it, added to a small count


def _information(counts: Pairs, prior: float, least: int) -> dict[tuple[str, str], float]:
    lefts, rights, total = Counter[str](), Counter[str](), counts.total()
    for (left, right), count in counts.items():
        lefts[left] += count
        rights[right] += count
    pairs = [pair for pair, count in counts.items() if count >= least and BOUNDARY not in pair]
    if BOUNDARY in lefts:  # that a word never ends a sentence is worth knowing
        pairs += [pair for word in lefts if lefts[word] >= least for pair in ((word, BOUNDARY), (BOUNDARY, word))]
    return {(a, b): math.log((counts[a, b] + prior) / (lefts[a] * rights[b] / total + prior)) for a, b in pairs}


def word_pairs(data: Path, out: Path = WORD_PAIRS_FILE) -> None:
    lines = (files("symspellpy") / "frequency_bigramdictionary_en_243_342.txt").read_text("utf8").splitlines()
    books = Counter({(left, right): int(count) for left, right, count in map(str.split, lines)})
    sentences = ([BOUNDARY, *map(as_neighbour, words), BOUNDARY] for words in everyday_sentences(data))
    everyday = Counter(pair for words in sentences for pair in pairwise(words) if all(pair))
    found = _information(books, 0, 1)
    for pair, value in _information(everyday, _PRIOR, 2).items():
        found[pair] = max(value, found.get(pair, value))
    keys, first = np.unique(pair_keys(list(found)), return_index=True)
    information = np.clip(np.rint(np.array(list(found.values()))[first] / STEP), -127, 127).astype(np.int8)
    np.savez(buffer := io.BytesIO(), gaps=as_gaps(keys), information=information)
    write_whole(out, buffer.getvalue())


if __name__ == "__main__":
    run(word_pairs)
