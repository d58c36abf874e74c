"""A user's list of terms with their labels: a table, a glossary, a term a line, or spaCy's patterns."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import srsly
from spacy.schemas import validate_token_pattern

from spacy_oov.errors import InputError
from spacy_oov.files.columns import Column, has_heading, read_rows
from spacy_oov.files.disk import suffix_of, write_whole
from spacy_oov.files.json_records import JSON_FILES, json_records, key_of
from spacy_oov.files.sheets import is_table, without_mark
from spacy_oov.search.catalogue import read_catalogue
from spacy_oov.sources.knowledge.readers import glossary

DEFAULT_LABEL = "TERM"
_MOST_TERMS = 200_000
_LABEL = Column(("type", "entity type", "entity label", "tag"))
_TERM = glossary.COLUMNS["term"]
_WRITTEN = ("lower", "orth", "text", "norm")  # the keys of a token's pattern that give its letters


class Listed(NamedTuple):
    term: str  # "" for a pattern that is no plain words
    label: str  # "" if the list has none
    tokens: list[dict[str, Any]] | None = None  # its pattern, if it came as one


def read_term_list(path: Path, lang: str, columns: Mapping[str, str] | None = None) -> list[Listed]:
    named = {name: heading for name, heading in (columns or {}).items() if name != "text"}
    if suffix_of(path) in JSON_FILES:
        found = list(_from_records(path))
    elif path.is_file() and is_table(path) and _has_labels(path, named):
        found = list(_from_table(path, named))
    else:
        found = [Listed(without_mark(name), "") for _, name in read_catalogue(path, lang, named)]
    if not 0 < len(found) <= _MOST_TERMS:
        raise InputError(f"{path} has {len(found):,} terms. Give between 1 and {_MOST_TERMS:,}.")
    spellings: dict[str, str] = {}
    return [item._replace(label=spellings.setdefault(item.label.casefold(), item.label)) for item in found]


def _has_labels(path: Path, named: Mapping[str, str]) -> bool:
    """In a glossary, "label" may head the terms themselves."""
    if "label" in named:
        return True
    has_terms = "term" in named or any(has_heading(path, name) for name in {"term", *_TERM.aliases} - {"label"})
    return has_terms and any(has_heading(path, name) for name in ("label", *_LABEL.aliases))


def _from_table(path: Path, named: Mapping[str, str]) -> Iterator[Listed]:
    columns = glossary.COLUMNS | {"term": _TERM._replace(aliases={*_TERM.aliases} - {"label"})}
    columns = {name: columns[name] for name in ("term", "synonyms")} | {"label": _LABEL}
    rows = list(read_rows(path, columns, named))
    has_any = any(row["label"] for _, row in rows)
    for line, row in rows:
        if has_any and not row["label"]:
            raise InputError(f"{path}, line {line}: {row['term'][:60]!r} has no label. Fill it, or remove the row.")
        names = glossary.names_in(dict.fromkeys(glossary.COLUMNS, "") | row)
        yield from (Listed(without_mark(name), row["label"]) for name in names)


def _from_records(path: Path) -> Iterator[Listed]:
    for record in json_records(path):
        fields = record.value if isinstance(record.value, dict) else {"term": record.value}
        pattern = fields.get(key_of(fields, "pattern") or key_of(fields, "term"))
        label = str(fields.get(key_of(fields, "label")) or "")
        if isinstance(pattern, str) and pattern.strip():
            yield Listed(pattern.strip(), label)
        elif isinstance(pattern, list) and pattern and not validate_token_pattern(pattern):
            yield Listed(_words_of(pattern), label, pattern)
        else:
            raise InputError(
                f'{path}, {record.place}: this is no pattern. Write it as {{"label": "BRAND", "pattern": "Uniqlo"}}.'
            )


def _words_of(pattern: list[dict[str, Any]]) -> str:
    """
    >>> _words_of([{"LOWER": "red"}, {"lower": "wing"}]), _words_of([{"LIKE_NUM": True}, {"LOWER": "mg"}])
    ('red wing', '')
    """
    pairs = [pair for token in pattern for pair in token.items()]
    is_plain = len(pairs) == len(pattern) and all(k.lower() in _WRITTEN and isinstance(v, str) for k, v in pairs)
    return " ".join(value for _, value in pairs) if is_plain else ""


def write_patterns(path: Path, terms: Iterable[tuple[list[str], str]]) -> None:
    """For spaCy's `EntityRuler`, from each term's tokens and its label. They match in any case."""
    patterns = ({"label": label, "pattern": [{"LOWER": word.lower()} for word in words]} for words, label in terms)
    write_whole(path, "".join(f"{srsly.json_dumps(pattern)}\n" for pattern in patterns))
