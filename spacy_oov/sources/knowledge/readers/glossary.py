"""A glossary in a table: a term, and any of its definition, synonyms and broader term."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path

from spacy_oov.errors import InputError
from spacy_oov.files.columns import Column, read_rows
from spacy_oov.sources.knowledge.glosses import content_words
from spacy_oov.sources.knowledge.lexicon import Lexicon, Relation, Synset
from spacy_oov.util.text import plain

_SHORT = ("abbreviation", "abbreviations", "abbr", "abbrev", "acronym", "acronyms", "initialism", "shorthand")
_LONG = ("expansion", "long form", "full form", "full name", "full", "stands for")
_FORMS = (*_SHORT, "short form", "short name", "short", *_LONG)
_SYNONYMS = ("synonym", "alias", "aliases", "also known as", "aka", "variants")
_OTHER_NAMES = [
    f"{a} {b}{s}"
    for a in ("alt", "alternative", "alternate", "other")
    for b in ("name", "label", "term")
    for s in ("", "s")
]
_OWN = ("term", "concept", "class", "entry", "item", "product")  # what a row itself may be called
COLUMNS = {
    "term": Column(
        ("terms", "word", "name", "title", "label", "concept", "phrase", "headword", "keyword", "descriptor"),
        (*_OWN, "preferred", "pref"),
        stand_ins=_FORMS,
        is_required=True,
    ),
    "id": Column(("identifier", "uri", "iri", "code", "sku"), _OWN),
    "obsolete": Column(("deprecated", "is obsolete")),
    "definition": Column(
        (
            "definitions",
            "def",
            "description",
            "descriptions",
            "meaning",
            "meanings",
            "gloss",
            "explanation",
            "scope note",
        ),
        (*_OWN, "short", "long"),
        is_joined=True,
    ),
    "synonyms": Column((*_SYNONYMS, *_OTHER_NAMES, *_FORMS), (*_OWN, "exact"), is_joined=True),
    "broader term": Column(
        ("broader", "broader terms", "broaderterm", "parent", "parents", "parent term", "parent id", "hypernym", "is a")
    ),
}
_IRI = re.compile(r"https?://\S+")
# How spreadsheets and databases write an empty cell. "NA" and "Na" are left alone: they are terms too.
_EMPTY = re.compile(r"#?n/a|n\.a\.|null|none|nan|nil|tbd|\\n|[-\u2010-\u2015?.]*", re.IGNORECASE)
MAX_TERMS = 1_000_000


def read_names(path: Path, columns: Mapping[str, str] | None = None) -> Iterator[tuple[str, str]]:
    """Each name and synonym, after its row's id, or else its row's term."""
    for _, row in _rows(path, columns):
        yield from ((row["id"] or row["term"], name) for name in names_in(row))


def read_glossary(path: Path, name: str, lang: str, columns: Mapping[str, str] | None = None) -> Lexicon:
    """`columns` has the headings that the user chose."""
    rows: list[dict[str, str]] = []
    for number, row in _rows(path, columns):
        if len(rows) >= MAX_TERMS:
            raise InputError(f"{path}, line {number}: over {MAX_TERMS:,} terms. Use the part that your texts need.")
        rows.append(row)
    if not any(row[column] for row in rows for column in ("definition", "synonyms", "broader term")):
        raise InputError(
            f"{path} says nothing about its terms. Fill a column named definition, synonyms or broader term, or name "
            f"one with --column definition=HEADING."
        )
    uses = Counter(row["id"] for row in rows)
    synsets = [
        Synset(
            row["id"] if row["id"] and uses[row["id"]] == 1 else f"{name}:{i + 1}",
            names_in(row),
            content_words(row["definition"], lang),
        )
        for i, row in enumerate(rows)
    ]
    by_name = {plain(lemma): synset for synset in synsets for lemma in synset.lemmas}
    by_name |= {plain(synset.lemmas[0]): synset for synset in synsets}
    by_name |= {plain(row["id"]): synset for synset, row in zip(synsets, rows, strict=True) if row["id"]}
    for synset, row in zip(list(synsets), rows, strict=True):
        whole = row["broader term"]
        for term in [whole] if plain(whole) in by_name else _items(whole):
            if plain(term) not in by_name:
                if _IRI.fullmatch(term):
                    continue
                by_name[plain(term)] = Synset(f"{name}:{len(synsets) + 1}", [term])
                synsets.append(by_name[plain(term)])
            synset.links.append((Relation.BROADER, by_name[plain(term)].id))
    return Lexicon.build(name, None, synsets)


def _rows(path: Path, columns: Mapping[str, str] | None) -> Iterator[tuple[int, dict[str, str]]]:
    for number, row in read_rows(path, COLUMNS, columns, warn=True):
        for key in ("id", "definition", "synonyms", "broader term"):
            if row[key]:
                row[key] = "\0".join(cell for cell in row[key].split("\0") if not _EMPTY.fullmatch(cell))
        if row["obsolete"].lower() not in ("true", "yes", "1"):
            yield number, row


def names_in(row: dict[str, str]) -> list[str]:
    synonyms = [item for cell in row["synonyms"].split("\0") if cell for item in _items(cell)]
    return list(dict.fromkeys([row["term"], *synonyms]))


def _items(cell: str) -> list[str]:
    """Commas separate only where nothing else does, and not between digits: "2,4-D" is one item."""
    separator = r"[;|\n]" if re.search(r"[;|\n]", cell) else r"(?<!\d),|,(?!\d)"
    return [item.strip() for item in re.split(separator, cell) if not _EMPTY.fullmatch(item.strip())]
