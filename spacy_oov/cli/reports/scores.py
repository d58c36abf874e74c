"""A trained component's report: on the screen, as JSON, as a page, and as a list of labels to check."""

import json
import math
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path
from typing import Annotated, Any

import jinja2
from typer import Option

from spacy_oov.cli.outputs import check_output
from spacy_oov.cli.reports.review import write_review
from spacy_oov.cli.shared import print_json, print_table, say
from spacy_oov.errors import InputError
from spacy_oov.files.disk import write_whole
from spacy_oov.training.data import CLASSIFIERS
from spacy_oov.training.report import Report
from spacy_oov.training.scoring import Scored

Page = Annotated[Path | None, Option("--html", help="Also write the report as a web page.")]
Review = Annotated[Path | None, Option(help="Write a .csv of the examples, with the likeliest wrong label first.")]
# On the screen:
_LABELS = 8
_CONFUSIONS = 3
_THRESHOLDS = (0.3, 0.5, 0.7, 0.9)
_MOST_IN_MATRIX = 120  # labels


def check_report_files(
    page: Path | None, review: Path | None, inputs: Sequence[Path | str | None], model: Path, *, force: bool
) -> None:
    if review and review.suffix.lower() not in (".csv", ".tsv"):
        raise InputError(f"{review} will be a table. Give it a name that ends in .csv or .tsv.")
    if review and review.resolve().is_relative_to(model.resolve()):
        raise InputError(f"{review} holds your texts, and would be passed on with {model}. Put it outside that folder.")
    if page and review and page.resolve() == review.resolve():
        raise InputError(f"--html and --review both name {page}. Give each a file of its own.")
    for path in filter(None, (page, review)):
        check_output(path, inputs, force=force)


def show(
    results: Sequence[Scored],
    model: str,
    page: Path | None,
    review: Path | None,
    *,
    as_json: bool,
    out: Path | None = None,
    learned: int | None = None,
    is_scored: bool = True,
) -> None:
    """`learned` is about how many texts of the file were left out for having been learned, if the model can tell."""
    reports = [result.report for result in results if result.report]
    plain = {
        name: {**(_plain(report) if report else {"score": None}), "learned": learned} for name, report, _ in results
    }
    if as_json:
        print_json(plain)
    else:
        for name, report, _ in results:
            if report:
                _print(report)
            elif is_scored:
                say(f"{name}: no score, since the texts that it has not learned from have nothing to find.", "bold")
        if learned:
            say(
                f"About {learned:,} of the file's texts were learned. The model cannot tell exactly which, so they and "
                f"a quarter of the others are left out of the score."
            )
    if out:
        write_whole(out, json.dumps(plain, indent=2) + "\n")
    if page:
        write_whole(page, _render(reports, model))
    if review:
        write_review(review, results)
    for path in filter(None, () if as_json else (out, page, review)):
        say(f"Wrote {path}.")


def _plain(report: Report) -> dict[str, Any]:
    tables = {name: [row._asdict() for row in getattr(report, name)] for name in ("labels", "confusions", "thresholds")}
    return vars(report) | tables


def _print(report: Report) -> None:
    (low, high) = report.interval
    baseline = report.baseline
    say(f"{report.component}: {report.measure} {report.score:.3f}, on {report.tested_on}.", "bold")
    guessing = "" if baseline is None else f" Always guessing the commonest label gives {baseline:.3f}."
    say(f"95% interval {low:.3f} to {high:.3f}. Macro F1 {report.macro_f1:.3f}.{guessing}")
    shown = report.labels[:_LABELS]
    rows = [(label, *(f"{share:.2f}" for share in shares), f"{count:,}") for label, *shares, count in shown]
    print_table(["weakest labels", "precision", "recall", "F1", "examples"], rows)
    more = len(report.labels) - len(shown)
    if more:
        say(f"  and {more:,} more, which --html and --json list")
    wrong = [item for item in report.confusions if item.label != item.predicted][:_CONFUSIONS]
    if wrong:
        print_table(["label", "taken for", "times"], [(gold, given, f"{times:,}") for gold, given, times in wrong])
    chosen = [item for item in report.thresholds if item.min_score in _THRESHOLDS]
    if chosen:
        labelled = [_kept(report), *(f"{item.labelled:.0%}" for item in chosen)]
        right = ["of those, right", *("" if item.right is None else f"{item.right:.0%}" for item in chosen)]
        print_table(["with --min-score", *(str(item.min_score) for item in chosen)], [labelled, right])


def _kept(report: Report) -> str:
    return "texts that get a label" if report.component in CLASSIFIERS else "entities that stay"


def _render(reports: Sequence[Report], model: str) -> str:
    template = files("spacy_oov.cli.reports").joinpath("scores_page.html").read_text("utf8")
    sections = [(report, _kept(report), *_matrix(report)) for report in reports]
    return jinja2.Template(template, autoescape=True).render(sections=sections, model=model)


def _matrix(report: Report) -> tuple[list[str], list[dict[str, Any]]]:
    """The commonest labels by name, and the cells that are not empty. A cell's shade is its share of its row."""
    names = sorted(item.label for item in sorted(report.labels, key=lambda item: -item.examples)[:_MOST_IN_MATRIX])
    names += {name for item in report.confusions for name in item[:2]} - {item.label for item in report.labels}
    totals = dict.fromkeys(names, 0)
    places = {name: place for place, name in enumerate(names)}
    inside = [item for item in report.confusions if item.label in places and item.predicted in places]
    for item in inside:
        totals[item.label] += item.times
    return names, [
        item._asdict()
        | {"row": places[item.label], "column": places[item.predicted]}
        | {"shade": round(0.15 + 0.85 * math.sqrt(item.times / totals[item.label]), 2)}
        for item in inside
    ]
