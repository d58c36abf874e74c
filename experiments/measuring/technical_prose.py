"""Corrections in technical prose with its markup, beside codespell's list of misspellings."""

import json
import random
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from difflib import SequenceMatcher
from functools import partial
from pathlib import Path

import numpy as np

from experiments.assets import asset
from experiments.building.corrector_data import is_unseen
from experiments.building.english_words import listed_typos
from experiments.command import run
from experiments.results import Results
from spacy_oov.files.disk import read_lines
from spacy_oov.pipeline.loading import add_context, expand, load_pipeline
from spacy_oov.util.text import cased_like

Correct = Callable[[Sequence[str]], Iterable[str]]


def by_codespell(texts: Sequence[str]) -> Iterable[str]:
    """The entries of its default list that have one correction, as `codespell -w` applies them."""
    meant = listed_typos()

    def mend(word: re.Match[str]) -> str:
        return cased_like(meant[word[0].lower()], word[0]) if word[0].lower() in meant else word[0]

    return (re.sub(r"[\w'-]+", mend, text) for text in texts)


def by_us(texts: Sequence[str]) -> Iterable[str]:
    expand(nlp := load_pipeline("builtin"), revise=["typos"])
    add_context(nlp)
    return (doc._.oov_corrected for doc in nlp.pipe(texts))


def scores(correct: Correct, pairs: Sequence[tuple[str, str]]) -> dict[str, float]:
    """The share of the faulty passages that come out right, and the changes in 10,000 words of the others."""
    mended, changes, words = [], 0, 0
    for (text, right), output in zip(pairs, correct([text for text, _ in pairs]), strict=True):
        if text != right:
            mended.append(output == right)
        else:
            steps = SequenceMatcher(a=text.split(), b=output.split(), autojunk=False).get_opcodes() * (output != text)
            changes, words = changes + sum(step[0] != "equal" for step in steps), words + len(text.split())
    return {"mended": float(np.mean(mended)), "changes": 10_000 * changes / words}


def with_unseen_typos(texts: Iterable[str]) -> list[tuple[str, str]]:
    """Texts with one of codespell's typos planted, for a word whose typos the corrector has not trained on."""
    typed, rng, pairs = defaultdict[str, list[str]](list), random.Random(0), []
    for wrong, right in listed_typos().items():
        typed[right] += [wrong] if wrong.isalpha() and is_unseen(right) else []
    for text in texts:
        if places := [word for word in re.finditer(r"(?<= )[a-z]+(?= )", text) if typed[word[0]]]:
            word = rng.choice(places)
            pairs.append((text[: word.start()] + rng.choice(typed[word[0]]) + text[word.end() :], text))
    return pairs


def technical_prose(data: Path, out: Path) -> None:
    results, rows = Results(out, {}), read_lines(asset(data, "noise/peps.jsonl"))
    pairs = [(row["text"], row["right"]) for row in (json.loads(line) for _, line in rows)]
    for name, correct in {"codespell's list": by_codespell, "spacy-oov, builtin": by_us}.items():
        results.get(name, partial(scores, correct, pairs))
    typed, meant = zip(*with_unseen_typos(text for text, right in pairs if text == right), strict=True)
    results.get("unseen typos", lambda: np.mean([a == b for a, b in zip(by_us(typed), meant, strict=True)]))


if __name__ == "__main__":
    run(technical_prose)
