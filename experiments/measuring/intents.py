"""Intents from five examples each, on texts as they were written and as people send them."""

import random
import re
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from experiments.assets import asset
from experiments.command import run
from experiments.datasets.job_data import read_intents
from experiments.measuring.jobs import text_vectors
from experiments.results import Results
from experiments.rivals import text_encoders
from experiments.rivals.text_encoders import Encode
from spacy_oov.pipeline.loading import load_pipeline
from spacy_oov.sklearn import TextVectorizer

Labelled = list[tuple[str, str]]
_DRAWS, _EXAMPLES = 3, 5


def _with_reference(text: str, rng: random.Random) -> str:
    code = "".join(rng.choices("ABCDEFGH", k=rng.randrange(3))) + str(rng.randrange(10**4, 10**8))
    return rng.choice([f"{text} (ticket {code})", f"[{code}] {text}", f"{text} My customer number is {code}"])


def _signed(text: str, rng: random.Random) -> str:
    name = " ".join("".join(rng.choice("bdgklmnrstv") + rng.choice("aeiou") for _ in range(3)).title() for _ in "ab")
    opening = rng.choice(["Good afternoon,\n", "Hey there! ", "To whom it may concern:\n", ""])
    return f"{opening}{text}\n{rng.choice(['Yours faithfully,', 'Many thanks,', 'All the best,'])}\n{name}"


def _respaced(text: str, rng: random.Random) -> str:
    """One space is lost, and one is put into a word."""
    for pattern, new in ((r"(?<=[a-z]) (?=[a-z])", ""), (r"(?<=[a-z]{2})(?=[a-z]{3})", " ")):
        if found := list(re.finditer(pattern, text)):
            start, end = rng.choice(found).span()
            text = text[:start] + new + text[end:]
    return text


NOISES: dict[str, Callable[[str, random.Random], str]] = {
    "clean": lambda text, _: text,
    "reference": _with_reference,
    "signed": _signed,
    "respaced": _respaced,
}


def _classes(seen: Sequence[str]) -> list[int]:
    return [place // _EXAMPLES for place in range(len(seen))]


def accuracies(
    fit: Callable[[Sequence[str]], Encode], train: Labelled, test: Labelled, *, learns: bool
) -> dict[str, float]:
    """For each kind of noise, the mean over the draws; and clean texts a second. `fit` gives an encoder."""
    by_intent, figures = defaultdict(list), dict[str, float]()
    for text, intent in train:
        by_intent[intent].append(text)
    for name, noise in NOISES.items():
        rng, scores, vectors = random.Random(0), [], None
        unseen = [noise(text, rng) for text, _ in test]
        for _ in range(_DRAWS):
            seen = [noise(text, rng) for texts in by_intent.values() for text in rng.sample(texts, _EXAMPLES)]
            encode = fit(seen)
            model = LogisticRegression(C=100, max_iter=1_000).fit(encode(seen), np.repeat(list(by_intent), _EXAMPLES))
            if vectors is None or learns:
                start, vectors = time.process_time(), encode(unseen)
                figures.setdefault("speed", len(unseen) / (time.process_time() - start))
            scores.append(model.score(vectors, [intent for _, intent in test]))
        figures[name] = float(np.mean(scores))
    return figures


def intents(data: Path, out: Path) -> None:
    """Needs en_core_web_lg and the rivals."""
    results, plain = Results(out, {}), cache(lambda: load_pipeline("en_core_web_lg", trained=False))
    train, test = (read_intents(asset(data, f"intents/banking77-{part}.csv")) for part in ("train", "test"))
    fixed: dict[str, Callable[[Sequence[str]], Encode]] = {
        "en_core_web_lg alone": lambda _: partial(text_vectors, plain()),
        "The same, weighted by rarity": lambda _: partial(text_encoders.table_by_rarity, plain()),
        "WordLlama": lambda _: text_encoders.word_llama(),
        text_encoders.MINILM: lambda _: text_encoders.sentence_encoder(),
    }
    learning: dict[str, Callable[[Sequence[str]], Encode]] = {
        "Letter TF-IDF": text_encoders.letter_tfidf,
        "spacy-oov, builtin": lambda seen: TextVectorizer("builtin").fit(seen, _classes(seen)).transform,
        "spacy-oov, en_core_web_lg": lambda seen: (
            TextVectorizer("en_core_web_lg", revise=True).fit(seen, _classes(seen)).transform
        ),
    }
    for name, fit in (fixed | learning).items():
        results.get(name, partial(accuracies, fit, train, test, learns=name in learning))


if __name__ == "__main__":
    run(intents)
