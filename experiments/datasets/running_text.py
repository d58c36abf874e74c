"""Running text, with each token's right form."""

import re
from pathlib import Path

from experiments.assets import asset
from experiments.datasets.job_data import read_intents
from experiments.datasets.tagging_data import read_tagged
from spacy_oov.files.disk import read_lines

Checked = list[tuple[str, str]]  # a sentence: each token as it is written, and as it should be


def read_checked(path: Path) -> list[Checked]:
    """`token<TAB>right form`, or CoNLL-U with CorrectForm. A blank line ends a sentence."""
    sentences: list[Checked] = [[]]
    for _, line in read_lines(path):
        cells = line.rstrip("\r\n").split("\t")
        if not line.strip():
            sentences.append([])
        elif len(cells) == 2:
            sentences[-1].append((cells[0], cells[1]))
        elif len(cells) == 10 and cells[0].isdigit():
            right = re.search(r"CorrectForm=([^|]+)", cells[9])
            sentences[-1].append((cells[1], right[1] if right else cells[1]))
    return [sentence for sentence in sentences if sentence]


def everyday_sentences(data: Path) -> list[list[str]]:
    """Web text, tweets and questions whose licences let us ship what is learned from them. In lower case."""
    web = [[right for _, right in s] for s in read_checked(asset(data, "tagging/ud-ewt/en_ewt-ud-train.conllu"))]
    tweets = [[word for word, _ in sentence] for sentence in read_tagged(asset(data, "entities/wnut17train.conll"))]
    questions = [re.findall(r"\w+|\S", text) for text, _ in read_intents(asset(data, "intents/banking77-train.csv"))]
    return [[word.lower() for word in sentence] for sentence in (*web, *tweets, *questions)]
