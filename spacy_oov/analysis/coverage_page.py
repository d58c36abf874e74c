"""A coverage report as one self-contained web page."""

from dataclasses import dataclass
from importlib.resources import files

import jinja2
import numpy as np
from scipy.cluster.hierarchy import leaves_list, linkage

from spacy_oov.analysis.coverage import Coverage
from spacy_oov.analysis.evaluation import Embed
from spacy_oov.util.arrays import unit

_COLUMNS, _MAPPED = 4, 16
_CELL_WIDTH, _CELL_HEIGHT = 240, 130


@dataclass(frozen=True)
class _Point:
    word: str
    x: float
    y: float
    cosine: float


def render_page(coverage: Coverage, embed: Embed, model: str, texts: str) -> str:
    template = files("spacy_oov.analysis").joinpath("coverage_page.html").read_text("utf8")
    groups = _map(coverage, embed)
    return jinja2.Template(template, autoescape=True).render(
        coverage=coverage,
        model=model,
        texts=texts,
        groups=groups,
        map_size=(_COLUMNS * _CELL_WIDTH, -(-len(groups) // _COLUMNS) * _CELL_HEIGHT),
    )


def _map(coverage: Coverage, embed: Embed) -> list[list[_Point]]:
    """Each induced word, then its neighbours: the nearer in the table, the nearer on the page.

    One projection of all the words would pile each word's neighbours on top of it, so every word
    has a patch of its own, and similar words get adjacent patches.
    """
    words = [word for word in coverage.commonest if word.neighbours][:_MAPPED]
    vectors = unit(embed([word.word for word in words]))
    order = leaves_list(linkage(vectors, "average", optimal_ordering=True)) if len(words) > 1 else range(len(words))
    groups = []
    for place, i in enumerate(order):
        row, column = divmod(place, _COLUMNS)
        column = _COLUMNS - 1 - column if row % 2 else column
        x, y = (column + 0.5) * _CELL_WIDTH, (row + 0.5) * _CELL_HEIGHT
        group = [_Point(words[i].word, x, y, 1.0)]
        cosines = unit(embed(words[i].neighbours)) @ vectors[i]
        for name, cosine, (across, down) in zip(
            words[i].neighbours, cosines, [(-1, -1), (1, 1), (1, -1), (-1, 1)], strict=False
        ):
            reach = float(np.clip(1 - cosine, 0, 0.5))
            group.append(_Point(name, x + across * (40 + 50 * reach), y + down * (18 + 56 * reach), float(cosine)))
        groups.append(group)
    return groups
