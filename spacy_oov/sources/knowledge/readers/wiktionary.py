"""Wiktionary as Wiktextract publishes it: JSON Lines, with a line for each word and part of speech."""

import re
import sys
import warnings
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from spacy_oov.errors import InputError
from spacy_oov.files.disk import holds_over, opened, read_lines
from spacy_oov.files.json_records import parsed
from spacy_oov.sources.knowledge.glosses import content_words
from spacy_oov.sources.knowledge.lexicon import Lexicon, Relation, Role, Synset
from spacy_oov.sources.knowledge.readers.wiktionary_forms import Pointer, inflected_word, pointer
from spacy_oov.util.languages import clean_lemma, is_language
from spacy_oov.util.progress import progress

MAX_BYTES = 40e9  # the English edition, with all its languages, has over 20 GB
MAX_SENSES = 5_000_000

_MOST_SENSES = 8  # of an entry
_MOST_LINKS = 12  # of a kind, for a sense
_MOST_GLOSS = 30  # words
_MOST_IDLE_LINES = 1_000_000  # in a row without an entry in any language
_OBSOLETE_RANK = 400  # a sense of this rank weighs a twentieth of a first one
_DISUSED = {"obsolete", "archaic"}
_NOT_FORMS = {"table-tags", "inflection-template", "class", "romanization", "multiword-construction", "auxiliary"}
_LINKS = {
    "synonyms": Relation.SIMILAR,
    "hypernyms": Relation.BROADER,
    "antonyms": Relation.OPPOSITE,
    "holonyms": Relation.PART,
    "meronyms": Relation.PART,
    "derived": Relation.DERIVED,
    "related": Relation.OTHER,
    "coordinate_terms": Relation.OTHER,
    "hyponyms": Relation.OTHER,
}
_SAMPLE = 5_000  # senses, by which the edition is told


def read_wiktionary(path: Path, name: str, lang: str) -> Lexicon:
    with opened(path) as stream:
        if re.match(rb'\W*(@context"\s*:[^\[]*)?graphs"\s*:\s*\[', stream.read(2_000)):
            raise InputError(
                f"{path} is OBO Graphs JSON, which cannot be read. Use the ontology's .obo download, or make one: "
                f"robot convert --input {path.name} --output ontology.obo"
            )
    if holds_over(path, MAX_SENSES, *(f'"lang_code":{gap}"{lang}"'.encode() for gap in ("", " "))):
        raise InputError(f"{path} has over {MAX_SENSES:,} entries. Use the part that your texts need.")
    reading = _Reading(name, lang)
    languages: Counter[str] = Counter()
    for number, entry in _entries(path, lang, languages):
        try:
            reading.add(entry)
        except (AttributeError, TypeError, KeyError) as error:
            raise InputError(
                f"{path}, line {number}: this entry is not as Wiktextract writes them. Remove it."
            ) from error
        if len(reading.synsets) + len(reading.forms) > 4 * MAX_SENSES or len(reading.synsets) > MAX_SENSES:
            raise InputError(f"{path}, line {number}: over {MAX_SENSES:,} senses. Use the part that your texts need.")
    if not reading.synsets:
        found = ", ".join(code for code, _ in languages.most_common(8)) or "none"
        raise InputError(
            f'{path} has no Wiktextract entry with "word" and "senses" in the pipeline\'s language, {lang}. '
            f"Its languages: {found}."
        )
    if _is_english([word for synset in reading.defined[:_SAMPLE] for word in synset.gloss], lang):
        warnings.warn(
            f"{path} defines its words in English, which a table in {lang} cannot read. Only their forms, links and "
            f"shared translations are used. For definitions, pick the {lang} edition of Wiktionary on kaikki.org.",
            stacklevel=2,
        )
        reading.drop_definitions()
    return reading.lexicon(lang)


def _is_english(words: list[str], lang: str) -> bool:
    """Are these gloss words English, where the pipeline is not?"""
    import wordfreq  # slow to import

    if lang in ("en", "xx") or not words:
        return False
    english = wordfreq.get_frequency_dict("en")
    own = wordfreq.get_frequency_dict(lang) if lang in wordfreq.available_languages() else {}
    return 2 * sum(english.get(word.lower(), 0) > own.get(word.lower(), 1e-6) for word in words) > len(words)


def _entries(path: Path, lang: str, languages: Counter[str]) -> Iterator[tuple[int, dict[str, Any]]]:
    wanted: dict[str, bool] = {}
    last = 0
    for number, line in progress(read_lines(path, most=MAX_BYTES), f"reading {path.name}", unit=" lines"):
        if number - last > _MOST_IDLE_LINES:
            raise InputError(f"{path}, line {number}: a million lines without an entry. Check the file's format.")
        value = parsed(line, path, number) if line.strip() else {}
        entry = {key.lower(): item for key, item in value.items()} if isinstance(value, dict) else {"text": value}
        if isinstance(entry.get("word"), str) and entry.get("senses"):
            last = number
            code = str(entry.get("lang_code", lang))
            languages[code] += 1
            if code not in wanted:
                wanted[code] = is_language(code, lang)
            if wanted[code]:
                yield number, entry


class _Reading:
    def __init__(self, name: str, lang: str) -> None:
        self.name = name
        self.lang = lang
        self.defined: list[Synset] = []  # those that point at no other word
        self.synsets: list[Synset] = []  # until the end, their links lead to words
        self.ranks: list[int] = []
        self.counts: Counter[str] = Counter()
        self.forms: set[tuple[str, str]] = set()
        self.misspellings: set[tuple[str, str]] = set()

    def add(self, entry: dict[str, Any]) -> None:
        word = _word(entry["word"])
        if not word:
            return
        for form in (form for form in entry.get("forms") or () if not _NOT_FORMS.intersection(form.get("tags") or ())):
            text = inflected_word(_word(form.get("form", "")), word)
            if text not in ("", "-", word):
                self.forms.add((text, word))
        shared = _links(entry)
        for sense in entry["senses"][:_MOST_SENSES]:
            tags = sense.get("tags") or []
            gloss = (sense.get("glosses") or [""])[-1]
            kind, target = pointer(sense, tags, gloss) or (None, "")
            target = _word(target)
            if target and kind == Pointer.MISSPELLING:
                self.misspellings.add((word, target))
            elif target and kind == Pointer.INFLECTION:
                self.forms.add((word, target))
            elif gloss or target:
                words = content_words(target or gloss, self.lang)[:_MOST_GLOSS]
                links = [(Relation.SIMILAR, target)] if target else []
                links += _links(sense) + shared
                disused = bool(_DISUSED.intersection([*tags, *(entry.get("tags") or ())]))
                self.synsets.append(Synset(str(len(self.synsets)), [word], list(map(sys.intern, words)), links))
                self.ranks.append(_OBSOLETE_RANK if disused else min(self.counts[word], 50))
                self.counts[word] += not disused
                if not target:
                    self.defined.append(self.synsets[-1])
                shared = []  # an entry's own links are mostly about its first sense
                if target:
                    self.forms.add((word, target))  # so that it shares that word's senses

    def drop_definitions(self) -> None:
        """Words with the same definition are still synonyms."""
        first: dict[tuple[str, ...], Synset] = {}
        for synset in self.defined:
            other = first.setdefault(tuple(synset.gloss), synset)
            if synset.gloss and other.lemmas != synset.lemmas:
                synset.links.append((Relation.SIMILAR, other.lemmas[0]))
                if len(other.links) < _MOST_LINKS:
                    other.links.append((Relation.SIMILAR, synset.lemmas[0]))
            synset.gloss = []

    def lexicon(self, lang: str) -> Lexicon:
        """A link leads to its word's first sense, or to a bare concept if the file lacks the word."""
        senses = {(s.lemmas[0], s.id): (rank, 0) for s, rank in zip(self.synsets, self.ranks, strict=True) if rank}
        first = {s.lemmas[0]: s.id for s, rank in zip(self.synsets, self.ranks, strict=True) if not rank}
        for synset in list(self.synsets):
            for word in (word for _, word in synset.links if word not in first):
                first[word] = str(len(self.synsets))
                self.synsets.append(Synset(first[word], [word]))
                senses[word, first[word]] = _OBSOLETE_RANK, 0
            synset.links = [(relation, first[word]) for relation, word in synset.links]
        # An inflected form's lemma may be in WordNet or the table alone.
        for form, lemma in self.forms:
            if lemma not in first and form not in first:
                first[form] = str(len(self.synsets))
                self.synsets.append(Synset(first[form], [form], [lemma]))
        return Lexicon.build(
            self.name,
            lang,
            self.synsets,
            role=Role.DICTIONARY,
            senses=senses,
            exceptions=self.forms,
            misspellings=self.misspellings,
        )


def _word(text: str) -> str:
    return sys.intern(text.strip() if text.isascii() else clean_lemma(text.encode(errors="replace").decode()))[:200]


def _links(holder: dict[str, Any]) -> list[tuple[Relation, str]]:
    pairs = ((relation, item) for key, relation in _LINKS.items() for item in (holder.get(key) or ())[:_MOST_LINKS])
    return [(relation, word) for relation, item in pairs if (word := _word(item.get("word", "")))]
