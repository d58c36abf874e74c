"""The results page's plots."""

from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from experiments.papers.feature_taggers import CURVE
from spacy_oov.files.disk import written_aside


def confidence(trial: dict[str, Any], path: Path) -> None:
    confidences, cosines = (np.array(trial[name].split(), dtype=float) for name in ("confidences", "cosines"))
    figure = Figure(figsize=(5.6, 4.2), layout="constrained")
    axes = figure.subplots()
    axes.plot(
        confidences, cosines, ".", markersize=3, alpha=0.2, color="#2b6cb0", label="a hidden word that is not corrected"
    )
    tenths = np.array_split(np.argsort(confidences), 10)
    means = ([values[tenth].mean() for tenth in tenths] for values in (confidences, cosines))
    axes.plot(*means, "o-", color="#b4480b", label="the mean of each tenth")
    axes.plot([0, 1], [0, 1], "--", color="grey", linewidth=1)
    axes.set(xlabel="Confidence", ylabel="Cosine with the true vector", xlim=(0, 1), ylim=(-0.2, 1))
    axes.legend(loc="upper left")
    _save(figure, path)


def learning_curves(results: dict[str, Any], path: Path) -> None:
    figure = Figure(figsize=(8.4, 3.4), layout="constrained")
    for axes, words in zip(figure.subplots(1, 2), ("all", "new"), strict=True):
        for method in CURVE:
            runs = [run for key, run in results.items() if key.startswith(f"curve/{method}/")]
            runs.append(results[f"main/{method}/0"])
            axes.plot(
                [run["train_tokens"] / 1000 for run in runs], [100 * run[words] for run in runs], "o-", label=method
            )
        axes.set(xlabel="Training tokens, thousands", ylabel=f"Test error on {words} words, %")
    figure.axes[0].legend()
    _save(figure, path)


def _save(figure: Figure, path: Path) -> None:
    with written_aside(path) as draft:
        figure.savefig(draft, dpi=110)
