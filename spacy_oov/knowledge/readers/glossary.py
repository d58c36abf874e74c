"""A glossary in CSV or TSV: a term, and any of its definition, synonyms and broader term."""

import re
from collections import Counter
from collections.abc import Mapping
from pathlib import Path

from spacy_oov.errors import InputError
from spacy_oov.knowledge.glosses import content_words
from spacy_oov.knowledge.lexicon import Lexicon, Relation, Synset
from spacy_oov.util.spreadsheet import Column, read_rows
from spacy_oov.util.text import plain

_SHORT = ("abbreviation", "abbreviations", "abbr", "abbrev", "acronym", "acronyms", "short form", "short name")
_LONG = ("expansion", "long form", "full form", "full name", "stands for")
_SYNONYMS = ("synonym", "alias", "aliases", "also known as", "aka", "variants", "alternative names")
_TERM = ("preferred", "pref", "term", "title", "name", "label", "headword", "word", "keyword", "entry", "descriptor")
_FULL = ("full", "long", "expansion", "expanded", "spelled", "stands")
_ABBREVIATED = ("abbreviation", "abbreviations", "acronym", "acronyms", "shorthand", "short", "abbr", "initialism")
COLUMNS = {
    "id": Column(("identifier", "class id", "concept id", "term id", "uri", "iri"), ("id", "code", "sku", "uri")),
    "obsolete": Column(("deprecated", "is obsolete")),
    "term": Column(
        ("terms", "word", "name", "preferred term", "label", "concept", "phrase", *_SHORT, *_LONG),
        (*_TERM, *_ABBREVIATED, *_FULL),
    ),
    "definition": Column(
        ("definitions", "description", "descriptions", "meaning", "meanings", "gloss", "explanation"),
        ("definition", "definitions", "description", "meaning", "explanation", "def", "scope", "summary"),
    ),
    "synonyms": Column(
        (*_SYNONYMS, *_SHORT, *_LONG),
        ("synonyms", "synonym", "alt", "alternative", "alternate", "aliases", *_FULL, *_ABBREVIATED),
    ),
    "broader term": Column(
        ("broader", "broader terms", "broaderterm", "parent", "parent term", "hypernym", "is a"),
        ("parents", "parent", "broader", "superclass"),
    ),
}
_IRI = re.compile(r"https?://\S+")
# How spreadsheets and databases write an empty cell. "NA" and "Na" are left alone: they are terms too.
_EMPTY = re.compile(r"#?n/a|n\.a\.|null|none|nan|nil|tbd|\\n|[-\u2010-\u2015?.]*", re.IGNORECASE)
MAX_TERMS = 1_000_000


def read_glossary(
    path: Path, name: str, lang: str, columns: Mapping[str, str] | None = None, *, bare: bool = False
) -> Lexicon:
    """`columns` has the headings that the user chose. If `bare`, terms with nothing said about them will do."""
    rows: list[dict[str, str]] = []
    joined = ["definition", "synonyms", "id"]
    for number, row in read_rows(path, COLUMNS, required=["term"], joined=joined, named=columns, warn=True):
        if len(rows) >= MAX_TERMS:
            raise InputError(f"{path}, line {number}: over {MAX_TERMS:,} terms. Use the part that your texts need.")
        filled = {
            key: "\0".join(cell for cell in cells.split("\0") if not _EMPTY.fullmatch(cell))
            for key, cells in row.items()
        }
        if row["obsolete"].lower() not in ("true", "yes", "1"):
            rows.append(filled | {"term": row["term"], "id": row["id"].partition("\0")[0]})
    if not bare and not any(row[column] for row in rows for column in ("definition", "synonyms", "broader term")):
        raise InputError(
            f"{path} says nothing about its terms. Fill a column named definition, synonyms or broader term, or name "
            f"one with --column definition=HEADING."
        )
    uses = Counter(row["id"] for row in rows)
    synsets = [
        Synset(
            row["id"] if row["id"] and (bare or uses[row["id"]] == 1) else row["term"] if bare else f"{name}:{i + 1}",
            list(
                dict.fromkeys([row["term"], *(item for cell in row["synonyms"].split("\0") for item in _items(cell))])
            ),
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
                if bare or _IRI.fullmatch(term):
                    continue
                by_name[plain(term)] = Synset(f"{name}:{len(synsets) + 1}", [term])
                synsets.append(by_name[plain(term)])
            synset.links.append((Relation.BROADER, by_name[plain(term)].id))
    return Lexicon.build(name, None, synsets)


def _items(cell: str) -> list[str]:
    """Commas separate only where nothing else does, and not between digits: "2,4-D" is one item."""
    separator = r"[;|\n]" if re.search(r"[;|\n]", cell) else r"(?<!\d),|,(?!\d)"
    return [item.strip() for item in re.split(separator, cell) if not _EMPTY.fullmatch(item.strip())]
