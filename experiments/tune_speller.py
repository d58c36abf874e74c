"""Train the speller's two networks, and write them to the package's data folder.

Misspellings are synthetic, or from the TOEFL-Spell half, or made with its errors. Words that must be left alone
come from Ohsumed's training abstracts, the BBC training texts, the table and the recent pack.
"""

import json
import random
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from rapidfuzz.distance import Levenshtein
from thinc.api import Adam, Model

from experiments import classification_data
from experiments.assets import asset
from experiments.command import run
from experiments.job_data import read_misspellings
from spacy_oov.evidence.base import Batch, TrainingData
from spacy_oov.evidence.distributional.donor import Donor
from spacy_oov.evidence.form.lemma import Lemma
from spacy_oov.evidence.form.ngrams import Form
from spacy_oov.fitting import synthetic
from spacy_oov.fitting.misspelt_rows import judge_rows
from spacy_oov.fitting.network import exported, new_network
from spacy_oov.fitting.spelling import NETWORKS, fit_speller
from spacy_oov.knowledge.graph import Graph
from spacy_oov.knowledge.pack import RECENT_PACK, WORDNET_PACK, read_pack
from spacy_oov.knowledge.readers.donor import read_donor
from spacy_oov.knowledge.senses import SenseIndex
from spacy_oov.spelling.candidates import SHORTLIST
from spacy_oov.spelling.speller import Options
from spacy_oov.table.index import TableIndex
from spacy_oov.table.space import Space
from spacy_oov.table.spacy_tables import read_table, vectors_of
from spacy_oov.util.arrays import Array
from spacy_oov.util.files import write_whole

SPLIT = " "  # in a correction's place: the string is several words
_SPLIT, _ALONE = SHORTLIST, SHORTLIST + 1  # the choices that follow the corrections
_SPLIT_CUES = 36
_STEPS, _BATCH = 6_000, 384


@dataclass(frozen=True)
class Group:
    """Strings of one kind, each with what was meant: a word, `SPLIT`, or None for the string itself."""

    name: str
    items: Sequence[tuple[str, str | None]]
    weight: float  # of the whole group
    listed: bool = False  # are they judged with their rows?


class Setup:
    def __init__(self, model: str) -> None:
        table = read_table(*vectors_of(model)[:2])
        self.index, spellings, forms = TableIndex.read(table, "en")
        self.space, self.recent = Space(self.index, table.data), read_donor(str(RECENT_PACK), "en")
        graph = Graph([read_pack(WORDNET_PACK)], self.index)
        self.senses, self.forms, rng = SenseIndex.fit(graph, "en"), forms, np.random.default_rng(0)
        self.hidden = np.flatnonzero((self.index.log_ranks > np.log(8_000)) & (self.index.log_ranks < np.log(220_000)))[
            ::7
        ]
        entries = np.setdiff1d(np.arange(len(forms)), self.hidden)
        training = TrainingData(self.space, "en", spellings, forms, entries, graph, self.senses, None, rng)
        self.donor = Donor.aligned(self.recent, training)
        self.by_form = [kind for kind in (Form.fit(training), Lemma.fit(training)) if kind]
        self.known, self.speller = fit_speller(training, judge_rows(training), [self.recent])

    def options(self, words: list[str], *, listed: bool, lexicon: bool, donor: bool) -> Options:
        batch = Batch(words, self.space, self.senses if lexicon else None, None, self.known)
        return self.speller.options(
            batch, [*self.by_form, *[self.donor] * donor], self.index.find(words) if listed else None
        )


def _like_real(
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


def _groups(setup: Setup, data: Path, real: list[tuple[str, str]]) -> list[Group]:
    rng, index = random.Random(0), setup.index
    abstracts, news = ([text for text, _ in classification_data.load(data, name).train] for name in ("ohsumed", "bbc"))
    edited = sorted({word for text in abstracts + news for word in re.findall(r"\w+(?:-\w+)*", text)})

    def having_rows(items: Sequence[tuple[str, str | None]], wanted: bool) -> list[tuple[str, str | None]]:
        found = index.find([word for word, _ in items]) >= 0
        return [item for item, has in zip(items, found.tolist(), strict=True) if has == wanted]

    def cased(word: str, share: float) -> str:
        return synthetic.recased(word, rng) if rng.random() < share else word

    common = [word for word in setup.known.forms.tolist() if len(word) > 3]
    meant = rng.choices(common, [(i + 200) ** -1.05 * min(len(w) - 3, 5) for i, w in enumerate(common)], k=24_000)
    typos = [(cased(synthetic.typo(word, rng), 0.06), word) for word in meant]
    sentences = [re.findall(r"[a-z]+|\d+", text.lower()) for text in news]
    everyday = setup.known.forms[:30_000].tolist()
    runs = [
        s[(at := rng.randrange(len(s) - 6)) : at + rng.choice([2, 2, 2, 3, 3, 4, 5])]
        for s in rng.choices(sentences, k=7_000)
    ]
    drawn = rng.choices(everyday, [(i + 100) ** -0.9 for i in range(len(everyday))], k=21_000)
    runs += [drawn[i : i + rng.choice([2, 2, 2, 3])] for i in range(0, len(drawn), 3)]
    joins = [("", str.lower)] * 5 + [("", str.capitalize)] * 3 + [("-", str.lower)]
    phrases = [gap.join(map(case, words)) for words in runs for gap, case in [rng.choice(joins)]]
    phrases = [cased(phrase, 0.12) + rng.choice([""] * 15 + [str(rng.randrange(2030))]) for phrase in phrases]
    donated = setup.recent.words.tolist()
    names = [
        word for word, is_name in zip(donated, setup.recent.capitalised, strict=True) if is_name and word.isalpha()
    ]
    pool = setup.hidden
    rare = [setup.forms[entry] for entry in pool[setup.speller.probe(setup.space.vectors(pool)) < 0.25].tolist()]
    plain = [(word, None) for word in edited]
    recased_real = [(cased(wrong, 0.05), right) for wrong, right in real]
    return [
        Group("real typos", having_rows(recased_real, False), 2.5),
        Group(
            "typos like those",
            having_rows([(cased(a, 0.06), b) for a, b in _like_real(meant * 2, real, rng)], False),
            6.0,
        ),
        Group("synthetic typos", having_rows(typos, False), 2.5),
        Group("phrases", having_rows([(phrase, SPLIT) for phrase in phrases], False), 4.0),
        Group("missing terms", having_rows(plain, False), 1.5),
        Group("new names", having_rows([(cased(name, 0.7), None) for name in names[:90_000:3]], False), 2.0),
        Group("hidden words", [(cased(word, 0.2), None) for word in rare], 6.0),
        Group("mash", [(synthetic.mash(rng), None) for _ in range(3_000)], 0.7),
        Group("real listed typos", having_rows(recased_real, True), 2.5, listed=True),
        Group("synthetic listed typos", _listed_slips(having_rows(typos, True)), 0.7, listed=True),
        Group("edited table words", having_rows(plain, True), 25.0, listed=True),
    ]


def _listed_slips(typos: Sequence[tuple[str, str | None]]) -> list[tuple[str, str | None]]:
    """A long synthetic typo that the table happens to have is almost surely a real one."""
    return sorted({(wrong, right) for wrong, right in typos if len(wrong) > 7 and wrong[-2:] == (right or "")[-2:]})


class Dataset:
    """Per string: the corrections and a split, padded; the right choice; and a weight."""

    def __init__(self, setup: Setup, groups: Sequence[Group]) -> None:
        typos, splits, masks, labels, weights = (list[Array]() for _ in range(5))
        # Other languages and tables lack the lexicon, the donor or both.
        views = [(True, True, 0.7, 1), (True, False, 0.15, 2), (False, False, 0.15, 2)]
        for group, (lexicon, donor, share, step) in ((group, view) for group in groups for view in views):
            items = group.items[::step] if len(group.items) > 3_000 else group.items
            found = setup.options([word for word, _ in items], listed=group.listed, lexicon=lexicon, donor=donor)
            slots = np.arange(len(found.owners)) - found.owners.searchsorted(found.owners)
            typo = np.zeros((len(items), SHORTLIST, found.cues.shape[1]), dtype=np.float32)
            typo[found.owners, slots] = found.cues
            split, mask = (
                np.zeros((len(items), _SPLIT_CUES), dtype=np.float32),
                np.zeros((len(items), _ALONE + 1), dtype=bool),
            )
            mask[found.owners, slots], mask[found.splittable, _SPLIT], mask[:, _ALONE] = True, True, True
            if len(found.splittable):
                split[found.splittable] = found.split_cues
            label = np.array([_ALONE if meant is None else _SPLIT if meant == SPLIT else -1 for _, meant in items])
            right = setup.known.forms[found.places] == np.array([(m or "").lower() for _, m in items])[found.owners]
            label[found.owners[right]] = slots[right]
            print(f"{group.name}: {len(items):,}; {np.mean(label >= 0):.1%} have their answer among the options")
            kept = (label >= 0) & mask[np.arange(len(items)), label] & (mask.sum(axis=1) > 1)
            for parts, part in ((typos, typo), (splits, split), (masks, mask), (labels, label)):
                parts.append(part[kept])
            weights.append(np.full(kept.sum(), share * group.weight / len(items)))
        self.typos, self.splits, self.masks, self.labels, self.weights = map(
            np.concatenate, (typos, splits, masks, labels, weights)
        )


def _train(data: Dataset) -> list[dict[str, Any]]:
    rng = np.random.default_rng(0)
    present = [data.typos[data.masks[:, :_SPLIT]], data.splits[data.masks[:, _SPLIT]]]
    scalings = [(part.mean(axis=0), 1 / np.maximum(part.std(axis=0), 0.2)) for part in present]
    networks: list[Model[Any, Any]] = [
        new_network([part.shape[1], w, 16, 1], rng) for part, w in zip(present, (48, 32), strict=True)
    ]
    optimizer = Adam(use_averages=False, L2=0.1)
    draws = rng.choice(len(data.labels), (_STEPS, _BATCH), p=data.weights / data.weights.sum())
    for step, chosen in enumerate(draws):
        optimizer.learn_rate = 5e-3 * (1 - step / _STEPS)
        inputs = data.typos[chosen].reshape(SHORTLIST * _BATCH, -1), data.splits[chosen]
        passes = [
            network.begin_update(((part - centres) * scales + rng.normal(0, 0.1, part.shape)).astype(np.float32))
            for network, part, (centres, scales) in zip(networks, inputs, scalings, strict=True)
        ]
        logits: Array = np.hstack(
            [passes[0][0].reshape(_BATCH, SHORTLIST), passes[1][0], np.zeros((_BATCH, 1), np.float32)]
        )
        odds = np.exp(np.minimum(logits, 30)) * data.masks[chosen]
        gradient = odds / odds.sum(axis=1, keepdims=True)
        gradient[np.arange(_BATCH), data.labels[chosen]] -= 1
        for network, (_, backprop), part in zip(
            networks, passes, (gradient[:, :_SPLIT], gradient[:, _SPLIT]), strict=True
        ):
            backprop(part.reshape(-1, 1) / _BATCH)
            network.finish_update(optimizer)
    results = [vars(exported(network, *scaling)) for network, scaling in zip(networks, scalings, strict=True)]
    return json.loads(json.dumps(results, default=lambda array: array.astype(float).round(4).tolist()))


def trained_networks(data: Path, model: str, real: list[tuple[str, str]]) -> list[dict[str, Any]]:
    """The layers of the network for corrections and of that for splits. `real` holds misspellings and their words."""
    setup = Setup(model)
    return _train(Dataset(setup, _groups(setup, data, real)))


def tune_speller(data: Path, out: Path = NETWORKS, model: str = "en_core_web_lg") -> None:
    """Train on all the TOEFL words. `experiments.unseen_typos` gives a figure on words that training has not seen."""
    networks = trained_networks(data, model, read_misspellings(asset(data, "noise/toefl-spell-even.txt")))
    write_whole(out, json.dumps({"networks": networks}, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    run(tune_speller)
