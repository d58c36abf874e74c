"""Pretrained pipelines as they are, after SymSpell, and with `assist`; on clean text and with typos put in."""

import random
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import numpy as np
import spacy
from spacy.language import Language
from spacy.tokens import Doc

import spacy_oov
from experiments.assets import asset
from experiments.command import run
from experiments.datasets.job_data import read_misspellings
from experiments.datasets.tagging_data import Sentence, read_tagged
from experiments.results import Results
from experiments.rivals.simple_tools import spell_checked
from spacy_oov.util.arrays import Array
from spacy_oov.util.text import cased_like

MODELS = ("en_core_web_sm", "en_core_web_lg")
TEXTS = {
    "EWT": "tagging/ud-ewt/en_ewt-ud-dev.conllu",
    "GENIA": "tagging/GENIA-pos/devel.tsv",
    "tweets": "tagging/tweebank-dev.conllu",
}
_MOST_SENTENCES = 2_001


def with_typos(sentences: Sequence[Sentence], typos: Sequence[tuple[str, str]]) -> list[Sentence]:
    """Half of the words that have a real misspelling get one."""
    rng, misspelt = random.Random(0), defaultdict(list)
    for wrong, right in typos:
        misspelt[right].append(wrong)
    return [
        [(rng.choice(misspelt[w]) if misspelt[w] and rng.random() < 0.5 else w, tag) for w, tag in s] for s in sentences
    ]


def _after_symspell(word: str) -> str:
    return word if (fixed := spell_checked(word)) == word else cased_like(fixed, word)


def _read(nlp: Language, sentences: Sequence[Sentence], before: Callable[[str], str]) -> Array:
    """Per token: its fine and coarse tag, lemma, head and entity type."""
    docs = nlp.pipe(Doc(nlp.vocab, words=[before(word) for word, _ in sentence]) for sentence in sentences)
    return np.array([(t.tag_, t.pos_, t.lemma_.lower(), t.head.i, t.ent_type_) for doc in docs for t in doc], object)


def _measure(model: str, who: str, texts: dict[str, list[Sentence]]) -> dict[str, float]:
    """Tag accuracy on each text; and how often the typos change a lemma, a head or an entity type."""
    nlp = spacy_oov.assist(spacy.load(model)) if who == "ours" else spacy.load(model)
    read = {name: _read(nlp, text, _after_symspell if who == "rival" else str) for name, text in texts.items()}
    figures = {
        name: float(np.mean(read[name][:, int(name == "tweets")] == [tag for sentence in text for _, tag in sentence]))
        for name, text in texts.items()
    }
    changed = (read["EWT"] != read["EWT with typos"]).mean(axis=0)[2:]
    return figures | dict(zip(("lemmas", "heads", "entities"), changed, strict=True))


def assisted(data: Path, out: Path) -> None:
    """Needs en_core_web_sm and en_core_web_lg."""
    results = Results(out, {})
    texts = {name: read_tagged(asset(data, file))[:_MOST_SENTENCES] for name, file in TEXTS.items()}
    texts["EWT with typos"] = with_typos(
        texts["EWT"], read_misspellings(asset(data, "noise/wikipedia-misspellings.txt"))
    )
    for model in MODELS:
        for who in ("plain", "rival", "ours"):
            results.get(f"{model}/{who}", partial(_measure, model, who, texts))


if __name__ == "__main__":
    run(assisted)
