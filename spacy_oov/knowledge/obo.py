"""Ontologies in the OBO format, versions 1.2 and 1.4."""

import re
from collections.abc import Iterator
from pathlib import Path

from spacy_oov.errors import InputError
from spacy_oov.files import read_lines
from spacy_oov.knowledge.glosses import content_words
from spacy_oov.knowledge.lexicon import Lexicon, Relation, Synset

_QUOTED = re.compile(r'"((?:[^"\\]|\\.)*)"')
_REMARK = re.compile(r"\s+!.*|\s+\{.*=.*\}.*")
_SYNONYM_TAGS = {"synonym", "exact_synonym", "related_synonym", "narrow_synonym", "broad_synonym"}
# Definitions in the Disease Ontology and others spell out relations: "has_material_basis_in".
_RELATION_NAME = re.compile(r"\b[a-z]+(?:_[a-z]+)+\b")


def read_obo(path: Path, name: str, lang: str) -> Lexicon:
    synsets: dict[str, Synset] = {}
    obsolete = set()
    for first_line, clauses in _terms(path):
        ids = [_bare(value) for _, tag, value in clauses if tag == "id"]
        if len(ids) != 1:
            raise InputError(f"{path}, line {first_line}: this [Term] has {len(ids)} id lines. Give it exactly one.")
        synset = synsets.setdefault(ids[0], Synset(ids[0], []))
        for number, tag, value in clauses:
            if tag == "is_obsolete" and value.lower().startswith("true"):
                obsolete.add(synset.id)
            elif tag == "name":
                synset.lemmas.insert(0, _bare(value))
            elif tag in _SYNONYM_TAGS:
                synset.lemmas.append(_quoted(value, path, number))
            elif tag == "def":
                synset.gloss += content_words(_RELATION_NAME.sub(" ", _quoted(value, path, number)))
            elif tag in ("is_a", "relationship", "intersection_of") and (words := _bare(value).split()):
                relation = (
                    Relation.BROADER if len(words) == 1 else Relation.PART if "part" in words[0] else Relation.OTHER
                )
                synset.links.append((relation, words[-1]))
        synset.lemmas = list(dict.fromkeys(filter(None, synset.lemmas)))
    living = [synset for synset in synsets.values() if synset.id not in obsolete]
    if not any(synset.lemmas for synset in living):
        raise InputError(f"{path} has no [Term] that is named and not obsolete. Check that it is an OBO file.")
    return Lexicon.build(name, None, living)


def _terms(path: Path) -> Iterator[tuple[int, list[tuple[int, str, str]]]]:
    """Each [Term] stanza's first line, and its clauses as line, tag and value."""
    start = 0
    clauses: list[tuple[int, str, str]] = []
    for number, raw in read_lines(path):
        line = raw.strip()
        if line.startswith("["):
            if start:
                yield start, clauses
            start, clauses = number * (_bare(line).lower() == "[term]"), []
        elif start and line and not line.startswith(("!", "#")):
            tag, colon, value = line.partition(":")
            if not colon:
                raise InputError(
                    f"{path}, line {number}: expected 'tag: value', found {line[:40]!r}. Mend or remove it."
                )
            clauses.append((number, tag.strip().lower(), value.strip()))
    if start:
        yield start, clauses


def _bare(value: str) -> str:
    return _unescaped(_REMARK.sub("", value))


def _quoted(value: str, path: Path, number: int) -> str:
    if not (match := _QUOTED.match(value)):
        raise InputError(f'{path}, line {number}: expected text in double quotes. Write it as "text" [].')
    return _unescaped(match[1])


def _unescaped(text: str) -> str:
    return re.sub(r"\\(.)", lambda match: " " if match[1] in "ntW" else match[1], text).strip()
