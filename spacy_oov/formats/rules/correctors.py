"""The correctors that migrations give to earlier fits."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from spacy_oov.formats.rules.choosing import choose
from spacy_oov.formats.rules.joins import cut_words
from spacy_oov.formats.rules.respacing import is_odd, respacings, run_together
from spacy_oov.spelling.correction.edits import Asker, Corrector, Decisions, Edit, Kind, Lookups, Tokens
from spacy_oov.util.arrays import Curve
from spacy_oov.util.text import cased_like
from spacy_oov.vectors.answers import Answer
from spacy_oov.vectors.stages.inducer import Inducer
from spacy_oov.vectors.tuning import Tuning

_JOIN_CONFIDENCE = 0.85


@dataclass(frozen=True)
class WordCorrector(Corrector):
    """Formats 1 and 2: a word is corrected by itself, and its confidence is a cosine."""

    is_shared = False

    confidence: Curve = field(default_factory=lambda: Curve(np.zeros(1), np.zeros(1)))

    def named(self, answer: Answer, tuning: Tuning) -> Answer:
        return answer

    def decide(self, texts: Sequence[Tokens], lookups: Lookups, asker: Asker) -> list[Decisions]:
        inducer, answers = _asked(texts, lookups)
        return [Decisions(list(_word_edits(text, answers, inducer)), []) for text in texts]


@dataclass(frozen=True)
class RuleCorrector(Corrector):
    """Format 3: `assist` chose among a word's corrections, and `oov_context` also moved spaces."""

    is_shared = False

    neighbour_weight: float  # of the mutual information with a neighbour, in the log odds of a reading
    option_tempering: float  # the power to which a typo's rival corrections are evened out first
    noise_weight: float  # of the document's other typos, in the log odds that a word is one
    least_typo: float  # a token is corrected if it is this likely to be a typo,
    least_choice: float  # and the correction this likely to be the right one
    name_caution: float  # taken off a correction's log odds for a capital in mid-sentence
    recurring_caution: float  # and this, times the logarithm of how often the document has the word

    def decide(self, texts: Sequence[Tokens], lookups: Lookups, asker: Asker) -> list[Decisions]:
        inducer, answers = _asked(texts, lookups)
        if asker == Asker.ATTRIBUTE or (asker == Asker.CONTEXT and "features" not in inducer.guesser.sources):
            return [Decisions(list(_word_edits(text, answers, inducer)), []) for text in texts]
        moves_spaces = asker == Asker.CONTEXT
        odd = {w for w, answer in answers.items() if moves_spaces and w.islower() and is_odd(w, answer, inducer)}
        return [
            self._chosen(text, _spaces(text, answers, odd, inducer) if moves_spaces else [], answers, inducer)
            for text in texts
        ]

    def _chosen(self, text: Tokens, edits: list[Edit], answers: dict[str, Answer], inducer: Inducer) -> Decisions:
        settled, kept = {i for edit in edits for i in range(edit.first, edit.end)}, []
        doubted = {i: answers[word] for i, word in enumerate(text.words) if answers[word].options and i not in settled}
        for i, (meant, confidence) in choose(text.words, doubted, inducer, self).items():
            if i not in settled and meant:
                edits.append(_word_edit(text, i, meant, Kind.RESPELLING, confidence, meant))
            elif i not in settled and answers[text.words[i]].correction:
                kept.append(i)
        settled.update(kept, (edit.first for edit in edits))
        edits += [edit for edit in _word_edits(text, answers, inducer) if edit.first not in settled]
        return Decisions(sorted(edits), kept)


def _asked(texts: Sequence[Tokens], lookups: Lookups) -> tuple[Inducer, dict[str, Answer]]:
    assert lookups.inducer and lookups.answers, "these correctors come with a table"
    words = list({word for text in texts for word in text.words})
    return lookups.inducer, dict(zip(words, lookups.answers(words), strict=True))


def _spaces(text: Tokens, answers: dict[str, Answer], odd: set[str], inducer: Inducer) -> list[Edit]:
    (words, spaced), known, pairs = text, inducer.fit.speller.known, inducer.fit.speller.word_pairs
    joined = [(first, end, [word]) for first, end, word in cut_words(words, spaced, known, pairs)]
    taken = {i for first, end, _ in joined for i in range(first, end)}
    if pairs and (places := {i: answers[word] for i, word in enumerate(words) if word in odd and i not in taken}):
        others = respacings(words, spaced, places, known, pairs)
        joined += [item for item in others if taken.isdisjoint((item.first, item.end - 1))]
    edits = []
    for first, end, meant in joined:
        if not any(map(inducer.reader.is_protected, words[first:end])):
            kind, read_as = (Kind.JOIN, meant[0]) if len(meant) == 1 else (Kind.RESPACING, None)
            per_token = tuple(read_as if i in (first, end - 1) else None for i in range(first, end))
            edits.append(Edit(first, end, cased_like(" ".join(meant), words[first]), kind, _JOIN_CONFIDENCE, per_token))
    return edits


def _word_edits(text: Tokens, answers: dict[str, Answer], inducer: Inducer) -> Iterator[Edit]:
    for i, word in enumerate(text.words):
        if (answer := answers[word]).correction:
            yield _word_edit(text, i, answer.correction, Kind.WORD, answer.confidence, answer.correction)
        elif answer.parts and (parts := run_together(word, answer, inducer.fit)):
            yield _word_edit(text, i, " ".join(parts), Kind.WORD, answer.split, None)


def _word_edit(text: Tokens, i: int, meant: str, kind: Kind, chance: float, read_as: str | None) -> Edit:
    """A hashtag kept its text."""
    is_tag = i > 0 and text.words[i - 1] in ("#", "@") and not text.spaced[i - 1]
    return Edit(i, i + 1, text.words[i] if is_tag else cased_like(meant, text.words[i]), kind, chance, (read_as,))
