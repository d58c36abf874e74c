"""Wordnets in the Global WordNet Association's WN-LMF format."""

from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

from spacy_oov.errors import InputError
from spacy_oov.files import opened
from spacy_oov.knowledge.glosses import content_words
from spacy_oov.knowledge.lexicon import Lexicon, Relation, Synset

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


def read_lmf(path: Path, name: str, lang: str) -> Lexicon:
    """Only the file's lexicons in `lang` give words; the others still give their links."""
    try:
        with opened(path, "rb") as stream:
            root = ElementTree.parse(stream).getroot()
        return _lexicon(root, path, name, lang)
    except ElementTree.ParseError as error:
        raise InputError(
            f"{path}, line {error.position[0]}: not well-formed XML ({error}). Mend it or fetch it again."
        ) from error
    except KeyError as error:
        raise InputError(f"{path}: an element lacks its {error} attribute, which WN-LMF requires. Add it.") from error


def _lexicon(root: ElementTree.Element, path: Path, name: str, lang: str) -> Lexicon:
    parts = [part for part in root.iter() if part.tag in ("Lexicon", "LexiconExtension")]
    own = [part for part in parts if part.attrib["language"].lower().split("-")[0] == lang]
    if not own:
        found = ", ".join(sorted({part.attrib["language"] for part in parts})) or "none"
        raise InputError(f"{path} has no WN-LMF lexicon in the pipeline's language, {lang}. Its languages: {found}.")
    synsets: dict[str, Synset] = {}

    def synset(identifier: str) -> Synset:
        return synsets.setdefault(identifier, Synset(identifier, []))

    senses, exceptions = {}, []
    seen: Counter[str] = Counter()
    for entry in (entry for part in own for entry in part.iter("LexicalEntry")):
        for lemma in (element.attrib["writtenForm"].strip() for element in entry.iter("Lemma")):
            exceptions += [(form.attrib["writtenForm"].strip(), lemma) for form in entry.iter("Form")]
            for sense in entry.iter("Sense"):
                synset(sense.attrib["synset"]).lemmas.append(lemma)
                senses[lemma, sense.attrib["synset"]] = seen[lemma], 0
                seen[lemma] += 1
    if not senses:
        raise InputError(f"{path} has no word with a sense in {lang}. Check that it is a whole wordnet.")
    for element in (element for part in own for element in part.iter("Synset")):
        definitions = " ".join(definition.text or "" for definition in element.iter("Definition"))
        synset(element.attrib["id"]).gloss += content_words(definitions)

    owner = {sense.attrib["id"]: sense.attrib["synset"] for sense in root.iter("Sense")}
    for element in (*root.iter("Synset"), *root.iter("Sense")):
        origin = owner.get(element.attrib["id"], element.attrib["id"])
        for link in (*element.iter("SynsetRelation"), *element.iter("SenseRelation")):
            kind, target = link.attrib["relType"], owner.get(link.attrib["target"], link.attrib["target"])
            if kind in _INVERSES:
                synset(target).links.append((_INVERSES[kind], origin))
            else:
                synset(origin).links.append((_RELATIONS.get(kind, Relation.OTHER), target))
    return Lexicon.build(name, lang, list(synsets.values()), senses=senses, exceptions=exceptions)
