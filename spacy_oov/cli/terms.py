"""`spacy-oov terms`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import spacy
from typer import Option

from spacy_oov.cli.flags import INPUTS, settings_of, with_flags
from spacy_oov.cli.outputs import check_output
from spacy_oov.cli.shared import AsJson, Columns, Force, Lang, Model, Texts, named, print_json, print_table, say
from spacy_oov.embedder import load
from spacy_oov.errors import InputError
from spacy_oov.files.disk import suffix_of
from spacy_oov.files.json_records import JSON_FILES
from spacy_oov.files.sheets import WORKBOOKS, write_rows
from spacy_oov.files.texts import read_corpus, read_texts
from spacy_oov.lists.candidates import Candidates, key_of
from spacy_oov.lists.similar_terms import Term, similar_terms, with_examples
from spacy_oov.lists.term_lists import DEFAULT_LABEL, Listed, read_term_list, write_patterns
from spacy_oov.sources.table.spacy_tables import language_of_model

_HEADER = ("term", "label", "score", "mentions", "example")
_LIST_FILES = (".csv", ".tsv", ".txt", *WORKBOOKS, *JSON_FILES)


@with_flags(*(name for name in INPUTS if name not in ("corpus", "keep_rows")))
def terms(
    model: Model,
    texts: Texts,
    like: Annotated[list[str] | None, Option(help="An example of what to list, or a file of such. Repeatable.")] = None,
    unlike: Annotated[list[str] | None, Option(help="An example of what not to list, or a file. Repeatable.")] = None,
    top: Annotated[int, Option("--top", "-n", min=1, max=50_000, help="How many new terms, for each label.")] = 100,
    label: Annotated[str | None, Option(help=f"Of the terms that have none; by default, {DEFAULT_LABEL}.")] = None,
    out: Annotated[Path | None, Option(help="Write a .csv file, or .jsonl patterns for spaCy's EntityRuler.")] = None,
    columns: Columns = None,
    lang: Lang = None,
    force: Force = False,
    as_json: AsJson = False,
    **flags: Any,
) -> None:
    """List the words and phrases of TEXTS that are most like some examples, or else the most typical of them."""
    files = [Path(item) for item in (*(like or ()), *(unlike or ())) if _is_file(item)]
    if out:
        check_output(out, [model, texts, *files, *(flags["knowledge"] or ())], force=force)
        if out.suffix.lower() not in (".csv", ".tsv", ".txt", ".jsonl"):
            raise InputError(f"Cannot write {out}. Name a .csv or .tsv file, or a .jsonl file for patterns.")
    chosen = named(columns, texts, *files, *(flags["knowledge"] or ()))
    lang = language_of_model(model, lang)
    wanted = _listed(like, lang, chosen)
    unwanted = [item.term for item in _listed(unlike, lang, chosen)]
    groups = _by_label(wanted, label)

    embedder = load(model, lang=lang, corpus=texts, columns=chosen, **settings_of(flags))
    candidates = Candidates.read(embedder, read_corpus(texts, lang, columns=chosen))
    found: list[tuple[Term, str]] = []
    for name, own in groups.items():
        others = [term for other, listed in groups.items() if other != name for term in listed]
        found += [(term, name) for term in similar_terms(embedder, candidates, own, [*unwanted, *others], top)]
    found = _once_each(found, {key_of(item.term) for item in wanted})
    shown = with_examples([term for term, _ in found], read_texts(texts, chosen))
    rows = [(term.term, name, *term[1:]) for term, (_, name) in zip(shown, found, strict=True)]

    if out and out.suffix.lower() == ".jsonl":
        tokenizer = spacy.blank(lang).tokenizer
        write_patterns(out, (([token.text for token in tokenizer(term.term)], name) for term, name in found))
    elif out:
        write_rows(out, _HEADER, rows)
    if as_json:
        print_json([dict(zip(_HEADER, row, strict=True)) for row in rows])
    elif out:
        say(f"Wrote {len(rows):,} terms to {out}. Delete the wrong ones, and pass it to --like or to `train --terms`.")
    else:
        print_table(_HEADER, [[str(cell) for cell in row] for row in rows])


def _is_file(item: str) -> bool:
    """By its name alone, so that a term is never taken for a file that happens to be there."""
    return suffix_of(Path(item)) in _LIST_FILES


def _listed(items: Sequence[str] | None, lang: str, columns: dict[str, str]) -> list[Listed]:
    found: list[Listed] = []
    for item in items or ():
        if not item.strip():
            raise InputError("A term is empty. Write it after --like or --unlike, in quotes if it has spaces.")
        found += read_term_list(Path(item), lang, columns) if _is_file(item) else [Listed(item.strip(), "")]
    return [item for item in found if item.term]


def _by_label(wanted: Sequence[Listed], label: str | None) -> dict[str, list[str]]:
    labels = {item.label for item in wanted} - {""}
    if not label and len(labels) > 1 and not all(item.label for item in wanted):
        raise InputError(f"The list has the labels {', '.join(sorted(labels))}. Pass --label for the other terms.")
    default = label or min(labels, default=DEFAULT_LABEL)
    groups: dict[str, list[str]] = {}
    for item in wanted:
        groups.setdefault(item.label or default, []).append(item.term)
    return groups or {default: []}


def _once_each(found: Sequence[tuple[Term, str]], given: set[str]) -> list[tuple[Term, str]]:
    """The given terms first, and then the others by their scores, each under its best label."""
    best: dict[str, tuple[Term, str]] = {}
    for term, label in sorted(found, key=lambda pair: (key_of(pair[0].term) not in given, -pair[0].score)):
        best.setdefault(key_of(term.term), (term, label))
    return list(best.values())
