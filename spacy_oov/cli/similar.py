"""`spacy-oov similar`."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from spacy_oov.cli.flags import ROWS, settings_of, with_flags
from spacy_oov.cli.outputs import check_output
from spacy_oov.cli.shared import (
    AsJson,
    Columns,
    Force,
    Lang,
    Model,
    named,
    print_json,
    print_table,
    say,
)
from spacy_oov.embedder import load
from spacy_oov.errors import InputError
from spacy_oov.files.sheets import write_rows
from spacy_oov.files.texts import read_texts
from spacy_oov.sources.table.spacy_tables import language_of_model


@with_flags(*ROWS)
def similar(
    model: Model,
    queries: Annotated[list[str] | None, Argument(help="Words, or phrases in quotes.")] = None,
    n: Annotated[int, Option("--top", "-n", min=1, max=10_000, help="How many matches to show.")] = 10,
    among: Annotated[
        Path | None, Option(help="Search only these: a name a line, a glossary, an ontology or a saved index.")
    ] = None,
    query_file: Annotated[
        Path | None, Option("--queries", help="A file of queries: one a line, JSON Lines or CSV.")
    ] = None,
    out: Annotated[Path | None, Option(help="Write the matches to this CSV file.")] = None,
    min_score: Annotated[float | None, Option(help="Leave out the matches that score less.")] = None,
    columns: Columns = None,
    force: Force = False,
    spelling: Annotated[
        float | None, Option(min=0, max=1, help="The share of spelling in the score. Without --among it is 0.")
    ] = None,
    lang: Lang = None,
    as_json: AsJson = False,
    **flags: Any,
) -> None:
    """Find the nearest terms: among the table's, WordNet's and your own, or among those in a file."""
    if out:
        check_output(out, [model, among, query_file], force=force)
    chosen = named(columns, among, query_file)
    asked = [*(queries or ()), *(read_texts(query_file, chosen) if query_file else ())]
    if not asked:
        raise InputError("There is nothing to search for. Name some words after MODEL, or pass --queries FILE.")
    embedder = load(model, lang=language_of_model(model, lang), **settings_of(flags))
    search: Callable[..., Sequence[Sequence[Any]]] = (
        embedder.index(among, columns=chosen).search if among else embedder.most_similar
    )
    results: list[tuple[str, list[dict[str, Any]]]] = [
        (query, [match._asdict() for match in matches if min_score is None or match.score >= min_score])
        for query, matches in zip(asked, search(asked, n, spelling=spelling), strict=True)
    ]
    if out:
        write_rows(out, ["query", "rank", "id", "term", "score"], _rows(results))
    if as_json:
        print_json([{"query": query, "matches": matches} for query, matches in results])
    elif out:
        say(f"Wrote {out}. {sum(bool(matches) for _, matches in results):,} of {len(asked):,} queries have a match.")
    else:
        for query, matches in results:
            say(query[:300], "bold")
            headings = ["id", "term"] if any(m.get("id", m["term"]) != m["term"] for m in matches) else ["term"]
            print_table([*headings, "score"], [(*(str(m[h]) for h in headings), f"{m['score']:.2f}") for m in matches])


def _rows(results: list[tuple[str, list[dict[str, Any]]]]) -> Iterator[Sequence[object]]:
    """A query without a match has a row too."""
    for query, matches in results:
        if not matches:
            yield [query, "", "", "", ""]
        for rank, match in enumerate(matches, 1):
            yield [query, rank, match.get("id", ""), match["term"], round(match["score"], 4)]
