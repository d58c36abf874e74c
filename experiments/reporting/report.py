"""Write the pages that hold measured figures, and their plots, from the metrics files."""

import json
from collections import Counter
from pathlib import Path

import jinja2
import jinja2.meta

from experiments.command import run
from experiments.reporting import plots, report_tables
from spacy_oov.files.disk import write_whole

PAGES = ("results.md", "papers.md", "languages.md")


def report(fresh: Path, docs: Path) -> None:
    """Metrics in FRESH replace those of the same name in DOCS/metrics, and the pages are written from those."""
    for path in (docs / "metrics").glob("*.json"):
        if (fresh / path.name).exists():
            write_whole(path, (fresh / path.name).read_bytes())
    metrics = {path.stem: json.loads(path.read_text("utf8")) for path in sorted(docs.glob("metrics/*.json"))}
    results, setups = ({name: saved[part] for name, saved in metrics.items()} for part in ("results", "setup"))
    environment = jinja2.Environment(undefined=jinja2.StrictUndefined, keep_trailing_newline=True)
    for page in PAGES:
        source = Path(__file__).with_name(f"{page}.jinja").read_text("utf8")
        used = jinja2.meta.find_undeclared_variables(environment.parse(source))
        stamps = stamp_table({name: saved["stamps"] for name, saved in metrics.items() if name in used})
        text = environment.from_string(source).render(**results, setups=setups, tables=report_tables, stamps=stamps)
        write_whole(docs / page, text)
    plots.confidence(results["headline"]["hidden/0"], docs / "images" / "confidence.png")
    plots.learning_curves(results["feature_taggers"], docs / "images" / "learning-curves.png")
    print(f"Wrote {', '.join(PAGES)} in {docs}")


def stamp_table(stamps: dict[str, dict[str, str]]) -> str:
    """Which code measured what. `stamps` has, per metrics file, each of its results' stamp."""
    by_stamp: dict[str, list[str]] = {}
    for name, own in stamps.items():
        counts = Counter(own.values())
        for stamp, count in counts.items():
            part = f" ({count} of {len(own)} rows)" if len(counts) > 1 else ""
            by_stamp.setdefault(stamp, []).append(f"[{name}](metrics/{name}.json){part}")
    rows = [(stamp, ", ".join(names)) for stamp, names in sorted(by_stamp.items(), reverse=True)]
    return report_tables.markdown(["Version and commit", "Measured"], rows)


if __name__ == "__main__":
    run(report)
