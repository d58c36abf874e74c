"""`spacy-oov coverage`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from spacy_oov.cli.flags import REVISE, settings_of, with_flags
from spacy_oov.cli.outputs import check_output
from spacy_oov.cli.reports.coverage import measure_coverage
from spacy_oov.cli.reports.coverage_page import render_page
from spacy_oov.cli.shared import (
    AsJson,
    Columns,
    Lang,
    Model,
    Texts,
    named,
    print_json,
    print_table,
    printable,
    say,
)
from spacy_oov.files.disk import write_whole
from spacy_oov.files.texts import corpus_files, read_corpus
from spacy_oov.pipeline.loading import expand, load_pipeline


@with_flags(*REVISE)
def coverage(
    model: Model,
    texts: Texts,
    top: Annotated[int, Option(min=0, max=10_000, help="How many of the commonest missing words to list.")] = 20,
    html: Annotated[Path | None, Option(dir_okay=False, help="Also write a self-contained web page.")] = None,
    columns: Columns = None,
    lang: Lang = None,
    as_json: AsJson = False,
    **flags: Any,
) -> None:
    """Show how much of some texts the table lacks, and what fills the gap."""
    corpus_files(texts)
    if html:
        check_output(html, [model, texts], force=True)
    settings = settings_of(flags)
    nlp = load_pipeline(model, lang, trained=False)
    embedder = expand(nlp, **settings)
    report = measure_coverage(read_corpus(texts, nlp.vocab.lang, nlp.tokenizer, named(columns, texts)), embedder, top)
    if html:
        write_whole(html, render_page(report, printable(Path(model).name), printable(texts.name)))
    if as_json:
        print_json(asdict(report))
        return
    say(f"{report.tokens:,} tokens and {report.types:,} types, without whitespace")
    shares = [("not in the table", report.missing)]
    shares += [("  left without" if name == "none" else f"  filled by {name}", s) for name, s in report.sources.items()]
    if report.revised.types:
        shares.append(("in the table, and revised", report.revised))
    print_table(
        ["", "tokens", "types"],
        [(name, f"{s.token_share:6.2%} ({s.tokens:,})", f"{s.type_share:6.2%} ({s.types:,})") for name, s in shares],
    )
    for heading, words in (("missing word", report.commonest), ("revised word", report.commonest_revised)):
        if words:
            say("")
            print_table(
                [heading, "count", "source", "confidence", "correction", "nearest"],
                [
                    (
                        w.word[:80],
                        str(w.count),
                        w.source or "none",
                        f"{w.confidence:.2f}",
                        w.correction or "",
                        ", ".join(w.neighbours),
                    )
                    for w in words
                ],
            )
    if report.note:
        say(report.note)
