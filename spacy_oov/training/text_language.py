"""Tell when texts are not in the language of the pipeline that is to learn them."""

import re
from collections import Counter
from collections.abc import Sequence

from spacy_oov.sources.knowledge import word_lists
from spacy_oov.sources.table.spacy_tables import pipeline_with_table
from spacy_oov.util.text import fold

_TEXTS = 1_000
_CHARACTERS = 500
_COMMON_WORDS = 1_000
_PLAINLY_OWN = 0.4  # with this share of its language's commonest words, no other language is tried
# A Chinese or Japanese character, or a word with its vowel signs.
_WORD = re.compile(r"[\u3040-\u30ff\u4e00-\u9fff]|(?:(?![\u3040-\u30ff\u4e00-\u9fff])[^\W\d_]|[\u0900-\u0bff])+")


def language_note(texts: Sequence[str], lang: str) -> str | None:
    """Which pipeline would do better, if the texts are mostly in another language."""
    sample = texts[:: len(texts) // _TEXTS + 1]
    counts = Counter(word for text in sample for word in _WORD.findall(fold(text[:_CHARACTERS])))

    def share(language: str) -> float:
        return sum(counts[word] for word in word_lists.commonest(language, _COMMON_WORDS)) / max(counts.total(), 1)

    if lang != "en" or share(lang) > _PLAINLY_OWN:
        return None
    best = max(word_lists.languages(), key=share)
    if share(best) < max(1.5 * share(lang), _PLAINLY_OWN / 3):
        return None
    name = pipeline_with_table(best)
    better = f"{name} (`python -m spacy download {name}`)" if name else f"fastText's cc.{best}.300.vec.gz --lang {best}"
    return f"These texts seem to be in the language {best}, and MODEL is English. {better} as MODEL would do better."
