"""Fit the speller to a table: list the words that people mean."""

import json
import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np

from spacy_oov.evidence.base import Batch, Evidence, TrainingData
from spacy_oov.fitting.chat import clipped_forms, kept_forms, listed_forms
from spacy_oov.fitting.misspelt_rows import JudgedRows
from spacy_oov.induction.fit import Curve
from spacy_oov.knowledge.donor_table import DonorTable
from spacy_oov.knowledge.lexicon import Role
from spacy_oov.knowledge.pack import DATA
from spacy_oov.knowledge.senses import OBSOLETE
from spacy_oov.spelling.candidates import SIZES, Candidates
from spacy_oov.spelling.chat import Chat
from spacy_oov.spelling.cues import Gate
from spacy_oov.spelling.edit_model import EditModel
from spacy_oov.spelling.known_words import KnownWords
from spacy_oov.spelling.language import Language, language_of
from spacy_oov.spelling.letter_model import LetterModel
from spacy_oov.spelling.scans import misreadings
from spacy_oov.spelling.speller import Speller, log_prob
from spacy_oov.spelling.word_pairs import WordPairs
from spacy_oov.table.builtin import builtin_typos
from spacy_oov.util.arrays import Array, Network, Strings
from spacy_oov.util.hashing import HashIndex, hashes, short_hashes
from spacy_oov.util.text import STRETCH, fold

NETWORKS = DATA / "speller.json"
WORD_PAIRS = DATA / "word_pairs.npz"

_TABLE_WORDS = 70_000  # the commonest; rarer ones are kept if a lexicon has them
_LEXICON_WORDS = 45_000  # beyond those, from general lexicons
_DONOR_HEAD = 60_000  # a donor's words up to this rank are known words too
_OWN_RANK, _LEXICON_RANK = 8_000, 150_000  # how common a word that the table lacks is taken to be
_SHORT_RANKS = (0, 60, 1_500, 15_000)  # by length: a short string that is rarer than this is mostly an abbreviation
_LANGUAGES = frozenset("cs da de en es fi fr hu id it nb nl pl pt ro sv tr".split())
_FOREIGN_WORDS = 12_000  # of each
_SCANNED_WORDS = 30_000
_EVERYDAY = math.log(_TABLE_WORDS)
_GATES: dict[str, Any] = {
    "inflected_gate": 0.5,
    "donor_gate": 0.1,
    "row_gate": 0.1,
}  # `experiments.tune_speller` prints what they cost
_LEAST_CANDIDATE = -12.4  # as three edits from a word that is not an everyday one
_COMPOUND_CAUTION, _INNER_BONUS = 2.0, 2.0  # log odds, for other languages than English
_SAMPLE = 1_500
# The share of a table's own fairly common words that may be taken for typos, for misspelt rows, or for phrases.
_MOST_TYPOS, _MOST_ROWS, _MOST_SPLITS = 0.08, 0.02, 0.06


def fit_speller(training: TrainingData, rows: JudgedRows, donors: Sequence[DonorTable]) -> Speller:
    index, (words, entries, in_lexicon, suspect, probe) = training.space.table_index, rows
    log_ranks = index.log_ranks[entries].astype(np.float32)
    trusted = in_lexicon | (~suspect & (np.arange(len(words)) < _TABLE_WORDS))
    # form -> log rank, entry, spelling, in a lexicon
    found = {
        words[i]: (log_ranks.item(i), entries.item(i), training.spellings[entries.item(i)], in_lexicon.item(i))
        for i in np.flatnonzero(trusted).tolist()
        if in_lexicon.item(i) or not STRETCH.search(words[i])
    }
    # A table without misspelt rows has not taught the probe, so a donor's misspellings would pass for words.
    typos = builtin_typos() if training.is_rich_english and not probe.direction.any() else {}
    more = [item for item in _more_words(training, donors, found) if item[3] or item[0] not in typos]
    for (form, spelling, rank, listed), entry in zip(
        more, index.forms.find(hashes([m[0] for m in more])).tolist(), strict=True
    ):
        found[form] = min(found.get(form, (np.inf,))[0], math.log(rank)), entry, spelling, listed
    ordered, chat = sorted(found, key=lambda form: found[form][0]), None
    own = {form for form, *_ in _own_words(training)}
    if training.lang == "en":
        clipped = clipped_forms(ordered, {form for form in ordered if found[form][3]}, training.space)
        usable = (item for item in (*clipped, *listed_forms()) if found.keys() >= set(item.meant.split()))
        chat = Chat([item for item in usable if item.form not in own], kept_forms())
        ordered = [form for form in ordered if not chat.sure(form)]
    ranks = np.array([found[form][0] for form in ordered], dtype=np.float32)
    limits = np.array([*_SHORT_RANKS, np.inf])[[min(len(form), 4) for form in ordered]]
    listed_words = np.array([found[form][3] for form in ordered], dtype=bool)
    scraps = (np.exp(ranks) > limits) * np.where(listed_words & (limits > 2_000), 1.0, 2.0)
    known = KnownWords(
        lines=np.frombuffer("\n".join(ordered).encode("utf8", "surrogatepass"), dtype=np.uint8),
        spellings=Strings.of("" if found[form][2] == form else found[form][2] for form in ordered),
        entries=np.array([found[form][1] for form in ordered], dtype=np.int32),
        log_probs=(log_prob(ranks) - scraps).astype(np.float16),
        in_lexicon=listed_words,
        own=np.flatnonzero([form in own for form in ordered]).astype(np.int32),
    )
    stored = json.loads(NETWORKS.read_text("utf8"))
    language, networks = language_of(training.lang), read_networks(stored)
    # The gates were measured with all of these.
    is_usual = training.lang == "en" and probe.direction.any() and training.senses is not None and bool(donors)
    letter_model = LetterModel.fit(ordered[:_TABLE_WORDS:2] if len(ordered) > 20_000 else ordered)
    return Speller(
        known,
        language,
        Candidates.fit(ordered, language),
        letter_model,
        probe,
        _listed(training, known),
        _foreign(training),
        **networks,
        **(_GATES if is_usual else {}),
        gate=Gate(**stored["gate"]) if is_usual and not own else None,
        least_candidate=_LEAST_CANDIDATE if training.is_rich_english else None,
        misread=_misread(known, language),
        common_typos=_index([(a, known.places[b]) for a, b in typos.items() if b in known.places and a not in found]),
        chat=chat,
    )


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
    missing, listed = speller.read(batch, evidence), speller.read(batch, evidence, entries)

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
    return replace(speller, split_bonus=0.0, unrelated_bonus=0.0, split_caution=caution, inner_bonus=_INNER_BONUS)


def _more_words(
    training: TrainingData, donors: Sequence[DonorTable], found: dict[str, tuple[float, int, str, bool]]
) -> list[tuple[str, str, float, bool]]:
    """Form, spelling, rank and whether a lexicon has it, for the words of lexicons and donors."""
    more: list[tuple[str, str, float, bool]] = []
    for donor in (donor for donor in donors if donor.ordered):
        head = donor.words.take(np.arange(min(_DONOR_HEAD, len(donor.words) // 4)))
        missing = np.flatnonzero(training.space.table_index.forms.find(hashes(head)) < 0).tolist()
        more += [(head[i], head[i], 2.0 * i + 5_000, False) for i in missing if len(head[i]) > 3 and head[i].isalpha()]
    if graph := training.graph:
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
    if (graph := training.graph) is None:
        return []
    sources = [source for source, lexicon in enumerate(graph.lexicons) if lexicon.role == Role.OWN]
    terms = [graph.words[i] for source in sources for i in graph.lemmas_of(source, OBSOLETE).tolist()]
    inner = list(dict.fromkeys(word for term in terms if " " in term for word in term.split()))
    entries, ranks = training.space.table_index.find(inner), training.space.table_index.log_ranks
    rare = [word for word, entry in zip(inner, entries, strict=True) if entry < 0 or ranks[entry] > _EVERYDAY]
    return [(form, w, _OWN_RANK, True) for w in (*rare, *terms) if len(form := fold(w)) in SIZES and form.isalpha()]


def _misread(known: KnownWords, language: Language) -> HashIndex:
    common = enumerate(known.forms[:_SCANNED_WORDS].tolist())
    pairs = [(wrong, place) for place, form in common for wrong in sorted(misreadings(form, language))]
    return _index([(wrong, place) for wrong, place in pairs if len(wrong) > 3 and wrong not in known.places])


def _listed(training: TrainingData, known: KnownWords) -> HashIndex:
    graph = training.graph
    pairs = [(graph.forms[wrong], graph.forms[right]) for wrong, right in graph.misspellings.tolist()] if graph else []
    return _index([(wrong, known.places[right]) for wrong, right in pairs if right in known.places])


def _index(pairs: Sequence[tuple[str, int]]) -> HashIndex:
    return HashIndex.of(hashes([form for form, _ in pairs]), np.array([place for _, place in pairs], dtype=np.int32))


def _foreign(training: TrainingData) -> Array:
    """The commonest words of other languages that are written in Latin letters."""
    import wordfreq  # slow to import, and a start from the cache does not need it

    lists = (islice(wordfreq.iter_wordlist(lang, "small"), _FOREIGN_WORDS) for lang in _LANGUAGES - {training.lang})
    words = [word for listed in lists for word in listed if len(word) > 3]
    return np.unique(short_hashes(hashes(words)))


def read_networks(stored: dict[str, Any]) -> dict[str, Any]:
    """The content of speller.json, as fields of a `Speller`."""
    fields: dict[str, Any] = {"edit_model": EditModel(**stored["edits"])}
    for name in ("typo", "split"):
        matrices, biases = ([np.array(part) for part in stored[name][key]] for key in ("matrices", "biases"))
        centres, scales = (np.array(stored[name][key], np.float32) for key in ("centres", "scales"))
        fields |= {f"{name}_network": Network(centres, scales, matrices, biases), f"{name}_cues": stored[name]["cues"]}
    return fields


def correction_confidence() -> Curve:
    return Curve(*np.array(json.loads(NETWORKS.read_text("utf8"))["confidence"]))


def word_pairs(lang: str) -> WordPairs | None:
    if lang != "en":
        return None
    with np.load(WORD_PAIRS, allow_pickle=False) as stored:
        return WordPairs(stored["keys"], stored["information"])
