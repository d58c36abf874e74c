"""`spacy-oov similar`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from spacy_oov.analysis.export import read_word_list
from spacy_oov.cli.shared import (
    AsJson,
    Lang,
    Model,
    RestorePruned,
    Revise,
    ReviseOnly,
    print_json,
    print_table,
    revisions,
    say,
)
from spacy_oov.embedder import load


def similar(
    model: Model,
    queries: Annotated[list[str], Argument(help="Words, or phrases in quotes.")],
    n: Annotated[int, Option("--top", "--n", "-n", min=1, max=10_000, help="How many matches to show.")] = 10,
    among: Annotated[Path | None, Option(help="Search only these terms, one a line.")] = None,
    spelling: Annotated[
        float | None, Option(min=0, max=1, help="The share of spelling in the score: 0.3 with --among, else 0.")
    ] = None,
    restore_pruned: RestorePruned = None,
    revise: Revise = None,
    revise_only: ReviseOnly = None,
    lang: Lang = "en",
    as_json: AsJson = False,
) -> None:
    """Find the nearest terms: among the table's, WordNet's and your own, or among those in a file."""
    terms = read_word_list(among) if among else None
    embedder = load(model, lang=lang, restore_pruned=restore_pruned, revise=revisions(revise, revise_only))
    results = list(zip(queries, embedder.most_similar(queries, n, terms, spelling=spelling), strict=True))
    if as_json:
        print_json([{"query": query, "matches": [match._asdict() for match in found]} for query, found in results])
        return
    for query, found in results:
        say(query[:300], "bold")
        print_table(["term", "score"], [(term, f"{score:.2f}") for term, score in found])
