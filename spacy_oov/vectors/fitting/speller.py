"""Fit the speller to a table: list the words that people mean."""

import math
from collections.abc import Container, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

import numpy as np

from spacy_oov.sources.knowledge.donor_table import DonorTable
from spacy_oov.sources.knowledge.lexicon import Role
from spacy_oov.sources.knowledge.senses import OBSOLETE
from spacy_oov.sources.table.builtin import builtin_typos
from spacy_oov.sources.table.index import TableIndex
from spacy_oov.spelling.building.chat import clipped_forms
from spacy_oov.spelling.building.vocabulary import (
    KnownWord,
    LanguageWords,
    place_index,
    shipped_speller,
    vocabulary_of,
)
from spacy_oov.spelling.candidates import SIZES
from spacy_oov.spelling.chat import Chat, kept_forms, listed_forms
from spacy_oov.spelling.cues import Gate
from spacy_oov.spelling.dictionary import Dictionary, keys_of
from spacy_oov.spelling.edit_model import EditModel
from spacy_oov.spelling.known_words import KnownWords
from spacy_oov.spelling.language import Language
from spacy_oov.spelling.scans import misreadings
from spacy_oov.spelling.speller import Speller, log_prob
from spacy_oov.spelling.vocabulary import Vocabulary
from spacy_oov.util.arrays import Array, Network
from spacy_oov.util.hashing import HashIndex, hashes
from spacy_oov.util.text import STRETCH, fold
from spacy_oov.vectors.evidence.base import Batch, Evidence, TrainingData
from spacy_oov.vectors.fitting.misspelt_rows import JudgedRows

_TABLE_WORDS = 70_000  # the commonest; rarer ones are kept if a lexicon has them
_LEXICON_WORDS = 45_000  # beyond those, from general lexicons
_DONOR_HEAD = 60_000  # a donor's words up to this rank are known words too
# How common a word that the table lacks is taken to be:
_OWN_RANK = 8_000
_LEXICON_RANK = 150_000
_SCANNED_WORDS = 30_000
_RARE_LOG_RANK = math.log(_TABLE_WORDS)
_DONOR_GATE = 0.1  # `train-speller` prints what the gates cost
_LEAST_CANDIDATE = -12.4  # as three edits from a word that is not an everyday one
_SPLIT_BONUS = 3.8
# Log odds:
_COMPOUND_CAUTION = 2.0
_INNER_BONUS = 2.0
_SAMPLE = 1_500
# The share of a table's own fairly common words that may be taken for typos, for misspelt rows, or for phrases.
_MOST_TYPOS = 0.08
_MOST_ROWS = 0.02
_MOST_SPLITS = 0.06


def fit_speller(
    training: TrainingData, rows: JudgedRows, donors: Sequence[DonorTable], words: LanguageWords
) -> Speller:
    probe = rows.probe
    own = {form for form, *_ in _own_words(training)}
    # A table without misspelt rows has not taught the probe, so a donor's misspellings would pass for words.
    typos = builtin_typos() if training.is_rich_english and not probe.direction.any() else {}
    entries = _known_words(training, rows, donors, words, typos)
    chat = _chat(training, entries, own) if training.lang == "en" else Chat([], [])
    vocabulary = vocabulary_of(training.lang, words, entries, own, chat)
    stored = shipped_speller()
    known = vocabulary.known
    # The gates were measured with all of these.
    is_usual = training.lang == "en" and probe.direction.any() and training.senses is not None and bool(donors)
    return Speller(
        **vars(vocabulary) | read_networks(stored),
        probe=probe,
        split_bonus=_SPLIT_BONUS,
        derived_caution=_COMPOUND_CAUTION,
        listed=_listed(training, known),
        donor_gate=_DONOR_GATE if is_usual else None,
        gate=Gate(**stored["gate"]) if is_usual and not own else None,
        least_candidate=_LEAST_CANDIDATE if training.is_rich_english else None,
        misread=_misread(known, vocabulary.language),
        vowelless=_vowelless(known, vocabulary),
        common_typos=place_index(
            [(a, known.places[b]) for a, b in typos.items() if b in known.places and a not in entries]
        ),
        judges_rows=bool(len(words.dictionary.words)),
    )


def _known_words(
    training: TrainingData, rows: JudgedRows, donors: Sequence[DonorTable], listed: LanguageWords, typos: Container[str]
) -> dict[str, KnownWord]:
    """The table's trusted words, the lexicons' and the donors', and the language's own common ones."""
    index = training.space.table_index
    (words, entries, in_lexicon, suspect, _) = rows
    log_probs = log_prob(index.log_ranks[entries])
    in_dictionary = listed.dictionary.has(keys_of(words))
    trusted = in_lexicon | ((in_dictionary | ~suspect) & (np.arange(len(words)) < _TABLE_WORDS))
    found = {
        words[i]: KnownWord(log_probs.item(i), training.spellings[entries.item(i)], entries.item(i), in_lexicon.item(i))
        for i in np.flatnonzero(trusted).tolist()
        if in_lexicon.item(i) or not STRETCH.search(words[i])
    }
    more = [item for item in _more_words(training, donors, found) if item[3] or item[0] not in typos]
    logs = log_prob(np.log([rank for _, _, rank, _ in more])).tolist()
    for (form, spelling, _, is_lemma), log, entry in zip(
        more, logs, _entries(index, [m[0] for m in more]), strict=True
    ):
        found[form] = KnownWord(max(log, found[form].log_prob) if form in found else log, spelling, entry, is_lemma)
    for (form, item), entry in zip(listed.entries.items(), _entries(index, list(listed.entries)), strict=True):
        found[form] = item._replace(table_entry=entry, in_lexicon=form in found and found[form].in_lexicon)
    return found


def _entries(index: TableIndex, forms: list[str]) -> list[int]:
    return list(index.forms.find(hashes(forms)).tolist())


def _chat(training: TrainingData, entries: dict[str, KnownWord], own: set[str]) -> Chat:
    ordered = sorted(entries, key=lambda form: -entries[form].log_prob)
    clipped = clipped_forms(ordered, {form for form in ordered if entries[form].in_lexicon}, training.space)
    usable = (item for item in (*clipped, *listed_forms()) if item.is_among(entries))
    return Chat([item for item in usable if item.form not in own], kept_forms(), in_title_case=False)


def cautious(speller: Speller, training: TrainingData, evidence: Sequence[Evidence]) -> Speller:
    """With its odds lowered until few of the table's own fairly common words are corrected or split.

    The networks were trained on English. Where words inflect and compound more, many real ones look like slips.
    """
    ranks = np.exp(training.space.table_index.log_ranks.astype(np.float32))
    pool = [e for e in np.flatnonzero((ranks > 3_000) & (ranks < 40_000)).tolist() if training.forms[e].isalpha()]
    if len(pool) < _SAMPLE:
        return speller
    entries = np.array(pool[:: len(pool) // _SAMPLE])
    batch = Batch(
        [training.spellings[e] for e in entries.tolist()], training.space, training.senses, None, speller.known
    )
    # The dictionary would vouch for these words, and they stand for those that it lacks.
    unaided = replace(speller, dictionary=Dictionary.empty())
    hints = batch.hints(evidence)
    missing = unaided.read(batch, hints)
    listed = unaided.read(batch, hints, entries)

    def excess(chances: Array, most: float) -> float:
        chance = min(max(float(np.quantile(chances, 1 - most)), 0.5), 0.999)
        return float(np.log(chance / (1 - chance)))

    speller = replace(
        speller,
        typo_caution=excess(missing.of_typo(len(entries)), _MOST_TYPOS),
        row_caution=excess(listed.of_typo(len(entries)), _MOST_ROWS),
        split_caution=excess(np.array([missing.splits.get(i, 0) for i in range(len(entries))]), _MOST_SPLITS),
    )
    if training.lang == "en":
        return speller
    # Here compounds are words, and the combiner has learned how far their parts tell their meaning.
    caution = max(speller.split_caution, _COMPOUND_CAUTION)
    return replace(speller, split_bonus=0.0, split_caution=caution, inner_bonus=_INNER_BONUS)


def _more_words(
    training: TrainingData, donors: Sequence[DonorTable], found: Container[str]
) -> list[tuple[str, str, float, bool]]:
    """Form, spelling, rank and whether a lexicon has it, for the words of lexicons and donors."""
    more: list[tuple[str, str, float, bool]] = []
    for donor in (donor for donor in donors if donor.ordered):
        head = donor.words.take(np.arange(min(_DONOR_HEAD, len(donor.words) // 4)))
        missing = np.flatnonzero(training.space.table_index.forms.find(hashes(head)) < 0).tolist()
        more += [(head[i], head[i], 2.0 * i + 5_000, False) for i in missing if len(head[i]) > 3 and head[i].isalpha()]
    graph = training.graph
    if graph:
        room = _LEXICON_WORDS
        for source, lexicon in enumerate(graph.lexicons):
            if lexicon.role != Role.OWN:
                lemmas = graph.lemmas_of(source, OBSOLETE).tolist()
                usable = [i for i in lemmas if len(form := graph.forms[i]) in SIZES and form.isalpha()]
                fresh = sorted((i for i in usable if graph.forms[i] not in found), key=lambda i: graph.entries[i] < 0)
                more += [(graph.forms[i], graph.words[i], _LEXICON_RANK, True) for i in fresh[:room]]
                room = max(room - len(fresh), 0)
    return more + _own_words(training)


def _own_words(training: TrainingData) -> list[tuple[str, str, float, bool]]:
    """The user's terms, and those words of their phrases that are not everyday ones."""
    graph = training.graph
    if graph is None:
        return []
    sources = [source for source, lexicon in enumerate(graph.lexicons) if lexicon.role == Role.OWN]
    terms = [graph.words[i] for source in sources for i in graph.lemmas_of(source, OBSOLETE).tolist()]
    inner = list(dict.fromkeys(word for term in terms if " " in term for word in term.split()))
    entries = training.space.table_index.find(inner)
    ranks = training.space.table_index.log_ranks
    rare = [word for word, entry in zip(inner, entries, strict=True) if entry < 0 or ranks[entry] > _RARE_LOG_RANK]
    return [(form, w, _OWN_RANK, True) for w in (*rare, *terms) if len(form := fold(w)) in SIZES and form.isalpha()]


def _misread(known: KnownWords, language: Language) -> HashIndex:
    common = enumerate(known.forms[:_SCANNED_WORDS].tolist())
    pairs = [(wrong, place) for place, form in common for wrong in sorted(misreadings(form, language))]
    return place_index([(wrong, place) for wrong, place in pairs if len(wrong) > 3 and wrong not in known.places])


def _vowelless(known: KnownWords, vocabulary: Vocabulary) -> HashIndex:
    """As in "prblm". Where several words lose their vowels alike, the commonest is taken."""
    vowels = str.maketrans("", "", vocabulary.language.vowels.replace("y", ""))
    places: dict[str, int] = {}
    for place, form in enumerate(known.forms[:_SCANNED_WORDS].tolist()):
        bare = form[0] + form[1:].translate(vowels)
        if len(form) - 1 > len(bare) > 3 and bare not in known.places:
            for typed in (bare, "".join(letter for letter, _ in groupby(bare))):
                places.setdefault(typed, place)
    return place_index([pair for pair in places.items() if len(pair[0]) > 3 and pair[0] not in known.places])


def _listed(training: TrainingData, known: KnownWords) -> HashIndex:
    graph = training.graph
    pairs = [(graph.forms[wrong], graph.forms[right]) for wrong, right in graph.misspellings.tolist()] if graph else []
    return place_index([(wrong, known.places[right]) for wrong, right in pairs if right in known.places])


def read_networks(stored: dict[str, Any]) -> dict[str, Any]:
    """The content of speller.json, as fields of a `Speller`."""
    fields: dict[str, Any] = {"edit_model": EditModel(**stored["edits"])}
    for name in ("typo", "split"):
        fields |= {f"{name}_network": Network.of(stored[name]), f"{name}_cues": stored[name]["cues"]}
    return fields
