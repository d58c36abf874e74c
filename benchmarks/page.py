"""Timing, and the tables in docs/performance.md."""

import re
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from experiments.reporting.report_tables import markdown
from spacy_oov.files.disk import write_whole


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def write_table(page: Path, name: str, rows: Sequence[tuple[str, str]]) -> None:
    """Replace the table that follows the comment `<!-- name -->`."""
    table = markdown(["Measure", "Result"], rows)
    print(table)
    write_whole(
        page, re.sub(rf"(<!-- {name} -->\n)(\|.*\n)*", lambda match: f"{match[1]}{table}\n", page.read_text("utf8"))
    )
