"""Catalogues, and the queries that can be made of their own synonyms."""

import random
from pathlib import Path

from spacy_oov.files.disk import read_lines
from spacy_oov.search.names import read_name

Catalogue = dict[str, list[str]]


def read_id_pairs(path: Path) -> list[tuple[str, str]]:
    """`id<TAB>name` lines."""
    return [(key, name) for _, line in read_lines(path) for key, _, name in [line.rstrip("\n").partition("\t")] if name]


def grouped(pairs: list[tuple[str, str]]) -> Catalogue:
    catalogue: Catalogue = {}
    for key, name in pairs:
        catalogue.setdefault(key, []).append(name)
    return catalogue


def held_out(catalogue: Catalogue, count: int, absent: int = 0) -> tuple[Catalogue, list[tuple[str, str]], list[str]]:
    """The catalogue less a synonym of `count` concepts and less `absent` whole ones; those synonyms; their names.

    A synonym takes its mere reorderings and plurals with it, or it would be too easy to find.
    """

    def stems(name: str) -> frozenset[str]:
        return frozenset(form.removesuffix("s") for form in read_name(name).forms)

    rng, rest = random.Random(0), dict(catalogue)
    keys = [key for key, names in catalogue.items() if len(set(map(stems, names))) > 1]
    chosen = rng.sample(keys, min(count + absent, len(keys)))
    queries = [(key, rng.choice(catalogue[key])) for key in chosen]
    for key, query in queries[absent:]:
        rest[key] = [name for name in catalogue[key] if stems(name) != stems(query)]
    for key, _ in queries[:absent]:
        del rest[key]
    return rest, queries[absent:], [query for _, query in queries[:absent]]
