"""What the speller trains on. All of it has a licence that lets us ship the result.

Misspellings come from the TOEFL-Spell half, or are made with its errors. Most odd words in real text are right, so
those weigh more: missing terms and names of running text, hidden table words, and rare words that are hidden from the
lexicon and the donor too.
"""

import random
import re
import string
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from rapidfuzz.distance import Levenshtein

from experiments.assets import asset
from experiments.datasets.job_data import read_misspellings
from experiments.datasets.names import names_for_networks
from experiments.datasets.running_text import everyday_sentences, read_checked
from experiments.datasets.tagging_data import read_tagged
from spacy_oov.sources.knowledge.graph import Graph
from spacy_oov.sources.knowledge.pack import RECENT_PACK, WORDNET_PACK, read_pack, wordnet_lemmas
from spacy_oov.sources.knowledge.readers.donor import read_donor
from spacy_oov.sources.knowledge.senses import SenseIndex
from spacy_oov.sources.table.index import TableIndex
from spacy_oov.sources.table.space import Space
from spacy_oov.sources.table.spacy_tables import read_table, vectors_of
from spacy_oov.spelling.building import synthetic
from spacy_oov.spelling.building.vocabulary import language_words
from spacy_oov.spelling.dictionary import Dictionary
from spacy_oov.spelling.edit_model import EditModel
from spacy_oov.spelling.scans import misreadings
from spacy_oov.spelling.speller import Proposals
from spacy_oov.vectors.evidence.base import Batch, TrainingData
from spacy_oov.vectors.evidence.donor import Donor
from spacy_oov.vectors.evidence.form.lemma import Lemma
from spacy_oov.vectors.evidence.form.ngrams import Form
from spacy_oov.vectors.fitting.misspelt_rows import judge_rows
from spacy_oov.vectors.fitting.speller import fit_speller

SPLIT = " "  # in a correction's place: the string is several words
WEB_TEXT = "tagging/ud-ewt/en_ewt-ud-train.conllu"
ABSTRACTS = "entities/BC5CDR-train.tsv"  # every second sentence is left for calibration
NO_GATES: dict[str, Any] = {"donor_gate": None, "gate": None, "least_candidate": None}

_SOUNDS = [(r"(.)\1", r"\1"), ("ph", "f"), ("c(?=[eiy])", "s"), ("ck", "k"), ("[ts]ion", "shun"), ("(?<=...)e$", "")]

Items = Sequence[tuple[str, str | None]]  # each string with what was meant: a word, `SPLIT`, or None for itself


@dataclass(frozen=True)
class Group:
    name: str
    items: Items
    weight: float  # of the whole group
    listed: bool = False  # are they judged with their rows?
    unheard_of: bool = False  # are they hidden from the lexicon and the donor?


class Setup:
    def __init__(self, model: str, real: Sequence[tuple[str, str]]) -> None:
        """`real` holds misspellings and their words."""
        table = read_table(*vectors_of(model)[:2])
        self.index, spellings, self.forms = TableIndex.read(table, "en")
        self.space, self.recent = Space(self.index, table.data), read_donor(str(RECENT_PACK), "en")
        graph = Graph([read_pack(WORDNET_PACK)], self.index)
        self.senses, ranks = SenseIndex.fit(graph, "en"), np.exp(self.index.log_ranks.astype(np.float32))
        self.hidden = np.flatnonzero((ranks > 8_000) & (ranks < 300_000))[::5]
        entries, rng = np.setdiff1d(np.arange(len(self.forms)), self.hidden), np.random.default_rng(0)
        training = TrainingData(self.space, "en", spellings, self.forms, entries, graph, self.senses, rng)
        self.donor = Donor.aligned(self.recent, training)
        self.by_form = [kind for kind in (Form.fit(training), Lemma.fit(training)) if kind]
        speller, draws = (
            fit_speller(training, judge_rows(training), [self.recent], language_words("en")),
            random.Random(0),
        )
        # Learners err by ear. Slips of the finger are made up, in equal number.
        slips = [(synthetic.typo(word, draws), word) for word in speller.known.forms[200 : 200 + 5 * len(real)]]
        edit_model = EditModel.fit([(wrong.lower(), right.lower()) for wrong, right in real] * 5 + slips)
        self.speller = replace(
            speller, edit_model=edit_model, dictionary=Dictionary.empty()
        )  # it learns from rare words too

    def options(self, words: list[str], group: Group, *, lexicon: bool, donor: bool) -> Proposals:
        """With no gates, since other languages have none."""
        speller, heard = replace(self.speller, **NO_GATES), not group.unheard_of
        batch = Batch(words, self.space, self.senses if lexicon and heard else None, None, speller.known)
        evidence = [*self.by_form, *[self.donor] * (donor and heard)]
        found = speller.options(batch, batch.hints(evidence), self.index.find(words) if group.listed else None)
        for cues, size in ((found.typo_cues, len(found.owners)), (found.split_cues, len(found.splittable))):
            cues |= {"has lexicons": np.full(size, lexicon), "has donors": np.full(size, donor)}
        found.typo_cues["meant: in a lexicon"] = speller.known.in_lexicon[found.places] & lexicon
        return found

    def having_rows(self, items: Items, wanted: bool) -> Items:
        found = self.index.find([word for word, _ in items]) >= 0
        return [item for item, has in zip(items, found.tolist(), strict=True) if has == wanted]


def groups(setup: Setup, data: Path, brands: Path, real: list[tuple[str, str]]) -> list[Group]:
    rng, known, language = random.Random(0), setup.speller.known.forms.tolist(), setup.speller.language

    def cased(items: Items, share: float) -> Items:
        return [(synthetic.recased(word, rng) if rng.random() < share else word, meant) for word, meant in items]

    def right(words: Sequence[str]) -> Items:
        return [(word, None) for word in words]

    def missing(items: Items) -> Items:
        return setup.having_rows(items, False)

    def listed(items: Items) -> Items:
        return setup.having_rows(items, True)

    common = [word for word in known if len(word) > 3]
    meant = rng.choices(common, [(i + 200) ** -1.05 * min(len(w) - 3, 5) for i, w in enumerate(common)], k=24_000)
    slips = [(synthetic.typo(word, rng), word) for word in meant]
    scans = [(wrong, word) for word in meant[:8_000] for wrong in sorted(misreadings(word, language)) if len(wrong) > 4]
    abstracts = _words(read_tagged(asset(data, ABSTRACTS))[::2])
    tweets = read_tagged(asset(data, "entities/wnut17train.conll"))
    web = [[pair for pair in sentence if pair[0] == pair[1]] for sentence in read_checked(asset(data, WEB_TEXT))]
    named = _words([[pair for pair in tweet if pair[1] != "O"] for tweet in tweets])
    named += [word for word in _words([sentence[1:] for sentence in web]) if not word.islower()]
    donated = zip(setup.recent.words.tolist(), setup.recent.capitalised, strict=True)
    names = [word for word, is_name in donated if is_name and word.isalpha()]
    scores = setup.speller.probe(setup.space.vectors(setup.hidden))
    rare = [setup.forms[entry] for entry in setup.hidden[scores < 0.25].tolist()]
    terms = [word for word in wordnet_lemmas() if word.isalpha() and word.islower()]
    coined = [coined_from(word, rng) for word in common[300:30_000:2] if word.isalpha()]
    listed_names = names_for_networks(data, brands).values()
    proper = [
        word for kind in listed_names for name in rng.sample(kind, min(len(kind), 12_000)) for word in name.split()
    ]
    return [
        Group("real typos", missing(cased(real, 0.05)), 3.5),
        Group("typos like those", missing(cased(like_real(meant * 2, real, rng), 0.06)), 8.0),
        Group("synthetic typos", missing(cased(slips, 0.06)), 4.5),
        Group("spelt by ear", missing([(_by_ear(word, rng), word) for word in meant if len(word) > 5]), 2.5),
        Group("scanned words", missing(cased(scans, 0.1)), 0.3),
        Group("phrases", missing([(phrase, SPLIT) for phrase in _phrases(data, known[:30_000], rng)]), 4.0),
        Group("missing terms", missing(right(abstracts)), 2.0),
        Group("missing names", missing(right([*named, *map(str.lower, named)])), 1.0),
        Group("new names", missing(cased(right(names[:90_000:3]), 0.6)), 2.0),
        Group("hidden words", cased(right(rare), 0.2), 5.0),
        Group("unheard-of words", cased(right([word for word in rare if len(word) > 5]), 0.1), 3.0, unheard_of=True),
        Group("unheard-of terms", missing(right([*terms, *abstracts])), 3.0, unheard_of=True),
        Group("unheard-of names", missing(cased(right(names[1:90_000:3]), 0.75)), 2.0, unheard_of=True),
        Group("coined names", missing(cased(right(coined), 0.4)), 2.0, unheard_of=True),
        Group("places, drugs and brands", missing(right(proper)), 3.0),
        Group("the same in lower case", missing(right([word.lower() for word in proper])), 1.5),
        Group("mash", right([synthetic.mash(rng) for _ in range(3_000)]), 0.7),
        Group("real listed typos", listed(cased(real, 0.05)), 6.0, listed=True),
        Group("synthetic listed typos", _long_slips(listed(slips)), 1.5, listed=True),
        Group("scanned listed words", _long_slips(listed(scans), 5), 0.05, listed=True),
        Group("edited table words", listed(right(abstracts)), 8.0, listed=True),
        Group("listed names", listed(right([*named, *map(str.lower, named)])), 6.0, listed=True),
        Group("listed new names", listed(cased(right(names[:120_000:2]), 0.5)), 5.0, listed=True),
        Group("listed places, drugs and brands", listed(right([*proper, *map(str.lower, proper)])), 4.0, listed=True),
        Group("listed rare words", cased(right(rare), 0.2), 5.0, listed=True),
    ]


def _words(sentences: Sequence[Sequence[tuple[str, str]]]) -> list[str]:
    return sorted({word for sentence in sentences for word, _ in sentence if word.isalpha()})


def _phrases(data: Path, everyday: list[str], rng: random.Random) -> list[str]:
    """Runs of real text and words drawn at random, joined as hashtags and slips join them."""
    sentences = [words for s in everyday_sentences(data) if len(words := [w for w in s if w.isalnum()]) > 6]
    runs = [
        words[(at := rng.randrange(len(words) - 6)) : at + rng.choice([2, 2, 2, 3, 3, 4, 5])]
        for words in rng.choices(sentences, k=7_000)
    ]
    drawn = rng.choices(everyday, [(i + 100) ** -0.9 for i in range(len(everyday))], k=21_000)
    runs += [drawn[i : i + rng.choice([2, 2, 2, 3])] for i in range(0, len(drawn), 3)]
    joins = [("", str.lower)] * 5 + [("", str.capitalize)] * 3 + [("-", str.lower)]
    phrases = [gap.join(map(case, words)) for words in runs for gap, case in [rng.choice(joins)]]
    phrases = [synthetic.recased(phrase, rng) if rng.random() < 0.12 else phrase for phrase in phrases]
    return [phrase + rng.choice([""] * 15 + [str(rng.randrange(2030))]) for phrase in phrases]


def coined_from(word: str, rng: random.Random) -> str:
    """A name for a product or a program, made of an ordinary word as such names are."""
    at, letter = rng.randrange(min(len(word), 4)), rng.choice(string.ascii_lowercase)
    return rng.choice(
        [
            rng.choice([letter, "i", "e", "py"]) + word,
            word + rng.choice([letter, "a", "o", "io", "ix", "js", "db"]),
            word[:at] + letter + word[at + 1 :],
            word[:at] + rng.choice("jkqvxyz") + word[at + 1 :],
            re.sub("[aeiou]", "y", word, count=1),
            word[:-1] + rng.choice("aiorxz"),
        ]
    )


def _by_ear(word: str, rng: random.Random) -> str:
    """As a child writes a word that it has only heard: several vowels are guessed, and the consonants are kept."""

    def guessed(vowels: re.Match[str]) -> str:
        return rng.choice([*"aeiouaeiou", "ea", "ou", "ai", "ie"]) if rng.random() < 0.5 else vowels[0]

    word = re.sub(r"(?<=.)[aeiou]+(?=.)", guessed, word)
    for written, heard in _SOUNDS:
        word = re.sub(written, heard, word) if rng.random() < 0.35 else word
    return word


def _long_slips(typos: Items, size: int = 7) -> Items:
    """A long synthetic typo that the table happens to have is almost surely a real one."""
    return sorted({(wrong, right) for wrong, right in typos if len(wrong) > size and wrong[-2:] == (right or "")[-2:]})


def like_real(
    words: Sequence[str], real: Sequence[tuple[str, str]], rng: random.Random
) -> list[tuple[str, str | None]]:
    """Each word with errors that `real` has in the same surroundings: mostly a letter on each side."""
    errors = defaultdict(list)
    for wrong, right in ((f"^{wrong.lower()}$", f"^{right.lower()}$") for wrong, right in real):
        for change in Levenshtein.opcodes(right, wrong).as_list():
            kind, start, end, first, last = change
            for before, after in ((1, 1), (1, 1), (1, 0), (0, 1)) if kind != "equal" and start else ():
                typed = right[start - before : start] + wrong[first:last] + right[end : end + after]
                errors[right[start - before : end + after]].append(typed)
    typos: list[tuple[str, str | None]] = []
    for word in words:
        typo = f"^{word}$"
        for _ in range(rng.choice([1, 1, 2, 2, 3] if len(word) > 6 else [1, 1, 2])):
            spans = [
                (i, j) for i in range(len(typo)) for j in range(i + 1, i + 5) if j <= len(typo) and typo[i:j] in errors
            ]
            if spans:
                ((i, j),) = rng.choices(
                    spans, [(j - i) ** 2 * len(errors[typo[i:j]]) ** 0.7 / (1 + 3 * (j - i == 1)) for i, j in spans]
                )
                typo = typo[:i] + rng.choice(errors[typo[i:j]]) + typo[j:]
        typos.append((typo.strip("^$"), word))
    return [(typo, word) for typo, word in typos if typo.isalpha()]


def real_typos(data: Path) -> tuple[list[tuple[str, str]], list[tuple[str, str]]]:
    """TOEFL's pairs to train on, and those of every fourth word, which are left for calibration and scoring."""
    pairs = read_misspellings(asset(data, "noise/toefl-spell-even.txt"))
    unseen = set(sorted({right for _, right in pairs})[::4])
    return [pair for pair in pairs if pair[1] not in unseen], [pair for pair in pairs if pair[1] in unseen]
