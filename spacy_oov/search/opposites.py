"""Words of opposite meaning, which word vectors take for near-synonyms."""

from collections.abc import Collection
from functools import cache

from spacy_oov.sources.knowledge.lexicon import Relation
from spacy_oov.sources.knowledge.pack import WORDNET_PACK, read_pack

_PREFIXES = {"hyper": "high", "hypo": "low", "tachy": "fast", "brady": "slow", "macro": "large", "micro": "small"}
_PREFIXED = tuple(_PREFIXES)


def with_prefixes(forms: Collection[str]) -> set[str]:
    """And the words that their prefixes stand for: "hypotension" says "low"."""
    found = [form for form in forms if form.startswith(_PREFIXED)]
    return {*forms, *(word for form in found for prefix, word in _PREFIXES.items() if form.startswith(prefix))}


@cache
def antonyms() -> dict[str, frozenset[str]]:
    """Of English words, by the first lemmas of WordNet's opposed synsets."""
    lexicon = read_pack(WORDNET_PACK)
    found: dict[str, set[str]] = {}
    ends = lexicon.edges[lexicon.edges[:, 2] == Relation.OPPOSITE, :2].T
    lefts, rights = (lexicon.words.take(lexicon.members.values[lexicon.members.starts[end]]) for end in ends)
    for left, right in zip(map(str.lower, lefts), map(str.lower, rights), strict=True):
        if left != right:
            found.setdefault(left, set()).add(right)
            found.setdefault(right, set()).add(left)
    return {word: frozenset(others) for word, others in found.items()}
