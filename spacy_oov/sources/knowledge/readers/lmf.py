"""Wordnets in the Global WordNet Association's WN-LMF format."""

import warnings
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from spacy_oov.errors import InputError
from spacy_oov.files.disk import opened, too_large
from spacy_oov.sources.knowledge.glosses import content_words
from spacy_oov.sources.knowledge.lexicon import Lexicon, Relation, Role, Synset
from spacy_oov.util.languages import clean_lemma, is_language

_RELATIONS = {
    **dict.fromkeys(["hypernym", "instance_hypernym"], Relation.BROADER),
    **dict.fromkeys(["similar", "also", "eq_synonym"], Relation.SIMILAR),
    **dict.fromkeys(["derivation", "pertainym", "participle"], Relation.DERIVED),
    **dict.fromkeys(["holo_part", "holo_member", "holo_substance", "holonym"], Relation.PART),
    "antonym": Relation.OPPOSITE,
}
_INVERSES = {
    **dict.fromkeys(["hyponym", "instance_hyponym"], Relation.BROADER),
    **dict.fromkeys(["mero_part", "mero_member", "mero_substance", "meronym"], Relation.PART),
}
_MOST_CHARACTERS = 1e9
_LONGEST_ELEMENT = 20_000_000  # bytes
_MOST_ELEMENTS = 1_500_000  # entries and synsets; Open English WordNet has 280,000
_GENERAL = 20_000  # with this many synsets it is a dictionary of the language, and not the user's own terms


def read_lmf(path: Path, name: str, lang: str) -> Lexicon:
    """Only the file's lexicons in `lang` give words; the others still give their links."""
    reading = _Reading(lang)
    try:
        for count, (language, element) in enumerate(_elements(path)):
            if count > _MOST_ELEMENTS:
                raise InputError(f"{path} has over {_MOST_ELEMENTS:,} entries and synsets. Use one lexicon of it.")
            reading.add(language, element)
    except ElementTree.ParseError as error:
        raise InputError(
            f"{path}, line {error.position[0]}: not well-formed XML ({error}). Mend it or fetch it again."
        ) from error
    except KeyError as error:
        raise InputError(f"{path}: an element lacks its {error} attribute, which WN-LMF requires. Add it.") from error
    except (LookupError, ValueError) as error:
        if isinstance(error, InputError):
            raise
        raise InputError(f"{path}, line 1: its encoding cannot be read ({error}). Save it as UTF-8.") from error
    if not any(reading.languages.values()):
        found = ", ".join(sorted(reading.languages)) or "none"
        raise InputError(f"{path} has no WN-LMF lexicon in the pipeline's language, {lang}. Its languages: {found}.")
    return reading.lexicon(path, name)


def _elements(path: Path) -> Iterator[tuple[str, ElementTree.Element]]:
    """Each entry and synset, with its lexicon's language. The file is read as a stream."""
    parser: Any = ElementTree.XMLPullParser(["start", "end"])
    language = ""
    lexicon = None
    total = 0
    pending = 0
    with opened(path) as stream:
        while block := stream.read(1 << 16):
            total = total + len(block)
            pending = pending + len(block)
            if total > _MOST_CHARACTERS:
                raise too_large(path, _MOST_CHARACTERS)
            if pending > _LONGEST_ELEMENT:
                raise InputError(
                    f"{path} goes on for {_LONGEST_ELEMENT / 1e6:.0f} MB without a whole entry or synset. "
                    f"Check that it is WN-LMF."
                )
            parser.feed(block)
            for event, element in parser.read_events():
                element.tag = element.tag.rpartition("}")[2]
                if event == "start" and element.tag in ("Lexicon", "LexiconExtension"):
                    language = element.attrib["language"]
                    lexicon = element
                elif event == "end" and lexicon is not None and element.tag.endswith(("LexicalEntry", "Synset")):
                    yield language, element
                    del lexicon[:]
                    pending = 0
        parser.close()


class _Reading:
    def __init__(self, lang: str) -> None:
        self.lang = lang
        self.languages: dict[str, bool] = {}  # a lexicon's tag -> is it the pipeline's language?
        self.lemmas: dict[str, str] = {}  # by entry
        self.senses: list[tuple[str, str]] = []  # entry, synset; in the pipeline's language
        self.forms: list[tuple[str, str]] = []  # form, entry
        self.synset_of: dict[str, str] = {}  # by sense
        self.concepts: dict[str, str] = {}  # synset -> its interlingual index
        self.glosses: dict[str, list[str]] = {}
        self.links: list[tuple[str, str, str]] = []  # origin, type, target; each end a sense or a synset

    def add(self, language: str, element: ElementTree.Element) -> None:
        """An extension's External elements add to those of the same id."""
        if language not in self.languages:
            self.languages[language] = is_language(language, self.lang)
        own = self.languages[language]
        identifier = element.attrib["id"]
        for lemma in element.iter("Lemma"):
            self.lemmas[identifier] = clean_lemma(lemma.attrib["writtenForm"])
        for sense in element.iter("Sense"):
            self.synset_of[sense.attrib["id"]] = sense.attrib["synset"]
            self.senses += [(identifier, sense.attrib["synset"])] * own
        if own:
            self.forms += [(clean_lemma(form.attrib["writtenForm"]), identifier) for form in element.iter("Form")]
            for definition in element.iter("Definition"):
                if is_language(definition.get("language", language), self.lang):
                    self.glosses.setdefault(identifier, []).extend(content_words(definition.text or ""))
        if element.get("ili", "") not in ("", "in"):  # "in" proposes a new concept
            self.concepts[identifier] = element.attrib["ili"]
        for origin in element.iter():
            relations = (link for link in origin if link.tag in ("SynsetRelation", "SenseRelation"))
            self.links += [(origin.attrib["id"], link.attrib["relType"], link.attrib["target"]) for link in relations]

    def lexicon(self, path: Path, name: str) -> Lexicon:
        """Synsets with the same interlingual index are one, so a wordnet gets the links of another in its file."""
        synsets: dict[str, Synset] = {}

        def synset(identifier: str) -> Synset:
            identifier = self.synset_of.get(identifier, identifier)
            return synsets.setdefault(self.concepts.get(identifier, identifier), Synset(identifier, []))

        senses: dict[tuple[str, str], tuple[int, int]] = {}
        seen: Counter[str] = Counter()
        for entry, identifier in self.senses:
            lemma = self.lemmas.get(entry)
            if lemma and (lemma, synset(identifier).id) not in senses:
                synset(identifier).lemmas.append(lemma)
                senses[lemma, synset(identifier).id] = min(seen[lemma], 1_000), 0
                seen[lemma] += 1
        if not senses:
            raise InputError(f"{path} has no word with a sense in {self.lang}. Check that it is a whole wordnet.")
        lost = {entry for entry, _ in self.senses} - self.lemmas.keys()
        if lost:
            warnings.warn(
                f"{path}: {len(lost):,} entries extend a lexicon that is not in the file, and are left out. "
                f"Put both lexicons in one file.",
                stacklevel=2,
            )
        for identifier, gloss in self.glosses.items():
            synset(identifier).gloss += gloss
        for origin, kind, target in self.links:
            if kind in _INVERSES:
                synset(target).links.append((_INVERSES[kind], synset(origin).id))
            else:
                synset(origin).links.append((_RELATIONS.get(kind, Relation.OTHER), synset(target).id))
        exceptions = [(form, lemma) for form, entry in self.forms if form and (lemma := self.lemmas.get(entry))]
        role = Role.DICTIONARY if len(synsets) >= _GENERAL else Role.OWN
        return Lexicon.build(name, self.lang, list(synsets.values()), role=role, senses=senses, exceptions=exceptions)
