"""The shipped speller has trained on the TOEFL misspellings. This scores one on words that it has not seen."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from experiments.assets import asset
from experiments.command import run
from experiments.job_data import read_misspellings
from experiments.jobs import TYPOS, Figures, typos
from experiments.results import Results
from experiments.tune_speller import trained_networks
from spacy_oov.fitting.spelling import network_from
from spacy_oov.pipeline.loading import expand, load_pipeline

MODEL = "en_core_web_lg"


def _measure(data: Path) -> Figures:
    pairs = read_misspellings(asset(data, TYPOS["TOEFL"]))
    seen = set(sorted({right for _, right in pairs})[::2])
    typo, split = map(network_from, trained_networks(data, MODEL, [pair for pair in pairs if pair[1] in seen]))
    plain, ours = (load_pipeline(MODEL, trained=False) for _ in range(2))
    embedder = expand(ours, revise=["typos"])
    stored = embedder.current_fit()
    assert stored.fit.speller is not None
    speller = replace(stored.fit.speller, typo_network=typo, split_network=split)
    embedder.source.stored = replace(stored, fit=replace(stored.fit, speller=speller))
    embedder.forget()
    return typos(plain, ours, [pair for pair in pairs if pair[1] not in seen])


def unseen_typos(data: Path, out: Path) -> None:
    """Train on the misspellings of every second word, and score those of the others."""
    Results(out, {}).get("TOEFL", partial(_measure, data))


if __name__ == "__main__":
    run(unseen_typos)
