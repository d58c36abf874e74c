"""Train the speller's two networks, and write them to speller.json."""

import json
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression
from thinc.api import Adam, Model

from experiments.building.speller_data import NO_GATES, SPLIT, Group, Setup, groups, real_typos
from experiments.command import run
from spacy_oov.files.disk import write_whole
from spacy_oov.spelling.building.vocabulary import SPELLER_FILE
from spacy_oov.spelling.candidates import SHORTLIST
from spacy_oov.spelling.cues import Gate, WordCues, matrix
from spacy_oov.util.arrays import Array
from spacy_oov.vectors.evidence.base import Batch
from spacy_oov.vectors.fitting.network import exported, new_network
from spacy_oov.vectors.fitting.speller import read_networks

_SPLIT, _ALONE = SHORTLIST, SHORTLIST + 1  # the choices that follow the corrections
_STEPS, _BATCH = 16_000, 384
_GATED = 0.01  # the share of typos and phrases that the gate may pass over
# Has a lexicon, has a donor, the view's share, and the step through a large group. Other languages have neither.
_VIEWS = [(True, True, 0.7, 1), (True, False, 0.1, 3), (False, False, 0.2, 2)]


class Examples(NamedTuple):
    """Per string: the cues of its corrections, padded, and of a split; which choices it has; the right one."""

    typos: Array
    splits: Array
    masks: Array
    labels: Array
    weights: Array


def cue_names(setup: Setup, chosen: Sequence[Group]) -> tuple[list[str], list[str]]:
    found = [setup.options([w for w, _ in g.items[:2_000]], g, lexicon=True, donor=True) for g in chosen]
    return sorted({name for o in found for name in o.typo_cues}), sorted({name for o in found for name in o.split_cues})


def examples(setup: Setup, group: Group, names: tuple[list[str], list[str]]) -> Examples:
    """Their weights add up to 1, less those of the strings whose answer is no option, or the only one."""
    parts = []
    for lexicon, donor, share, step in _VIEWS:
        items = group.items[::step] if len(group.items) > 3_000 else group.items
        found = setup.options([word for word, _ in items], group, lexicon=lexicon, donor=donor)
        slots = np.minimum(np.arange(len(found.owners)) - found.owners.searchsorted(found.owners), SHORTLIST - 1)
        typos = np.zeros((len(items), SHORTLIST, len(names[0])), dtype=np.float32)
        splits, masks = np.zeros((len(items), len(names[1])), np.float32), np.zeros((len(items), _ALONE + 1), bool)
        typos[found.owners, slots] = matrix(found.typo_cues, names[0], len(found.owners))
        splits[found.splittable] = matrix(found.split_cues, names[1], len(found.splittable))
        masks[found.owners, slots], masks[found.splittable, _SPLIT], masks[:, _ALONE] = True, True, True
        labels = np.array([_ALONE if meant is None else _SPLIT if meant == SPLIT else -1 for _, meant in items])
        right = setup.speller.known.forms[found.places] == np.array([(m or "").lower() for _, m in items])[found.owners]
        labels[found.owners[right]] = slots[right]
        kept = (labels >= 0) & masks[np.arange(len(items)), labels] & (masks.sum(axis=1) > 1)
        parts.append([part[kept] for part in (typos, splits, masks, labels, np.full(len(items), share / len(items)))])
    print(f"{group.name}: {len(group.items):,} strings, {len(parts[0][0]):,} with a choice to learn from")
    return Examples(*map(np.concatenate, zip(*parts, strict=True)))


def train(weighted: Sequence[tuple[Examples, float]], names: tuple[list[str], list[str]]) -> dict[str, Any]:
    scaled = [part._replace(weights=part.weights * weight) for part, weight in weighted]
    data = Examples(*map(np.concatenate, zip(*scaled, strict=True)))
    rng = np.random.default_rng(0)
    present = [data.typos[data.masks[:, :_SPLIT]], data.splits[data.masks[:, _SPLIT]]]
    scalings = [(part.mean(axis=0), 1 / np.maximum(part.std(axis=0), 0.2)) for part in present]
    networks: list[Model[Any, Any]] = [
        new_network([part.shape[1], w, 16, 1], rng) for part, w in zip(present, (64, 32), strict=True)
    ]
    optimizer = Adam(use_averages=False, L2=0.1)
    draws = rng.choice(len(data.labels), (_STEPS, _BATCH), p=data.weights / data.weights.sum())
    for step, chosen in enumerate(draws):
        optimizer.learn_rate = 5e-3 * (1 - step / _STEPS)
        inputs = data.typos[chosen].reshape(SHORTLIST * _BATCH, -1), data.splits[chosen]
        passes = [
            network.begin_update(
                ((part - centres) * scales + 0.1 * rng.standard_normal(part.shape, np.float32)).astype(np.float32)
            )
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
    results = {
        name: vars(exported(network, *scaling)) | {"cues": cues}
        for name, network, scaling, cues in zip(("typo", "split"), networks, scalings, names, strict=True)
    }
    return json.loads(json.dumps(results, default=lambda array: array.astype(float).round(4).tolist()))


def train_gate(setup: Setup, chosen: Sequence[Group]) -> Gate:
    """Logistic regression between typos and phrases on one side and missing terms on the other."""

    def cues(*names: str) -> tuple[list[str], Array]:
        words = [word for group in chosen if group.name in names for word, _ in group.items[:6_000]]
        batch = Batch(words, setup.space, setup.senses, None, setup.speller.known)
        found = WordCues(batch, batch.hints([*setup.by_form, setup.donor]), setup.speller.probe, by_form=True).cues
        return sorted(found), matrix(found, sorted(found), len(words))[~batch.listed]

    names, wrong = cues("real typos", "synthetic typos", "scanned words", "phrases")
    right = cues("missing terms")[1]
    model = LogisticRegression(max_iter=1_000).fit(
        np.vstack([wrong, right]), np.arange(len(wrong) + len(right)) < len(wrong)
    )
    weights = model.coef_[0].round(4)
    return Gate(names, weights.tolist(), round(float(np.quantile(wrong @ weights, _GATED)), 4))


def best_corrections(setup: Setup, networks: dict[str, Any], words: list[str], **gates: Any) -> list[tuple[str, float]]:
    """Each word's likeliest correction and its chance, by its row if it has one."""
    speller, entries = replace(setup.speller, **read_networks(networks), **gates), setup.index.find(words)
    best = [("", 0.0)] * len(words)
    for has_row in (False, True):
        chosen = np.flatnonzero((entries >= 0) == has_row)
        batch = Batch([words[i] for i in chosen], setup.space, setup.senses, None, speller.known)
        found = speller.read(batch, batch.hints([*setup.by_form, setup.donor]), entries[chosen] if has_row else None)
        for i, options in found.corrections.items():
            place, chance = max(options, key=lambda option: option[1])
            best[chosen[i]] = speller.known.forms[place], chance
    return best


def train_speller(data: Path, brands: Path, out: Path = SPELLER_FILE, model: str = "en_core_web_lg") -> None:
    """Train, and write OUT. BRANDS is the file that `experiments/datasets/names.py` describes."""
    seen, real = real_typos(data)
    setup = Setup(model, seen)
    names = cue_names(setup, chosen := groups(setup, data, brands, seen))
    networks = train([(examples(setup, group, names), group.weight) for group in chosen], names)
    networks["edits"] = asdict(setup.speller.edit_model)  # type: ignore[arg-type]
    networks["gate"] = asdict(gate := train_gate(setup, chosen))
    setup.speller = replace(setup.speller, gate=gate)
    for name, gates in {"with": {}, "without": NO_GATES}.items():
        found = best_corrections(setup, networks, [wrong for wrong, _ in real], **gates)
        share = np.mean([meant == right and p > 0.5 for (meant, p), (_, right) in zip(found, real, strict=True)])
        print(f"{share:.1%} of the unseen typos are corrected {name} the gates")
    write_whole(out, json.dumps(networks, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    run(train_speller)
