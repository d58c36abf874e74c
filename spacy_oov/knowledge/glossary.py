"""A glossary in CSV or TSV: a term, and any of its definition, synonyms and broader term."""

import re
from pathlib import Path

from spacy_oov.errors import InputError
from spacy_oov.knowledge.glosses import content_words
from spacy_oov.knowledge.lexicon import Lexicon, Relation, Synset
from spacy_oov.spreadsheet import read_rows
from spacy_oov.text import plain

_COLUMNS = {
    "term": ("terms", "word", "name", "preferred term"),
    "definition": ("definitions", "description", "meaning", "gloss"),
    "synonyms": ("synonym", "alias", "aliases"),
    "broader term": ("broader", "broader terms", "broaderterm", "parent", "hypernym"),
}


def read_glossary(path: Path, name: str, lang: str) -> Lexicon:
    rows = [row for _, row in read_rows(path, _COLUMNS, required=["term"])]
    if not any(row[column] for row in rows for column in _COLUMNS if column != "term"):
        raise InputError(
            f"{path} says nothing about its terms. Fill a column named definition, synonyms or broader term."
        )
    synsets = [
        Synset(
            f"{name}:{i + 1}",
            list(dict.fromkeys([row["term"], *_items(row["synonyms"])])),
            content_words(row["definition"]),
        )
        for i, row in enumerate(rows)
    ]
    by_name = {plain(lemma): synset for synset in synsets for lemma in synset.lemmas}
    by_name |= {plain(synset.lemmas[0]): synset for synset in synsets}
    for synset, row in zip(list(synsets), rows, strict=True):
        whole = row["broader term"]
        for term in [whole] if plain(whole) in by_name else _items(whole):
            if plain(term) not in by_name:
                by_name[plain(term)] = Synset(f"{name}:{len(synsets) + 1}", [term])
                synsets.append(by_name[plain(term)])
            synset.links.append((Relation.BROADER, by_name[plain(term)].id))
    return Lexicon.build(name, None, synsets)


def _items(cell: str) -> list[str]:
    """Commas separate only where nothing else does, and not between digits: "2,4-D" is one item."""
    separator = r"[;|\n]" if re.search(r"[;|\n]", cell) else r"(?<!\d),|,(?!\d)"
    return [item.strip() for item in re.split(separator, cell) if item.strip()]
