"""The release's corrector: one network scores every option against leaving the text alone.

`experiments/building/train_corrector.py` trains it. No fit holds it, so every saved pipeline gets the installed one.
"""

import json
from collections.abc import Mapping, Sequence
from functools import cache
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from spacy_oov.sources.knowledge.pack import DATA
from spacy_oov.spelling.correction.edits import Decisions, Edit, Kind, Tokens
from spacy_oov.spelling.correction.lookups import Lookups
from spacy_oov.spelling.correction.sites import Site, find_sites
from spacy_oov.spelling.correction.words import LISTED, Option, Word
from spacy_oov.spelling.orthography import Orthography
from spacy_oov.util.arrays import Array, Network

CORRECTOR_FILE = DATA / "corrector.json"
_SURELY_RIGHT = 0.9  # a token that is this likely to be right loses what its vector took from other words
LEAST_CHANCE = 0.5  # an edit is made when it is likelier right than wrong
# A wrong change counts twice as much as a missed typo in what may be a name, and where no neighbour can bear it out.
_CAUTIOUS_CHANCE = 2 / 3
_MOST_LOG_ODDS = 30.0
_TEXTS = 200  # at once


class Scorer(NamedTuple):
    network: Network
    cues: list[str]

    def chances(self, sites: Sequence[Site]) -> list[list[float]]:
        """Of each site's options. What is left is the chance that the text is right."""
        if not sites:
            return []
        logs = self.network(cue_matrix(sites, self.cues))[:, 0]
        odds = iter(np.exp(np.minimum(logs, _MOST_LOG_ODDS)).tolist())
        chances = []
        for site in sites:
            own = [next(odds) for _ in site.options]
            if any(cues.get(LISTED) for cues in site.cues):
                chances.append([cues.get("speller: chance", 0.0) if cues.get(LISTED) else 0.0 for cues in site.cues])
            else:
                chances.append([value / (1 + sum(own)) for value in own])
        return chances


@cache
def shipped_scorer() -> Scorer:
    stored = json.loads(CORRECTOR_FILE.read_text("utf8"))
    return Scorer(Network.of(stored), stored["cues"])


def decide(texts: Sequence[Tokens], words: Mapping[str, Word], lookups: Lookups) -> list[Decisions]:
    """`words` come from a `Glance` at the texts. A text's result does not depend on the others."""
    if not lookups.is_on:
        return [Decisions([], []) for _ in texts]
    parts = (texts[start : start + _TEXTS] for start in range(0, len(texts), _TEXTS))
    return [decisions for part in parts for decisions in _decide(part, words, lookups)]


def _decide(written: Sequence[Tokens], words: Mapping[str, Word], lookups: Lookups) -> list[Decisions]:
    texts = [text.composed() for text in written]
    orthography = lookups.vocabulary.language.orthography
    scorer = shipped_scorer()
    sites = find_sites(texts, words, lookups)
    likely: list[list[Edit]] = [[] for _ in texts]
    kept: list[list[int]] = [[] for _ in texts]
    for site, chances in zip(sites, scorer.chances(sites), strict=True):
        best = max(chances)
        is_costly = texts[site.text].words[site.token].istitle() or not lookups.vocabulary.word_pairs
        if best >= (_CAUTIOUS_CHANCE if is_costly else LEAST_CHANCE):
            option = site.options[chances.index(best)]
            likely[site.text].append(edit_of(texts[site.text], site.token, option, best, orthography))
        elif 1 - sum(chances) > _SURELY_RIGHT:
            kept[site.text].append(site.token)
    for text, edits in zip(written, likely, strict=True):
        if edits and not all(edit.text.isascii() for edit in edits):
            habits = orthography.habits_of(text.text)
            edits[:] = [edit._replace(text=habits(edit.text)) for edit in edits]
    return [_apart(edits, right) for edits, right in zip(likely, kept, strict=True)]


def cue_matrix(sites: Sequence[Site], names: Sequence[str]) -> Array:
    """(options, names). A cue that does not apply is 0."""
    silent = dict.fromkeys(names, 0.0)
    pick = itemgetter(*names)
    return np.array([pick(silent | cues) for site in sites for cues in site.cues], dtype=np.float32)


def edit_of(text: Tokens, token: int, option: Option, chance: float, orthography: Orthography) -> Edit:
    first = token - option.before
    end = token + option.after + 1
    meant = option.meant
    typed = text.words[first:end]
    whole = " ".join(meant)
    words: Sequence[str | None] = meant if len(meant) == len(typed) else [whole] * len(typed)
    if option.kind == Kind.CONTRACTION:
        whole = "".join(meant).replace("'", "’" if "’" in "".join(typed) else "'")
        words = meant if len(typed) == len(meant) else [whole]
    written = map(orthography.lower, typed)
    read_as = tuple(
        None if own == new or not own.strip("- \r\n") else new for own, new in zip(written, words, strict=True)
    )
    return Edit(first, end, orthography.cased_like(whole, typed[0]), option.kind.value, chance, read_as)


def _apart(edits: list[Edit], kept: list[int]) -> Decisions:
    """Of edits that overlap, the likeliest stays."""
    if not edits:
        return Decisions(edits, kept)
    taken: set[int] = set()
    chosen = []
    for edit in sorted(edits, key=lambda edit: -edit.chance):
        if taken.isdisjoint(range(edit.first, edit.end)):
            taken.update(range(edit.first, edit.end))
            chosen.append(edit)
    return Decisions(sorted(chosen, key=lambda edit: edit.first), [i for i in kept if i not in taken])
