"""WordNet in other languages: their words, linked to its synsets.

`experiments/building/wordnet_links.py` builds the file."""

import zipfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np

from spacy_oov.sources.knowledge import word_lists
from spacy_oov.sources.knowledge.lexicon import Lexicon, Role, Synset
from spacy_oov.sources.knowledge.pack import DATA, WORDNET_PACK, read_pack

# A member for each language, with a line for each synset of the pack: its words, with spaces between.
LINKS_FILE = DATA / "wordnet_links.zip"
_MOST_FORMS = 400_000

Link = tuple[int, str]  # a synset's place in the pack, and a word


def shipped_links(lang: str) -> list[Link]:
    with zipfile.ZipFile(LINKS_FILE) as archive:
        lines = archive.read(lang).decode().split("\n") if lang in archive.namelist() else []
    return [(place, word) for place, line in enumerate(lines) for word in line.split()]


def links_of(lexicon: Lexicon) -> list[Link]:
    places = np.arange(len(lexicon.ids)).repeat(lexicon.members.sizes)
    return list(zip(places.tolist(), lexicon.words.take(lexicon.members.values), strict=True))


def is_linked(lexicon: Lexicon) -> bool:
    """Has it another language's words on the shipped synsets?"""
    return lexicon.role == Role.WORDNET and lexicon.lang != "en" and not len(lexicon.glosses.values)


def linked_wordnet(lang: str, links: Iterable[Link], exceptions: Iterable[tuple[str, str]] = ()) -> Lexicon:
    """A sense counts as often as its synset is met in English, for want of a tagged corpus."""
    wordnet = read_pack(WORDNET_PACK)
    synsets = [Synset(identifier, []) for identifier in wordnet.ids.tolist()]
    counts = np.bincount(np.arange(len(synsets)).repeat(wordnet.members.sizes), wordnet.sense_counts).clip(max=100)
    senses = {}
    for place, word in dict.fromkeys(links):
        synsets[place].lemmas.append(word)
        senses[word, synsets[place].id] = 0, int(counts[place] ** 0.5)
    lexicon = Lexicon.build(wordnet.name, lang, synsets, role=Role.WORDNET, senses=senses, exceptions=exceptions)
    return replace(lexicon, edges=wordnet.edges, nodes=wordnet.nodes)


def inflections(lang: str, links: Sequence[Link]) -> Iterator[tuple[str, str]]:
    """Forms of the linked words, each with its lemma. Those that are in use come first."""
    linked = {word for _, word in links}
    shares = word_lists.frequencies(lang)
    lemmas = word_lists.lemmas(lang).items()
    pairs = [(form, lemma) for form, lemma in lemmas if lemma in linked and form.lower() != lemma.lower()]
    return islice(sorted(pairs, key=lambda pair: (pair[0].casefold() not in shares, len(pair[0]))), _MOST_FORMS)
