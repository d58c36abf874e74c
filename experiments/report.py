"""Write docs/results.md and its plots from the metrics files."""

import json
from pathlib import Path

import jinja2

from experiments import plots, report_tables
from experiments.command import run
from spacy_oov.util.files import write_whole


def report(fresh: Path, docs: Path) -> None:
    """Metrics in FRESH replace those of the same name in DOCS/metrics, and the page is written from those."""
    metrics = {}
    for path in sorted((docs / "metrics").glob("*.json")):
        if (fresh / path.name).exists():
            write_whole(path, (fresh / path.name).read_bytes())
        metrics[path.stem] = json.loads(path.read_text("utf8"))
    results = {name: saved["results"] for name, saved in metrics.items()}
    template = jinja2.Template(
        Path(__file__).with_name("results.md.jinja").read_text("utf8"),
        undefined=jinja2.StrictUndefined,
        keep_trailing_newline=True,
    )
    setups = {name: saved["setup"] for name, saved in metrics.items()}
    write_whole(docs / "results.md", template.render(**results, setups=setups, tables=report_tables))
    plots.confidence(results["headline"]["hidden/0"], docs / "images" / "confidence.png")
    plots.learning_curves(results["feature_taggers"], docs / "images" / "learning-curves.png")
    print(f"Wrote {docs / 'results.md'}")


if __name__ == "__main__":
    run(report)
