"""Typos of words whose real misspellings the speller has not trained on."""

from functools import partial
from pathlib import Path

from experiments.assets import asset
from experiments.building.speller_data import real_typos
from experiments.command import run
from experiments.datasets.job_data import read_misspellings
from experiments.measuring.jobs import TYPOS, typos
from experiments.results import Results
from spacy_oov.pipeline.loading import expand, load_pipeline

MODEL = "en_core_web_lg"


def unseen_typos(data: Path, out: Path) -> None:
    """Score the quarter of TOEFL's words that training leaves out, and Wikipedia's words that it lacks."""
    (seen, unseen), results = real_typos(data), Results(out, {})
    trained = {word.lower() for pair in seen for word in pair}
    others = [p for p in read_misspellings(asset(data, TYPOS["Wikipedia"])) if trained.isdisjoint(map(str.lower, p))]
    plain, ours = (load_pipeline(MODEL, trained=False) for _ in range(2))
    expand(ours, revise=["typos"])
    for name, pairs in (("TOEFL", unseen), ("Wikipedia", others)):
        results.get(name, partial(typos, plain, ours, pairs))


if __name__ == "__main__":
    run(unseen_typos)
