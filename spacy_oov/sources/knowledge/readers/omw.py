"""Open Multilingual Wordnet's `.tab` files: another language's lemmas on the shipped graph."""

import re
from pathlib import Path

from spacy_oov.errors import InputError
from spacy_oov.files.disk import holds_over, read_lines
from spacy_oov.sources.knowledge.lexicon import Lexicon
from spacy_oov.sources.knowledge.pack import WORDNET_PACK, read_pack
from spacy_oov.sources.knowledge.wordnets import Link, linked_wordnet
from spacy_oov.util.languages import clean_lemma, is_language

MAX_LINES = 3_000_000

_ID = re.compile(r"\d{8}-[nvars]")
_MOST_CHARACTERS = 2e8  # ten times the largest


def read_omw(path: Path, name: str, lang: str) -> Lexicon:
    """The source is named "wordnet", since the graph and its node vectors are WordNet's."""
    return linked_wordnet(lang, read_links(path, lang))


def read_links(path: Path, lang: str) -> list[Link]:
    if holds_over(path, MAX_LINES, b"\n"):
        raise InputError(f"{path} has over {MAX_LINES:,} lines. Use one language's wn-data-*.tab file.")
    places = {identifier: place for place, identifier in enumerate(read_pack(WORDNET_PACK).ids.tolist())}
    links: list[Link] = []
    checked: set[str] = set()
    for number, line in read_lines(path, 100_000, most=_MOST_CHARACTERS):
        cells = [cell.strip() for cell in line.split("\t")]
        in_header = number == 1 and line.startswith("#") and len(cells) > 1 and re.fullmatch("[a-z]{3}", cells[1])
        if in_header:
            _check_language(cells[1], lang, path, number)
        if not any(cells) or cells[0].startswith("#"):
            continue
        if len(cells) < 3 or not _ID.fullmatch(cells[0].lower()):
            raise InputError(
                f"{path}, line {number}: expected a synset, a type and a word, separated by tabs, as in "
                f"'02084071-n fra:lemma chien'. Start a remark with #."
            )
        place = places.get(cells[0].lower().replace("-s", "-a"))
        lemma = clean_lemma(cells[2])
        tag = cells[1].rpartition(":")[0].split(":")[0]
        if tag and tag not in checked:
            _check_language(tag, lang, path, number)
            checked.add(tag)
        if place is not None and re.search(r"lemma(:brokenplural)?$", cells[1].lower()) and lemma:
            links.append((place, lemma))
    if not links:
        raise InputError(f"{path} has no lemma of a WordNet 3.0 synset. Use a wn-data-*.tab file of OMW 1.x.")
    return links


def _check_language(tag: str, lang: str, path: Path, number: int) -> None:
    if not is_language(tag, lang):
        raise InputError(
            f"{path}, line {number}: this wordnet is in language {tag}, and the pipeline in {lang}. "
            f"Use the file for {lang}, or give --lang with a vector file."
        )
