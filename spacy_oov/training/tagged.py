"""Sentences with a tag for each word: CoNLL-U, two columns, or IOB columns."""

import re
from collections.abc import Sequence
from pathlib import Path

from spacy.tokens import Doc, Span
from spacy.vocab import Vocab

from spacy_oov.errors import InputError
from spacy_oov.files.disk import read_lines

Sentence = list[tuple[str, str]]  # word, tag

_BRACKETS = {"(": "-LRB-", ")": "-RRB-"}
_HEADER = re.compile(r"(word|token|form)s?\s+(tag|pos|xpos|label)s?", re.IGNORECASE)
Entities = set[tuple[int, int, str]]  # first token, one past the last, label

IOB_TAG = re.compile(r"O|[BIESLU]-\S+", re.IGNORECASE)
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
        elif len(cells) > 1 and cells[0] and IOB_TAG.fullmatch(tag := cells[-1]):
            sentences[-1].append((cells[0], tag[0].upper() + tag[1:]))
        elif not line.startswith("#") and (number > _PREAMBLE or any(sentences)):
            raise InputError(
                f"{path}, line {number}: expected a word and then a tag such as O, B-PERSON or I-PERSON, separated by "
                f"a tab or a space. Mend or remove the line."
            )
    if not any(tag != "O" for sentence in sentences for _, tag in sentence):
        raise InputError(f"{path} holds no entity. Write a word and then its IOB tag on each line, with a tab between.")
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


def read_tagged(path: Path) -> list[Sentence]:
    """A blank line ends a sentence. CoNLL-U gives its XPOS column, or UPOS where that is empty."""
    sentences: list[Sentence] = [[]]
    lines = [(number, line.strip()) for number, line in read_lines(path)]
    conllu = any(line.count("\t") >= 9 for _, line in lines[:200])
    tabs = sum("\t" in line for _, line in lines[:200]) > sum(bool(line) for _, line in lines[:200]) / 2
    for number, line in lines:
        cells = [cell.strip() for cell in line.split("\t")] if tabs or "\t" in line else line.split()
        if all(len(cell) > 2 and cell[0] == cell[-1] == '"' for cell in cells):
            cells = [cell[1:-1].replace('""', '"') for cell in cells]
        is_remark = line.startswith("#") and (conllu or len(cells) != 2)
        if not line:
            sentences.append([])
        elif is_remark or (
            not any(sentences) and (_HEADER.fullmatch(line) or (tabs and number == 1 and len(cells) == 1))
        ):
            continue
        elif conllu and len(cells) == 10 and re.fullmatch(r"\d+([-.]\d+)?", cells[0]):
            tag = cells[3] if cells[4] == "_" else cells[4]
            if cells[0].isdigit() and (not cells[1] or tag in ("", "_")):
                raise InputError(
                    f"{path}, line {number}: the word or its tag is missing. Fill in FORM, and XPOS or UPOS."
                )
            sentences[-1] += [(cells[1], tag)] * cells[0].isdigit()
        elif not conllu and len(cells) == 2:
            tag = cells[1].split("|")[0]  # of an ambiguous tag the first counts, as in Larochelle and Bengio
            sentences[-1].append((cells[0], _BRACKETS.get(tag, tag)))
        else:
            wanted = "CoNLL-U's 10, separated by tabs and starting with a number" if conllu else "a word and its tag"
            raise InputError(f"{path}, line {number}: {len(cells)} columns. Each line needs {wanted}.")
    if not any(sentences):
        raise InputError(f"{path} holds no tagged words. Give CoNLL-U, or a word and its tag on each line.")
    words, tags = ({pair[i] for sentence in sentences for pair in sentence} for i in (0, 1))
    if len(tags) > max(2 * len(words), 100):
        raise InputError(f"{path} has {len(tags)} distinct tags for {len(words)} words. Put the word before its tag.")
    return [sentence for sentence in sentences if sentence]


def tagged_docs(sentences: Sequence[Sentence], vocab: Vocab) -> list[Doc]:
    return [Doc(vocab, words=[word for word, _ in s], tags=[tag for _, tag in s]) for s in sentences]


def entity_docs(sentences: Sequence[Sentence], vocab: Vocab) -> list[Doc]:
    docs = []
    for sentence in sentences:
        doc = Doc(vocab, words=[word for word, _ in sentence])
        doc.set_ents([Span(doc, *entity) for entity in sorted(entities_of([tag for _, tag in sentence]))])
        docs.append(doc)
    return docs
