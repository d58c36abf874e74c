"""The flags for the component's settings and for a fit's options, which several commands take."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from spacy_oov.util.signatures import F, keyword, with_keywords
from spacy_oov.vectors.settings import Settings

_KNOWLEDGE = "A glossary, .obo, SKOS, WN-LMF .xml, Wiktionary .jsonl, OMW .tab or .pack. Repeatable."
_CORPUS = "Own text: a document a line, JSON Lines, a spreadsheet, .spacy, or a folder of those."
_DONOR = "Another table to align and learn from: a MODEL or a .pack. Repeatable."
_REVISE = "Also improve words that have a row: misspellings, own terms, rare words and a pruned table's."
_option = partial(Option, rich_help_panel="Fitting the vectors")
# Each with its type and default. A setting that is None stays as a saved pipeline has it.
_FLAGS: dict[str, tuple[Any, Any, Any]] = {
    "knowledge": (list[Path] | None, None, _option(help=_KNOWLEDGE)),
    "corpus": (Path | None, None, _option(help=_CORPUS)),
    "keep_rows": (bool, False, _option("--keep-rows", help="Let the corpus change no word that has a row.")),
    "donors": (list[str] | None, None, _option("--donor", help=_DONOR)),
    "wordnet": (bool, True, _option(help="Use WordNet.")),
    "recent": (bool, True, _option(help="Use the shipped table of recent words, on English pipelines.")),
    "revise": (bool | None, None, _option(help=_REVISE)),
    "revise_only": (list[str] | None, None, _option(help="Revise just these: typos, own or weak. Repeatable.")),
    "restore_pruned": (bool | None, None, _option(help="Give words that share a row vectors of their own.")),
    "min_confidence": (float | None, None, _option(min=0, max=1, help="Give no vector below this confidence.")),
}
INPUTS = ("knowledge", "corpus", "keep_rows", "donors", "wordnet", "recent")
REVISE = ("revise", "revise_only")
ROWS = (*REVISE, "restore_pruned")


def with_flags(*names: str) -> Callable[[F], F]:
    """Give a command these flags. Its `**` parameter receives them, for `settings_of`."""
    flags = ((name, *_FLAGS[name]) for name in names)
    return with_keywords(keyword(name, Annotated[kind, option], default) for name, kind, default, option in flags)


def settings_of(flags: dict[str, Any]) -> dict[str, Any]:
    """As `spacy_oov.load` takes them: `revise` has two flags."""
    settings = dict(flags)
    only = settings.pop("revise_only", None)
    if only:
        chosen = dict.fromkeys(name.strip().lower() for names in only for name in names.split(","))
        settings["revise"] = Settings(revise=list(chosen)).revise
    return settings
