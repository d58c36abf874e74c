"""Open Multilingual Wordnet's `.tab` files: another language's lemmas on the shipped graph."""

import re
from collections import Counter
from dataclasses import replace
from pathlib import Path

from spacy_oov.errors import InputError
from spacy_oov.files import read_lines
from spacy_oov.knowledge.lexicon import Lexicon, Synset
from spacy_oov.knowledge.pack import WORDNET_PACK, read_pack

_ID = re.compile(r"\d{8}-[nvars]")


def read_omw(path: Path, name: str, lang: str) -> Lexicon:
    """The source is named "wordnet", since the graph and its node vectors are WordNet's."""
    wordnet = read_pack(WORDNET_PACK)
    synsets = {identifier: Synset(identifier, []) for identifier in wordnet.ids.tolist()}
    counts: Counter[str] = Counter()
    for number, line in read_lines(path):
        cells = [cell.strip() for cell in line.split("\t")]
        if not any(cells) or cells[0].startswith("#"):
            continue
        if len(cells) < 3 or not _ID.fullmatch(cells[0].lower()):
            raise InputError(
                f"{path}, line {number}: expected a synset, a type and a word, separated by tabs, as in "
                f"'02084071-n fra:lemma chien'. Start a remark with #."
            )
        synset, lemma = synsets.get(cells[0].lower().replace("-s", "-a")), cells[2].replace("_", " ")
        if synset and cells[1].lower().endswith("lemma") and lemma and lemma not in synset.lemmas:
            synset.lemmas.append(lemma)
            counts[lemma] += 1
    if not counts:
        raise InputError(f"{path} has no lemma of a WordNet 3.0 synset. Use a wn-data-*.tab file of OMW 1.x.")
    return replace(Lexicon.build("wordnet", lang, list(synsets.values())), edges=wordnet.edges, nodes=wordnet.nodes)
