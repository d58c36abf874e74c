"""Read WordNet 3.0 through nltk, and add the edges from each synset to the senses in its gloss."""

import gzip
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from spacy_oov.errors import InputError
from spacy_oov.sources.knowledge.build.linker import Linker
from spacy_oov.sources.knowledge.glosses import content_words
from spacy_oov.sources.knowledge.lexicon import Lexicon, Relation, Role, Synset
from spacy_oov.util.extras import require

# Every WordNet pointer is one of these or the inverse of one.
_SYNSET_POINTERS = {
    Relation.BROADER: ["hypernyms", "instance_hypernyms"],
    Relation.SIMILAR: ["similar_tos", "verb_groups", "also_sees"],
    Relation.PART: ["part_holonyms", "member_holonyms", "substance_holonyms"],
    Relation.OTHER: ["attributes", "entailments", "causes", "topic_domains", "region_domains", "usage_domains"],
}
_LEMMA_POINTERS = {
    Relation.DERIVED: ["derivationally_related_forms", "pertainyms"],
    Relation.OPPOSITE: ["antonyms"],
    Relation.SIMILAR: ["also_sees", "verb_groups"],
    Relation.OTHER: ["topic_domains", "region_domains", "usage_domains"],
}


@dataclass
class WordNet:
    """WordNet before its glosses are linked. `keys` maps sense keys to synset ids."""

    synsets: list[Synset]
    definitions: dict[str, str]
    senses: dict[tuple[str, str], tuple[int, int]]
    exceptions: list[tuple[str, str]]
    keys: dict[str, str]

    def linker(self) -> Linker:
        return Linker(self.synsets, self.senses, self.exceptions)

    def lexicon(self, tagged: dict[str, set[str]]) -> Lexicon:
        """Add gloss edges: those in `tagged`, and the linker's for each word that no tag covers."""
        linker = self.linker()
        linked = []
        for synset in self.synsets:
            tags = tagged.get(synset.id, set())
            guesses = linker.link(synset.id, self.definitions[synset.id])
            targets = tags | {pick for senses, pick in guesses if senses.isdisjoint(tags)}
            links = synset.links + [(Relation.GLOSS, target) for target in targets]
            linked.append(Synset(synset.id, synset.lemmas, synset.gloss, links))
        return Lexicon.build("wordnet", "en", linked, role=Role.WORDNET, senses=self.senses, exceptions=self.exceptions)


def read_wordnet() -> WordNet:
    corpus = require("nltk.corpus", extra="graph").wordnet
    try:
        entries = list(corpus.all_synsets())
    except LookupError as error:
        raise InputError("nltk cannot find WordNet. Run: python -m nltk.downloader wordnet omw-1.4") from error
    wordnet = WordNet([], {}, {}, [], {})
    ranks = _sense_ranks(corpus)
    counts = _sense_counts(corpus)
    for entry in entries:
        synset = Synset(_id(entry), [], content_words(entry.definition()), _links(entry, _SYNSET_POINTERS))
        for lemma in entry.lemmas():
            name = lemma.name().replace("_", " ")
            key = lemma.key()
            synset.lemmas.append(name)
            synset.links += _links(lemma, _LEMMA_POINTERS)
            wordnet.senses[name, synset.id] = ranks.get(key, 0), counts.get(key, 0)
            wordnet.keys[key] = synset.id
        wordnet.synsets.append(synset)
        wordnet.definitions[synset.id] = entry.definition()
    for pos in ("noun", "verb", "adj", "adv"):
        for form, *lemmas in _rows(corpus, f"{pos}.exc"):
            wordnet.exceptions += [(form.replace("_", " "), lemma.replace("_", " ")) for lemma in lemmas]
    return wordnet


def read_tagged_glosses(folder: Path, keys: dict[str, str]) -> dict[str, set[str]]:
    """Synset id -> the senses tagged in its definition, from the Princeton gloss corpus's merged XML."""
    files = sorted([*folder.glob("*.xml"), *folder.glob("*.xml.gz")])
    if not files:
        raise InputError(f"{folder} holds no .xml or .xml.gz file. Name the gloss corpus's 'merged' folder.")
    tagged: dict[str, set[str]] = defaultdict(set)
    for path in files:
        try:
            with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as stream:
                for _, element in ElementTree.iterparse(stream):
                    if element.tag == "synset":
                        origin = f"{element.attrib['ofs']}-{element.attrib['pos'].replace('s', 'a')}"
                        for tag in element.iterfind(".//def//id"):
                            key = tag.get("sk", "")
                            # The corpus writes satellite adjectives with the head adjectives' type.
                            target = keys.get(key) or keys.get(key.replace("%3:", "%5:"))
                            if target:
                                tagged[origin].add(target)
                        element.clear()
        except (ElementTree.ParseError, KeyError, OSError, EOFError) as error:
            raise InputError(f"{path} is not a whole file of the gloss corpus ({error}). Download it again.") from error
    return dict(tagged)


def _id(entry: Any) -> str:
    synset = entry.synset() if hasattr(entry, "synset") else entry
    return f"{synset.offset():08d}-{synset.pos().replace('s', 'a')}"


def _links(entry: Any, pointers: dict[Relation, list[str]]) -> list[tuple[Relation, str]]:
    return [
        (relation, _id(target))
        for relation, names in pointers.items()
        for name in names
        for target in getattr(entry, name)()
    ]


def _rows(corpus: Any, name: str) -> list[list[str]]:
    with corpus.open(name) as stream:
        return [line.split() for line in stream.read().splitlines() if line]


def _sense_ranks(corpus: Any) -> dict[str, int]:
    return {key: int(number) - 1 for key, _, number, _ in _rows(corpus, "index.sense")}


def _sense_counts(corpus: Any) -> dict[str, int]:
    return {key: int(count) for key, _, _, count in _rows(corpus, "index.sense")}
