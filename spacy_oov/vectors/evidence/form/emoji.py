"""What people mean by an emoji: its name and keywords in the Unicode CLDR."""

import gzip
import json
import re
from collections import Counter
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from spacy_oov.sources.knowledge.pack import DATA
from spacy_oov.util.arrays import Array, unit
from spacy_oov.util.hashing import HashIndex, hashes
from spacy_oov.util.text import fold, pieces
from spacy_oov.vectors.evidence.base import Batch, Estimate, Evidence, Slot, TrainingData
from spacy_oov.vectors.evidence.lexical.word_lists import WordLists

KEYWORDS = DATA / "emoji.json.gz"

_SKIN_TONES = re.compile("[\U0001f3fb-\U0001f3ff]")
_LONGEST = 8  # code points in a sequence, without its joiners
_MOST_CODE_POINTS = 32
_SHARED = 0.1  # the weight of a keyword that an opposite has too: "good" is listed for both 👍 and 👎 ("no good")
_CONTRAST = 0.45  # how much of the opposite's meaning is taken away
# Their names and keywords are so alike that they would else be taken for synonyms.
_OPPOSITES = ("👍 👎", "📈 📉", "🙆 🙅", "🙆♀ 🙅♀", "🙆♂ 🙅♂", "🙂↕ 🙂↔", "🛫 🛬")


@dataclass(frozen=True)
class Emoji(Evidence):
    name = "emoji"
    slots = (Slot("emoji name", prior=8.0, learned=False, verbatim=True),)

    index: HashIndex  # a folded sequence without skin tones -> its list
    lists: WordLists
    opposites: Array  # per list: another that it is told apart from, or -1

    @classmethod
    def fit(cls, training: TrainingData) -> Self:
        languages = json.loads(gzip.decompress(KEYWORDS.read_bytes()))
        listed = languages.get(training.lang, languages["en"]).items()
        phrases = {key: texts for symbol, texts in listed if not (key := fold(symbol)).isascii() and not key.isalpha()}
        bags = [Counter(p for text in texts for p in set(pieces(text)) if p.isalpha()) for texts in phrases.values()]
        opposites = _opposites(list(phrases))
        uses = Counter(word for bag in bags for word in bag)
        items = [(i, word) for i, bag in enumerate(bags) for word in bag]
        weights = np.array(
            [
                bags[i][word] ** 0.5
                * (uses[word] + 3) ** -0.6
                * (_SHARED if opposites[i] >= 0 and word in bags[opposites[i]] else 1)
                for i, word in items
            ]
        )
        found, entries = training.space.table_index.forms.find_all(hashes([word for _, word in items]))
        owners = np.array([i for i, _ in items])[found]
        matrix = sparse.csr_array((weights[found], (owners, entries)), shape=(len(bags), len(training.forms)))
        return cls(HashIndex.of(hashes(list(phrases))), WordLists.strongest(matrix, 12), np.array(opposites, np.int32))

    def estimate(self, batch: Batch) -> list[Estimate]:
        pairs = [
            (owner, emoji)
            for owner, form in enumerate(batch.forms)
            if not form.isascii() and not form.isalpha()
            for emoji in self._read(form)
        ]
        if not pairs:
            return []
        owners, lists = np.array(pairs).T
        answered, vectors = self._mean(batch, owners, lists)
        opposed = np.isin(owners, answered) & (self.opposites[lists] >= 0)
        contrasted, opposite = self._mean(batch, owners[opposed], self.opposites[lists[opposed]])
        vectors[answered.searchsorted(contrasted)] -= _CONTRAST * opposite
        return [Estimate(answered, unit(vectors) * np.float32(0.6), {})]

    def _mean(self, batch: Batch, owners: Array, lists: Array) -> tuple[Array, Array]:
        asked, places = self.lists.entries.locate(lists)
        weights = self.lists.weights[places].astype(np.float64)
        weights /= np.bincount(asked, weights, len(lists))[asked]
        return batch.space.means(owners[asked], self.lists.entries.values[places], weights)[:2]

    def _read(self, form: str) -> list[int]:
        """The emoji in `form`, each as long as it can be. Symbols count only in a token without letters or digits."""
        text = _SKIN_TONES.sub("", form)[:_MOST_CODE_POINTS]
        found = []
        start = 0
        if any(map(str.isalpha, text)) and max(text) < "\u2600":
            return []
        while start < len(text):
            options = [text[start:end] for end in range(start + 1, min(start + _LONGEST, len(text)) + 1)]
            asked, lists = self.index.find_all(hashes(options))
            found += lists[-1:].tolist()
            start += len(options[asked[-1]]) if len(asked) else 1
        return found if max(text, default="") >= "\u2600" or not any(map(str.isdigit, text)) else []


def _opposites(symbols: list[str]) -> list[int]:
    """For each emoji, the place of its opposite, or -1."""
    places = {symbol: i for i, symbol in enumerate(symbols)}
    opposites = [-1] * len(symbols)
    for left, right in (map(fold, pair.split()) for pair in _OPPOSITES):
        if left in places and right in places:
            opposites[places[left]] = places[right]
            opposites[places[right]] = places[left]
    return opposites
