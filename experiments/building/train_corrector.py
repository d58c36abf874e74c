"""Train the network that decides a document's edits, and write it to corrector.json."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import spacy
from scipy.linalg import block_diag
from spacy.language import Language
from thinc.api import Adam

import spacy_oov
from experiments.building.corrector_data import Group, english_groups
from experiments.building.corrector_languages import LANGUAGES, language_groups
from experiments.building.corrector_names import name_groups
from experiments.building.english_words import jargon
from experiments.command import run
from experiments.datasets.names import names_for_networks
from experiments.datasets.planted_typos import Marked
from spacy_oov.embedder import Embedder
from spacy_oov.files.disk import write_whole
from spacy_oov.pipeline.analysis.tokens import tokens_of
from spacy_oov.spelling.correction.edits import Edit, Kind, Tokens
from spacy_oov.spelling.correction.lookups import Lookups
from spacy_oov.spelling.correction.scorer import CORRECTOR_FILE, LEAST_CHANCE, cue_matrix, edit_of
from spacy_oov.spelling.correction.sites import find_sites
from spacy_oov.spelling.correction.words import Glance
from spacy_oov.spelling.protected import Protected
from spacy_oov.util.arrays import Array, Network, Ragged
from spacy_oov.vectors.fitting.network import exported, new_network

_WIDTHS, _STEPS, _BATCH = (96, 48), 14_000, 384
_NETWORKS = 3  # one alone differs much from the next on rare kinds of text
_HELD_OUT = 10  # one text in so many
_INFORMAL = ("everyday", "chat", "tweets", "web", "lone words")  # there, a chat form is one though nobody marked it
_SURE_CHAT = 2
# Mistakes with these cues are scarcer in the training texts than in tickets and forms, and so count for more.
_SCARCE, _SCARCE_WEIGHT = ("kind: split", "kind: join", "kind: respacing", "kind: contraction", "in brackets"), 3


class Examples(NamedTuple):
    """Sites, each with some options."""

    names: list[str]
    cues: Array  # (options, names)
    is_right: Array  # per option
    sizes: Array  # per site, as are the rest
    weights: Array
    held_out: Array
    groups: Array


def examples(group: Group, nlp: Language, lookups: Lookups, embedder: Embedder | None = None) -> Iterator[Examples]:
    if group.unheard is not None:
        dictionary = lookups.vocabulary.dictionary
        dictionary = replace(dictionary, jargon=jargon(group.unheard, dictionary.words))
        lookups = replace(lookups, vocabulary=replace(lookups.vocabulary, dictionary=dictionary), cache={})
    orthography = lookups.vocabulary.language.orthography
    for start in range(0, len(group.texts), 1_000):
        marked = [item for item in group.texts[start : start + 1_000] if item.text]
        texts = [_spaced(item.text) if group.is_tokenized else tokens_of(nlp.make_doc(item.text)) for item in marked]
        texts = [text.composed() for text in texts]
        words = embedder.described(texts, lookups) if embedder else Glance(texts, lookups).words()
        sites = find_sites(texts, words, lookups)
        if not sites:
            continue
        is_right = [
            _is_right(
                edit_of(texts[site.text], site.token, option, 1, orthography), texts[site.text], marked[site.text]
            )
            or (group.name.startswith(_INFORMAL) and option.cues.get("chat: log odds", 0) >= _SURE_CHAT)
            for site in sites
            for option in site.options
        ]
        names, sizes = sorted({n for site in sites for cues in site.cues for n in cues}), [len(s.cues) for s in sites]
        held_out = np.array([site.text % _HELD_OUT == 0 for site in sites])
        per_site = np.array(sizes), np.full(len(sites), group.weight), held_out, np.full(len(sites), group.name)
        yield Examples(names, cue_matrix(sites, names).astype(np.float16), np.array(is_right), *per_site)


def _spaced(text: str) -> Tokens:
    words = [word or " " for word in text.split(" ")]
    return Tokens(words, [word != " " for word in words])


def _is_right(edit: Edit, text: Tokens, marked: Marked) -> bool:
    if not marked.right:
        return False
    starts = [0, *accumulate(len(word) + space for word, space in zip(*text, strict=True))]
    spans = [(starts[i], starts[i] + len(text.words[i])) for i in range(edit.first, edit.end)]
    meant = marked.right.get((spans[0][0], spans[-1][1]))
    if meant is None and edit.kind == Kind.CONTRACTION:  # a treebank marks one of its tokens
        meant = "".join(marked.right.get(span, marked.text[slice(*span)]) for span in spans)
    return meant is not None and meant.lower().replace("’", "'") == edit.text.lower().replace("’", "'")


def english_examples(data: Path, debian: Path, names: dict[str, list[str]], model: str) -> Iterator[Examples]:
    """Each group is read with the builtin table, with a large one, or in part without the speller."""
    english = spacy.blank("en")
    small, large = (spacy_oov.load(name, revise=["typos"]) for name in ("builtin", model))
    unaided = Lookups(small.lookups.vocabulary, Protected())
    for group in (*english_groups(data, debian), *name_groups(data, names)):
        yield from examples(group._replace(texts=group.texts[::2]), english, small.lookups, small)
        yield from examples(group._replace(texts=group.texts[1::2]), english, large.lookups, large)
        yield from examples(group._replace(texts=group.texts[::10]), english, unaided)
        print(f"{group.name}: {len(group.texts):,} texts", flush=True)


def other_examples(data: Path, debian: Path, names: dict[str, list[str]]) -> Iterator[Examples]:
    for lang in LANGUAGES:
        nlp = spacy.blank(lang)
        for group, vocabulary in language_groups(lang, data, debian, [*names["places"], *names["brands"]]):
            yield from examples(group, nlp, Lookups(vocabulary, Protected()))
        print(f"{lang} is read", flush=True)


def _joined(parts: Sequence[Examples]) -> Examples:
    names, blocks = sorted({name for part in parts for name in part.names}), []
    for part in parts:
        blocks.append(np.zeros((len(part.cues), len(names)), dtype=np.float16))
        blocks[-1][:, [names.index(name) for name in part.names]] = part.cues
    return Examples(
        names, np.concatenate(blocks), *(np.concatenate(c) for c in zip(*(p[2:] for p in parts), strict=True))
    )


def train(data: Examples, seed: int) -> Network:
    """A softmax over each site's options and leaving it alone, whose score is 0."""
    rng, sample = np.random.default_rng(seed), data.cues[::20].astype(np.float32)
    centres, scales = sample.mean(axis=0), 1 / np.maximum(sample.std(axis=0), 0.2)
    network, optimizer = new_network([len(data.names), *_WIDTHS, 1], rng), Adam(use_averages=False, L2=0.05)
    options, chances = Ragged(np.append(0, data.sizes.cumsum()), data.is_right), data.weights * ~data.held_out
    is_scarce = data.is_right & data.cues[:, [data.names.index(name) for name in _SCARCE]].any(axis=1)
    chances = chances * np.where(np.logical_or.reduceat(is_scarce, options.starts[:-1]), _SCARCE_WEIGHT, 1)
    noise = 0.1 * rng.standard_normal((20_000, len(data.names)), np.float32)
    for step, chosen in enumerate(rng.choice(len(chances), (_STEPS, _BATCH), p=chances / chances.sum())):
        optimizer.learn_rate = 3e-3 * (1 - step / _STEPS)
        owners, rows = options.locate(chosen)
        inputs = (data.cues[rows].astype(np.float32) - centres) * scales + noise[rng.integers(10_000) :][: len(rows)]
        logs, backprop = network.begin_update(inputs)
        odds = np.exp(np.minimum(logs[:, 0], 30))
        right = odds * data.is_right[rows]
        wanted = right / np.maximum(np.bincount(owners, right), 1e-30)[owners]
        backprop(((odds / (1 + np.bincount(owners, odds))[owners] - wanted) / _BATCH).astype(np.float32)[:, None])
        network.finish_update(optimizer)
    return exported(network, centres, scales)


def averaged(networks: Sequence[Network]) -> Network:
    """One network that gives the mean of theirs. They must scale their inputs alike."""
    first, *inner, last = zip(*(network.matrices for network in networks), strict=True)
    *hidden, final = zip(*(network.biases for network in networks), strict=True)
    matrices = [np.hstack(first), *(block_diag(*blocks) for blocks in inner), np.vstack(last) / len(networks)]
    return replace(networks[0], matrices=matrices, biases=[*map(np.concatenate, hidden), np.mean(final, axis=0)])


def report(network: Network, data: Examples) -> None:
    """On the held-out texts."""
    owners, rows = Ragged(np.append(0, data.sizes.cumsum()), data.is_right).locate(
        sites := np.flatnonzero(data.held_out)
    )
    odds = np.exp(np.minimum(network(data.cues[rows].astype(np.float32))[:, 0], 30))
    chances, is_right = odds / (1 + np.bincount(owners, odds))[owners], data.is_right[rows]
    made, weights = chances >= LEAST_CHANCE, data.weights[sites][owners]
    counts: dict[str, Any] = defaultdict(lambda: np.zeros(3, dtype=int))
    for name, *found in zip(data.groups[sites][owners], made & is_right, is_right, made & ~is_right, strict=True):
        counts[name] += found
    for name, (mended, wrong, harmed) in counts.items():
        print(f"{name}: {mended:,} of {wrong:,} mistakes mended, and {harmed:,} wrong edits")
    for low, high in ((0.5, 0.7), (0.7, 0.9), (0.9, 1.01)):
        chosen = (chances >= low) & (chances < high)
        if chosen.any():
            print(f"From a chance of {low}: {np.average(is_right[chosen], weights=weights[chosen]):.2f} are right")


def save(network: Network, names: list[str], out: Path) -> None:
    stored = vars(network) | {"cues": names}
    write_whole(
        out, json.dumps(stored, separators=(",", ":"), default=lambda a: a.astype(float).round(4).tolist()) + "\n"
    )


def train_corrector(
    data: Path, debian: Path, brands: Path, out: Path = CORRECTOR_FILE, large: str = "en_core_web_lg"
) -> None:
    """DEBIAN is the folder that `experiments/datasets/manuals.py` describes, and BRANDS the file of `names.py`."""
    names = names_for_networks(data, brands)
    gathered = _joined([*english_examples(data, debian, names, large), *other_examples(data, debian, names)])
    report(network := averaged([train(gathered, seed) for seed in range(_NETWORKS)]), gathered)
    save(network, gathered.names, out)


if __name__ == "__main__":
    run(train_corrector)
