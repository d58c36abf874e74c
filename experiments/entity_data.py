"""Sentences with entities: IOB columns, or `.spacy` files."""

import re
from collections.abc import Sequence
from pathlib import Path

from spacy.tokens import Doc, Span
from spacy.vocab import Vocab

from experiments.tagging_data import Sentence
from spacy_oov.corpus.reading import stored_docs
from spacy_oov.errors import InputError
from spacy_oov.util.files import read_lines, suffix_of

Entities = set[tuple[int, int, str]]  # first token, one past the last, label

_TAG = re.compile(r"O|[BIESLU]-\S+", re.IGNORECASE)
_PREAMBLE = 5  # lines of title and header


def read_entities(path: Path) -> list[Sentence]:
    """A word comes first on its line, and its tag last: IOB, IOB2, BILUO or BIOES. A blank line ends a sentence."""
    sentences: list[Sentence] = [[]]
    for number, line in read_lines(path, 100_000):
        cells = [cell.strip() for cell in line.strip().split("\t")] if "\t" in line.strip() else line.split()
        if len(cells) > 1 and all(len(cell) > 2 and cell[0] == cell[-1] == '"' for cell in cells):
            cells = [cell[1:-1].replace('""', '"') for cell in cells]
        if not cells or cells[0] == "-DOCSTART-":
            sentences.append([])
        elif len(cells) > 1 and cells[0] and _TAG.fullmatch(tag := cells[-1]):
            sentences[-1].append((cells[0], tag[0].upper() + tag[1:]))
        elif not line.startswith("#") and (number > _PREAMBLE or any(sentences)):
            raise InputError(
                f"{path}, line {number}: expected a word and a tag such as O, B-PERSON or I-PERSON, separated by a "
                f"tab or a space. Mend or remove the line."
            )
    if not any(tag != "O" for sentence in sentences for _, tag in sentence):
        raise InputError(f"{path} holds no entity. Write a word and its IOB tag on each line, with a tab between.")
    return [sentence for sentence in sentences if sentence]


def entities_of(tags: Sequence[str]) -> Entities:
    """
    >>> sorted(entities_of(["I-a", "I-a", "B-a", "O", "U-b", "I-b"]))
    [(0, 2, 'a'), (2, 3, 'a'), (4, 5, 'b'), (5, 6, 'b')]
    """
    found, start = set(), 0
    for i, (tag, following) in enumerate(zip(tags, [*tags[1:], "O"], strict=True)):
        if tag[0] not in "BI" or following[0] not in "IEL" or following[2:] != tag[2:]:
            found |= {(start, i + 1, tag[2:])} if tag != "O" else set()
            start = i + 1
    return found


def entity_docs(path: Path, vocab: Vocab) -> list[Doc]:
    if suffix_of(path) == ".spacy":
        return list(stored_docs(path).get_docs(vocab))
    docs = []
    for sentence in read_entities(path):
        doc = Doc(vocab, words=[word for word, _ in sentence])
        doc.set_ents([Span(doc, *entity) for entity in sorted(entities_of([tag for _, tag in sentence]))])
        docs.append(doc)
    return docs


def span_f1(found: set[tuple[int, int, str]], gold: set[tuple[int, int, str]]) -> float:
    return 2 * len(found & gold) / max(len(found) + len(gold), 1)
