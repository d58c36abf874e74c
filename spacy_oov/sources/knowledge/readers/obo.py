"""Ontologies in the OBO format, versions 1.2 and 1.4.

fastobo and pronto refuse a whole file for one stray quote or byte, which published ontologies do have.
"""

import re
from collections.abc import Iterator
from pathlib import Path

from spacy_oov.errors import InputError
from spacy_oov.files.disk import check_text, holds_over, read_lines
from spacy_oov.sources.knowledge.glosses import content_words
from spacy_oov.sources.knowledge.lexicon import Lexicon, Relation, Synset

MAX_TERMS = 3_000_000

_LONGEST_CLAUSE = 200_000  # characters
_MOST_CLAUSES = 100_000  # in a term
_MOST_IDLE_LINES = 2_000_000  # in a row that belong to no term
_MOST_CHARACTERS = 1.5e9
_ESCAPE = re.compile(r"\\(.)")
# The closing quote is the first that is followed by what may follow one: a scope, references, or a remark.
_CLOSING = re.compile(r'"(?=\s{0,9}(?:$|\[|!|\{|(?i:EXACT|RELATED|BROAD|NARROW)\b|[A-Z_]{1,40}\s\[))')
_SCOPES = ("exact", "related", "narrow", "broad")
_TAGS = {"id", "name", "def", "is_obsolete", "is_a", "relationship", "intersection_of", "synonym"}
_TAGS |= {f"{scope}_synonym" for scope in _SCOPES}
# Definitions in the Disease Ontology and others spell out relations: "has_material_basis_in".
_RELATION_NAME = re.compile(r"\b[a-z]+(?:_[a-z]+)+\b")

Clause = tuple[int, str, str]  # line, tag, value


def read_obo(path: Path, name: str, lang: str) -> Lexicon:
    """Only an EXACT synonym names the term. Any other becomes a concept of its own, linked to it."""
    too_many = f"over {MAX_TERMS:,} terms. Use the part that your texts need."
    if holds_over(path, MAX_TERMS, b"[Term]"):
        raise InputError(f"{path} has {too_many}")
    synsets: dict[str, Synset] = {}
    loose: dict[str, list[Synset]] = {}
    obsolete = set()
    for count, (first_line, clauses) in enumerate(_terms(path)):
        ids = [_bare(value) for _, tag, value in clauses if tag == "id"]
        if len(ids) != 1:
            raise InputError(f"{path}, line {first_line}: this [Term] has {len(ids)} id lines. Give it exactly one.")
        if count >= MAX_TERMS:
            raise InputError(f"{path}, line {first_line}: {too_many}")
        synset = synsets.setdefault(ids[0], Synset(ids[0], []))
        for number, tag, value in clauses:
            text, rest = _quoted(value, path, number) if tag.endswith(("def", "synonym")) else (_bare(value), "")
            check_text(text, path, number)
            if tag == "is_obsolete" and text.lower().startswith("true"):
                obsolete.add(synset.id)
            elif tag in ("id", "is_obsolete") or not text:
                continue
            elif tag == "name":
                synset.lemmas.insert(0, text)
            elif tag == "def":
                synset.gloss += content_words(_RELATION_NAME.sub(" ", text))
            elif tag.endswith("synonym"):
                scope = next((s for s in _SCOPES if tag.startswith(s) or rest.lower().startswith(s)), "related")
                if scope == "exact":
                    synset.lemmas.append(text)
                else:
                    others = loose.setdefault(synset.id, [])
                    others.append(
                        Synset(f"{synset.id} ({scope} {len(others) + 1})", [text], [], [(Relation.SIMILAR, synset.id)])
                    )
            else:
                words = text.split()
                relation = (
                    Relation.BROADER if len(words) == 1 else Relation.PART if "part" in words[0] else Relation.OTHER
                )
                synset.links.append((relation, words[-1]))
        synset.lemmas = list(dict.fromkeys(synset.lemmas))
    living = [synset for synset in synsets.values() if synset.id not in obsolete]
    if not any(synset.lemmas for synset in living):
        raise InputError(f"{path} has no [Term] that is named and not obsolete. Check that it is an OBO file.")
    return Lexicon.build(name, None, living + [other for synset in living for other in loose.get(synset.id, [])])


def _terms(path: Path) -> Iterator[tuple[int, list[Clause]]]:
    """Each [Term] stanza's first line, and the clauses that we read."""
    start = last = 0
    clauses: list[Clause] = []
    for number, line in _whole_lines(path):
        if line.startswith("["):
            if start:
                yield start, clauses
            start = number * (_bare(line).lower() == "[term]")
            clauses = []
        elif start and line and not line.startswith(("!", "#")):
            tag, colon, value = line.partition(":")
            if not colon:
                raise InputError(
                    f"{path}, line {number}: expected 'tag: value', found {line[:40]!r}. Mend or remove it."
                )
            tag = tag.strip().lower()
            if tag in _TAGS:
                last = number
                clauses.append((last, tag, value.strip()))
        if len(clauses) > _MOST_CLAUSES or number - last > _MOST_IDLE_LINES:
            raise InputError(f"{path}, line {number}: no term is this long. Check that it is an OBO file.")
    if start:
        yield start, clauses


def _whole_lines(path: Path) -> Iterator[tuple[int, str]]:
    """A line that ends in a backslash goes on in the next."""
    begun = ""
    first = 0
    for number, raw in read_lines(path, _LONGEST_CLAUSE, lenient=True, most=_MOST_CHARACTERS):
        line = begun + raw.rstrip("\n")
        first = first or number
        if (len(line) - len(line.rstrip("\\"))) % 2 and not line.lstrip().startswith("!"):
            begun = line[:-1]
            if len(begun) > _LONGEST_CLAUSE:
                raise InputError(f"{path}, line {first}: over {_LONGEST_CLAUSE:,} characters. Shorten it.")
        else:
            yield first, line.strip()
            begun = ""
            first = 0
    if begun:
        yield first, begun.strip()


def _masked(value: str) -> str:
    """With each escape replaced by two harmless characters."""
    return _ESCAPE.sub("__", value) if "\\" in value else value


def _bare(value: str) -> str:
    """Without a remark after "!", or modifiers in braces."""
    masked = _masked(value).partition("!")[0].rstrip()
    if masked.endswith("}"):
        brace = masked.rfind("{")
        if "=" in masked[brace:] and brace > 0:
            masked = masked[:brace]
    return _unescaped(value[: len(masked)])


def _quoted(value: str, path: Path, number: int) -> tuple[str, str]:
    """The text in quotes, and what follows it."""
    masked = _masked(value)
    closing = _CLOSING.search(masked, 1)
    end = closing.start() if closing else masked.find('"', 1)
    if not value.startswith('"') or end < 0:
        raise InputError(f'{path}, line {number}: expected text in double quotes. Write it as "text" [].')
    return _unescaped(value[1:end]), value[end + 1 :].strip()


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda match: " " if match[1] in "ntW" else match[1], text).strip()
