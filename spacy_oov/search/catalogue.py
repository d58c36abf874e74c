"""The terms of an index, from whatever holds them: a list, a mapping, a table or a file."""

import re
from collections.abc import Hashable, Iterable, Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import Any

from spacy_oov.errors import InputError
from spacy_oov.files.columns import check_named
from spacy_oov.files.disk import holds_over, read_lines, suffix_of
from spacy_oov.files.sheets import is_table
from spacy_oov.sources.knowledge.readers import READERS, read_knowledge
from spacy_oov.sources.knowledge.readers.glossary import read_names
from spacy_oov.util.inputs import is_counts, is_missing, items_of, text_of

MOST_NAMES = 2_000_000
_LONGEST_TEXT = 2_000_000  # characters

Terms = Iterable[Any] | Mapping[Any, Any] | str | Path
_LOOSE = re.compile(r" \((?:broad|narrow|related) \d+\)$")  # ends the id that an OBO term's inexact synonym is given


def read_catalogue(terms: Terms, lang: str, columns: Mapping[str, str] | None = None) -> list[tuple[Hashable, str]]:
    """Distinct pairs of an id and a name. A name without an id is its own."""
    pairs = _from_file(Path(terms), lang, columns) if isinstance(terms, str | Path) else _from_values(terms)
    is_too_long = isinstance(terms, list | tuple | Mapping) and len(terms) > MOST_NAMES
    found = [] if is_too_long else list(islice(pairs, MOST_NAMES + 1))
    if is_too_long or len(found) > MOST_NAMES:
        raise InputError(f"The catalogue has over {MOST_NAMES:,} names. Split it among several indexes.")
    check_lengths(name for _, name in found)
    return [pair for pair in dict.fromkeys(found) if pair[1]]


def check_lengths(texts: Iterable[str]) -> None:
    for text in texts:
        if len(text) > _LONGEST_TEXT:
            raise InputError(f"The text {text[:40]!r}… has over {_LONGEST_TEXT:,} characters. Cut it into parts.")


def _from_values(terms: Any) -> Iterator[tuple[Hashable, str]]:
    if not isinstance(terms, Mapping) or is_counts(terms):
        if len(getattr(terms, "shape", ())) > 1 and terms.shape[1] > 1:
            raise InputError(
                f"The catalogue is a table of {terms.shape[1]} columns. Give one column, or a mapping from ids to "
                f'names such as table.groupby("id")["name"].agg(list).to_dict().'
            )
        names = (text_of(item, place).strip() for place, item in enumerate(items_of(terms, "terms")))
        yield from ((name, name) for name in names)
        return
    for key, names in terms.items():
        is_one = (
            isinstance(names, str) or is_missing(names) or hasattr(names, "text") or not isinstance(names, Iterable)
        )
        listed = [names] if is_one else sorted(names, key=str) if isinstance(names, set | frozenset) else names
        yield from ((key, text_of(name, repr(key)).strip()) for name in items_of(listed, "names"))


def _from_file(path: Path, lang: str, columns: Mapping[str, str] | None) -> Iterator[tuple[Hashable, str]]:
    if not path.is_file():
        raise InputError(f"{str(path)[:200]} is no file. Give a list of names, a mapping from ids to names, or a file.")
    suffix = suffix_of(path)
    check_named({name: heading for name, heading in (columns or {}).items() if name != "text"}, [path])
    if is_table(path) and (suffix != ".txt" or columns or not _is_counted_list(path)):
        if holds_over(path, 2 * MOST_NAMES, b"\n"):
            raise InputError(f"{path} has over {MOST_NAMES:,} names. Split it among several indexes.")
        yield from read_names(path, columns)
        return
    if suffix == ".txt" or suffix not in READERS:
        yield from ((name, name) for _, line in read_lines(path) if (name := line.strip().split("\t")[0].strip()))
        return
    lexicon = read_knowledge(path, lang)
    for i, key in enumerate(lexicon.ids.tolist()):
        yield from ((_LOOSE.sub("", key), name) for name in lexicon.words.take(lexicon.members[i]))


def _is_counted_list(path: Path) -> bool:
    """A name, a tab and a count on each line, with no header."""
    lines = (line.strip() for _, line in islice(read_lines(path), 30))
    return all(re.fullmatch(r"[^\t]*[^\W\d][^\t]*(\t[\d.,]+)?", line) for line in lines if line)
