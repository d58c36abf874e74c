"""One network scores every option against leaving the text alone. `experiments/building/train_corrector.py` trains it."""

from collections.abc import Sequence
from dataclasses import dataclass
from operator import itemgetter

import numpy as np

from spacy_oov.spelling.correction.edits import Asker, Corrector, Decisions, Edit, Kind, Lookups, Tokens
from spacy_oov.spelling.correction.sites import Site, find_sites
from spacy_oov.spelling.correction.words import LISTED, Option
from spacy_oov.util.arrays import Array, Network
from spacy_oov.util.text import cased_like

_SURELY_RIGHT = 0.9  # a token that is this likely to be right loses what its vector took from other words
_MOST_LOG_ODDS = 30.0
_TEXTS = 200  # at once


@dataclass(frozen=True)
class LearnedCorrector(Corrector):
    network: Network
    cues: list[str]
    least_chance: float  # of an edit that is made
    heeds_speller: bool  # it was trained on the English speller's chances, and without any

    def decide(self, texts: Sequence[Tokens], lookups: Lookups, asker: Asker) -> list[Decisions]:
        likely: list[list[Edit]] = [[] for _ in texts]
        kept: list[list[int]] = [[] for _ in texts]
        is_off = lookups.inducer is not None and "features" not in lookups.inducer.guesser.sources
        for start in range(0, 0 if is_off else len(texts), _TEXTS):
            sites = find_sites(texts[start : start + _TEXTS], lookups, heeds_speller=self.heeds_speller)
            for site, chances in zip(sites, self.chances(sites), strict=True):
                number, best = start + site.text, max(chances)
                if best >= self.least_chance:
                    edit = edit_of(texts[number], site.token, site.options[chances.index(best)], best)
                    likely[number] += [] if self._lacks_support(edit, texts[number], lookups) else [edit]
                elif 1 - sum(chances) > _SURELY_RIGHT:
                    kept[number].append(site.token)
        return [_apart(edits, right) for edits, right in zip(likely, kept, strict=True)]

    def _lacks_support(self, edit: Edit, text: Tokens, lookups: Lookups) -> bool:
        """A lone word has no document to add to what the speller says, so it is respelt only as `lookup` would."""
        if len(text.words) > 1 or edit.kind != Kind.RESPELLING or not self.heeds_speller or lookups.answers is None:
            return False
        return lookups.answers(text.words)[0].correction is None

    def chances(self, sites: Sequence[Site]) -> list[list[float]]:
        """Of each site's options. What is left is the chance that the text is right."""
        if not sites:
            return []
        odds = iter(np.exp(np.minimum(self.network(cue_matrix(sites, self.cues))[:, 0], _MOST_LOG_ODDS)).tolist())
        by_site = ([next(odds) for _ in site.options] for site in sites)
        return [
            [cues.get(LISTED, 0) * cues.get("speller: chance", 0.0) for cues in site.cues]
            if any(cues.get(LISTED) for cues in site.cues)
            else [value / (1 + sum(own)) for value in own]
            for site, own in zip(sites, by_site, strict=True)
        ]


def cue_matrix(sites: Sequence[Site], names: Sequence[str]) -> Array:
    """(options, names). A cue that does not apply is 0."""
    silent, pick = dict.fromkeys(names, 0.0), itemgetter(*names)
    return np.array([pick(silent | cues) for site in sites for cues in site.cues], dtype=np.float32)


def edit_of(text: Tokens, token: int, option: Option, chance: float) -> Edit:
    first, end, meant = token - option.before, token + option.after + 1, option.meant
    typed, whole = text.words[first:end], " ".join(meant)
    words: Sequence[str | None] = meant if len(meant) == len(typed) else [whole] * len(typed)
    if option.kind == Kind.CONTRACTION:
        whole = "".join(meant).replace("'", "’" if "’" in "".join(typed) else "'")
        words = meant if len(typed) == len(meant) else [whole]
    written = (word.lower().replace("’", "'") for word in typed)
    read_as = tuple(
        None if own == new or not own.strip("- \r\n") else new for own, new in zip(written, words, strict=True)
    )
    return Edit(first, end, cased_like(whole, typed[0]), option.kind.value, chance, read_as)


def _apart(edits: list[Edit], kept: list[int]) -> Decisions:
    """Of edits that overlap, the likeliest stays."""
    if not edits:
        return Decisions(edits, kept)
    taken, chosen = set[int](), []
    for edit in sorted(edits, key=lambda edit: -edit.chance):
        if taken.isdisjoint(range(edit.first, edit.end)):
            taken.update(range(edit.first, edit.end))
            chosen.append(edit)
    return Decisions(sorted(chosen, key=lambda edit: edit.first), [i for i in kept if i not in taken])
