"""Tagged sentences: CoNLL-U, two columns, and nltk's sample of the Wall Street Journal."""

import re
from pathlib import Path

from experiments.assets import nltk_corpus
from spacy_oov.errors import InputError
from spacy_oov.util.files import read_lines

Sentence = list[tuple[str, str]]  # word, tag

_BRACKETS = {"(": "-LRB-", ")": "-RRB-"}
_HEADER = re.compile(r"(word|token|form)s?\s+(tag|pos|xpos|label)s?", re.IGNORECASE)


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


def wsj_sample() -> list[list[Sentence]]:
    """Train, dev and test: files 1 to 139, 140 to 169 and 170 to 199, without traces."""
    corpus = nltk_corpus("treebank")
    files = corpus.fileids()
    return [
        [[(word, tag) for word, tag in sentence if tag != "-NONE-"] for sentence in corpus.tagged_sents(part)]
        for part in (files[:139], files[139:169], files[169:])
    ]
