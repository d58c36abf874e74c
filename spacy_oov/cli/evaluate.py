"""`spacy-oov evaluate`."""

import warnings
from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated, Any

from spacy.language import Language
from typer import Argument, Option

from spacy_oov.cli.flags import INPUTS, ROWS, settings_of, with_flags
from spacy_oov.cli.labelled import Blanks, Offsets, Repeats, Separator, are_predictions, choices_of, describe
from spacy_oov.cli.outputs import check_output
from spacy_oov.cli.reports.assistance import Comparison, compare
from spacy_oov.cli.reports.evaluation import Measure, lookup, score_pairs, score_recovery, words_to_hide
from spacy_oov.cli.reports.pairs import holds_pairs, read_pairs
from spacy_oov.cli.reports.scores import Page, Review, check_report_files, show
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
from spacy_oov.embedder import Embedder
from spacy_oov.errors import InputError
from spacy_oov.pipeline.loading import expand, load_pipeline
from spacy_oov.sources.table.spacy_tables import blank_pipeline, table_of
from spacy_oov.sources.table.table import without
from spacy_oov.training.data import Dataset
from spacy_oov.training.predictions import tasks_of
from spacy_oov.training.reading.records import Choices
from spacy_oov.training.record import TrainingRecord
from spacy_oov.training.scoring import Scored, evaluate_pipeline
from spacy_oov.training.several_files import suited


@with_flags(*INPUTS, *ROWS)
def evaluate(
    model: Model,
    files: Annotated[list[Path] | None, Argument(help="Labelled data, or files of word pairs.")] = None,
    review: Review = None,
    page: Page = None,
    out: Annotated[Path | None, Option(help="Also write the report on labelled data to this JSON file.")] = None,
    separator: Separator = None,
    repeats: Repeats = None,
    blanks: Blanks = None,
    offsets: Offsets = None,
    force: Force = False,
    hide: Annotated[bool, Option("--hide", help="First remove the files' words from the table.")] = False,
    hidden_words: Annotated[
        int, Option(min=0, max=50_000, help="Table words to hide and recover; 0 skips that.")
    ] = 2_000,
    texts: Annotated[
        Path | None,
        Option("--assist", help="Show instead what `assist` changes in these texts. A .spacy file also gives scores."),
    ] = None,
    top: Annotated[int, Option(min=0, max=10_000, help="With --assist: how many changes to list.")] = 30,
    columns: Columns = None,
    lang: Lang = None,
    seed: Annotated[int, Option(min=0, help="Picks the hidden words.")] = 0,
    as_json: AsJson = False,
    **flags: Any,
) -> None:
    """Score a trained pipeline on labelled data; or measure hidden-word recovery and word similarity.

    Hiding words takes a fresh fit, which has own data only if --knowledge, --corpus and --donor name it.
    """
    if texts is not None:
        if files or hide or flags["knowledge"] or flags["corpus"] or flags["donors"]:
            raise InputError("--assist takes MODEL as it is. Leave out the other files, or `fit` with them first.")
        _print_comparison(compare(load_pipeline(model, lang), texts, named(columns, texts), top), as_json=as_json)
        return
    choices = choices_of(columns, separator, repeats, blanks, offsets)
    is_named = bool(choices.label or separator or repeats or blanks or offsets)
    labelled = [path for path in files or () if is_named or not holds_pairs(path)]
    if labelled:
        if len(files or ()) > 1 or hide or any(flags[name] for name in ("knowledge", "corpus", "donors", *ROWS)):
            raise InputError(f"{labelled[0]} is labelled data, which is scored on MODEL as it is. Name it alone.")
        check_report_files(page, review, [model, *labelled], Path(model), force=force)
        if out:
            check_output(out, [model, *labelled], force=force)
        nlp = load_pipeline(model, lang)
        results, learned = _evaluate_model(nlp, labelled[0], choices)
        show(results, model, page, review, as_json=as_json, out=out, learned=learned)
        return
    if page or review or out:
        raise InputError(
            "--html, --out and --review need labelled data. Name a file with texts and labels after MODEL."
        )
    sets = {str(path): read_pairs(path) for path in files or []}
    if not sets and (hide or not hidden_words):
        raise InputError("--hide and --hidden-words 0 need word-pair files. Name some after MODEL.")
    settings = settings_of(flags) | {"columns": named(columns, flags["corpus"], *(flags["knowledge"] or ()))}
    nlp = load_pipeline(model, lang, trained=False)
    table = table_of(nlp)

    def fitted(hidden: list[str]) -> Embedder:
        return expand(blank_pipeline(without(table, hidden), nlp.vocab.lang) if hidden else nlp, **settings)

    recovered: dict[str, Measure] = {}
    words = words_to_hide(table, hidden_words, seed)
    if words:
        found = fitted(words).lookup(words)
        recovered = score_recovery(found.vectors, found.confidences, lookup(table)(words))
    scores: dict[str, dict[str, dict[str, Measure]]] = {}
    if sets:
        hidden = [word for pairs in sets.values() for word in pairs.words] if hide else []
        before, after = lookup(without(table, hidden) if hide else table), fitted(hidden).embed
        scores = {
            name: {"before": score_pairs(pairs, before), "after": score_pairs(pairs, after)}
            for name, pairs in sets.items()
        }

    if as_json:
        similarity = {name: {when: _plain(row) for when, row in result.items()} for name, result in scores.items()}
        print_json({"hidden_words": {"words": len(words), **_plain(recovered)}, "similarity": similarity})
        return
    if recovered:
        say(f"Recovery of {len(words):,} hidden words. Before, they have no vector.")
        print_table(["cosine", "recall at 10", "confidence against cosine"], [[*map(_cell, recovered.values())]])
        say("")
    if scores:
        rows = [
            [name, when, *map(_cell, row.values())] for name, result in scores.items() for when, row in result.items()
        ]
        print_table(["file", "", "Pearson", "Spearman", "coverage"], rows)


def _evaluate_model(nlp: Language, path: Path, choices: Choices) -> tuple[list[Scored], int | None]:
    """What the user has not said of the file is as `train` was told, as far as the file has those columns."""
    record = TrainingRecord.read(nlp)
    if record is not None:
        given = {name: value for name, value in asdict(choices).items() if value}
        choices = replace(suited(record.choices, path), **given)
    if are_predictions(choices):
        warnings.warn("These labels began as a model's predictions, so the score is too high.", stacklevel=2)
    data = Dataset.read(path, nlp, choices, [label for task in tasks_of(nlp).values() for label in task.labels])
    describe(data)
    return evaluate_pipeline(nlp, data)


def _print_comparison(found: Comparison, *, as_json: bool) -> None:
    if as_json:
        print_json(asdict(found))
        return
    say(
        f"In {found.texts:,} texts of {found.tokens:,} tokens, {found.changed_tags:,} tags and "
        f"{found.changed_entities:,} entities change."
    )
    rows = [(item.kind, item.text[:80], item.before, item.after, str(item.count)) for item in found.commonest]
    if rows:
        print_table(["", "text", "before", "after", "count"], rows)
    scores = [(name, f"{pair['before']:.4f}", f"{pair['after']:.4f}") for name, pair in found.scores.items()]
    if scores:
        print_table(["score", "before", "after"], scores)


def _plain(measures: dict[str, Measure]) -> dict[str, dict[str, float]]:
    return {name: asdict(measure) for name, measure in measures.items()}


def _cell(measure: Measure) -> str:
    return f"{measure.value:.3f} [{measure.low:.3f}, {measure.high:.3f}]"
