"""Write docs/results.md, docs/papers.md and their plots from the metrics files."""

import json
from pathlib import Path
from typing import Annotated, Any

import jinja2
from typer import Option

import spacy_oov
from experiments.command import run
from experiments.reporting import plots, report_tables
from experiments.results import stale_rows
from spacy_oov.errors import InputError
from spacy_oov.files.disk import write_whole

PAGES = ("results.md", "papers.md")


def report(
    fresh: Path,
    docs: Path,
    keep_stale: Annotated[
        bool, Option(help="Use rows from other code too. The pages name any earlier version.")
    ] = False,
) -> None:
    """Metrics in FRESH replace those of the same name in DOCS/metrics, and the pages are written from those."""
    paths = [
        fresh / path.name if (fresh / path.name).exists() else path for path in sorted(docs.glob("metrics/*.json"))
    ]
    metrics: dict[str, Any] = {path.stem: json.loads(path.read_text("utf8")) for path in paths}
    if not keep_stale and (
        stale := [f"{name}: {rows[0]}" for name, saved in metrics.items() if (rows := stale_rows(saved))]
    ):
        raise InputError(
            f"The code has changed since these were measured: {'; '.join(stale)}. "
            f"Run `spacy project run papers experiments`, or pass --keep-stale."
        )
    for path in paths:
        write_whole(docs / "metrics" / path.name, path.read_bytes())

    def versions(*names: str) -> str:
        found = {stamp.split()[0] for name in names for stamp in metrics[name]["code"].values()}
        earlier = ", ".join(sorted(found - {spacy_oov.__version__}))
        return f" *{'Partly measured' if spacy_oov.__version__ in found else 'Measured'} on version {earlier}.*" * bool(
            earlier
        )

    results, setups = ({name: saved[part] for name, saved in metrics.items()} for part in ("results", "setup"))
    for page in PAGES:
        source = Path(__file__).with_name(f"{page}.jinja").read_text("utf8")
        template = jinja2.Template(source, undefined=jinja2.StrictUndefined, keep_trailing_newline=True)
        write_whole(docs / page, template.render(**results, setups=setups, tables=report_tables, versions=versions))
    plots.confidence(results["headline"]["hidden/0"], docs / "images" / "confidence.png")
    plots.learning_curves(results["feature_taggers"], docs / "images" / "learning-curves.png")
    print(f"Wrote {' and '.join(PAGES)} in {docs}")


if __name__ == "__main__":
    run(report)
