"""What the corrector trains on in other languages than English.

Each language's text is read twice: with its word lists, and with lists that lack many of its rarer words. The second
reading shows compounds, derived words and names that are right though no list has them.
"""

import random
import re
import zlib
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from experiments.assets import asset
from experiments.building.corrector_data import EUROPARL, Group, europarl
from experiments.datasets import planted_typos as planted
from experiments.datasets.manuals import manual
from experiments.datasets.planted_typos import WORD, Marked, plant
from spacy_oov.sources.knowledge import word_lists
from spacy_oov.spelling.building.vocabulary import listed_vocabulary, vocabulary_of, words_from_lists
from spacy_oov.spelling.chat import Chat
from spacy_oov.spelling.language import language_of
from spacy_oov.spelling.vocabulary import Vocabulary
from spacy_oov.util.text import fold

# By spaCy's code: the folder of the handbook's translation.
_HANDBOOKS = {
    "ar": "ar-MA",
    "ca": "ca-ES",
    "cs": "cs-CZ",
    "de": "de-DE",
    "es": "es-ES",
    "fa": "fa-IR",
    "fr": "fr-FR",
    "id": "id-ID",
    "it": "it-IT",
    "nb": "nb-NO",
    "pl": "pl-PL",
    "pt": "pt-BR",
    "ru": "ru-RU",
    "tr": "tr-TR",
}
LANGUAGES = sorted({*EUROPARL, *_HANDBOOKS})
_NEVER_HIDDEN, _HIDDEN_SHARE = 6_000, 0.3  # the commonest words, and the share of the others
_CAPITALISED = re.compile(r"(?<=[a-z,] )[A-Z][a-z]+\b")


def language_groups(lang: str, data: Path, debian: Path, names: Sequence[str]) -> Iterator[tuple[Group, Vocabulary]]:
    """Each with the words that it is read with."""
    rng, vocabulary = random.Random(lang), listed_vocabulary(lang)
    assert vocabulary is not None
    texts = _texts(lang, data, debian, rng)
    running = [word for word in WORD.findall(" ".join(texts)) if len(word) > 4]
    slip = planted.slip_among("".join(running).lower())
    typing = {slip: 6, planted.wrong_accent(running): 2, planted.run_together: 0.4, planted.cut: 0.3}

    def some(items: Sequence[str], share: float) -> list[str]:
        return rng.choices(items, k=int(share * len(texts)))

    def right(name: str, items: Sequence[str], weight: float) -> Group:
        return Group(f"other languages{name}", [Marked(text, {}) for text in items], weight)

    mistaken = [plant(text, rng.choice([0, 0, 0.05]), typing, rng, 1) for text in some(texts, 0.5)]
    bare = [plant(text, 1, {planted.without_accents(lang): 1}, rng) for text in some(texts, 0.12)]
    named = [_CAPITALISED.sub(lambda _: rng.choice(names), text) for text in some(texts, 0.3)]
    lone = [plant(word, 0, typing, rng, 1) for word in some(running, 0.15)]
    for group in (
        right("", texts, 0.75),
        right(", names", named, 0.35),
        right(", lone words", some(running, 1), 0.25),
        Group("other languages, planted", mistaken, 0.2),
        Group("other languages, accents", bare, 0.12),
        Group("other languages, lone words, planted", lone, 0.18),
    ):
        yield group, vocabulary
    fewer = _with_words_hidden(lang)
    yield right(", hidden words", texts, 0.15), fewer
    yield right(", hidden words", some(running, 1), 0.05), fewer


def _texts(lang: str, data: Path, debian: Path, rng: random.Random) -> list[str]:
    texts = rng.sample(europarl(lang), 2_500) if lang in EUROPARL else []
    if lang in _HANDBOOKS:
        english = {text.replace("`", "") for text in manual(debian, "debian-handbook/html/en-US")}
        paragraphs = manual(debian, f"debian-handbook/html/{_HANDBOOKS[lang]}")
        translated = [text for text in paragraphs if text.replace("`", "") not in english]
        sentences = [sentence for text in translated for sentence in re.split(r"(?<=[.!?]) ", text)]
        texts += rng.sample(translated, min(len(translated), 300))
        texts += rng.sample(sentences, min(len(sentences), 1_000 if lang in EUROPARL else 2_200))
    if lang in ("de", "fr"):  # news and Wikipedia, which have the names that the others lack
        texts += re.findall(r"# text = (.*)", asset(data, f"languages/{lang}_gsd-ud-dev.conllu").read_text("utf8"))
    return texts


def _with_words_hidden(lang: str) -> Vocabulary:
    shares, lower = word_lists.frequencies(lang), language_of(lang).orthography.lower
    common = set(islice(shares, _NEVER_HIDDEN))

    def stays(form: str) -> bool:
        return form in common or zlib.crc32(form.encode()) % 100 >= 100 * _HIDDEN_SHARE

    lemmas = {word: lemma for word, lemma in word_lists.lemmas(lang).items() if stays(fold(lower(word)))}
    words = words_from_lists(lang, {form: share for form, share in shares.items() if stays(form)}, lemmas)
    return vocabulary_of(lang, words, words.entries, set(), Chat([], []))
