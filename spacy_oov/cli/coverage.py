"""`spacy-oov coverage`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from spacy_oov.cli.shared import AsJson, Lang, Model, print_json, print_table, say
from spacy_oov.corpus import corpus_files, read_corpus
from spacy_oov.errors import InputError
from spacy_oov.files import write_whole
from spacy_oov.tables import table_of
from spacy_oov.tools.coverage import measure_coverage
from spacy_oov.tools.coverage_page import render_page
from spacy_oov.tools.nearest import Nearest
from spacy_oov.tools.pipelines import expand, load


def coverage(
    model: Model,
    texts: Annotated[Path, Argument(help="A document a line, JSON Lines, .spacy, or a folder of those.")],
    top: Annotated[int, Option(min=0, max=10_000, help="How many of the commonest missing words to list.")] = 20,
    html: Annotated[Path | None, Option(dir_okay=False, help="Also write a self-contained web page.")] = None,
    lang: Lang = "en",
    as_json: AsJson = False,
) -> None:
    """Show how much of some texts the table lacks, and what fills the gap."""
    files = corpus_files(texts)
    if html and html.exists() and any(html.samefile(file) for file in files):
        raise InputError(f"{html} is one of the texts. Choose another name for the page.")
    nlp = load(model, lang)
    vectors = expand(nlp)
    report = measure_coverage(read_corpus(texts, nlp.vocab.lang, nlp.tokenizer), vectors, Nearest(table_of(nlp)), top)
    if html:
        write_whole(html, render_page(report, vectors.get_batch, Path(model).name, texts.name))
    if as_json:
        print_json(asdict(report))
        return
    say(f"{report.tokens:,} tokens and {report.types:,} types, without whitespace")
    shares = [("not in the table", report.missing)]
    shares += [("  left without" if name == "none" else f"  filled by {name}", s) for name, s in report.sources.items()]
    print_table(
        ["", "tokens", "types"],
        [(name, f"{s.token_share:6.2%} ({s.tokens:,})", f"{s.type_share:6.2%} ({s.types:,})") for name, s in shares],
    )
    if report.commonest:
        say("")
        print_table(
            ["missing word", "count", "source", "confidence", "nearest"],
            [
                (w.word[:80], str(w.count), w.source or "none", f"{w.confidence:.2f}", ", ".join(w.neighbours))
                for w in report.commonest
            ],
        )
    if report.note:
        say(report.note)
