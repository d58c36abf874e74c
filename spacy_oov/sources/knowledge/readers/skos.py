"""A SKOS thesaurus, in RDF/XML, Turtle or N-Triples."""

import io
import re
from pathlib import Path
from typing import Any
from xml.parsers import expat

from spacy_oov.errors import InputError
from spacy_oov.files.disk import opened, suffix_of, too_large
from spacy_oov.sources.knowledge.glosses import content_words
from spacy_oov.sources.knowledge.lexicon import Lexicon, Relation, Synset
from spacy_oov.util.extras import require
from spacy_oov.util.languages import is_language

MAX_BYTES = 200_000_000  # rdflib holds a graph in twenty times that

_SKOS = "http://www.w3.org/2004/02/skos/core#"
_XL = "http://www.w3.org/2008/05/skos-xl#"
_LABELS = ("prefLabel", "altLabel")  # a hiddenLabel is often a misspelling, and so no term to protect
_GROUPINGS = ("ConceptScheme", "Collection", "OrderedCollection")
_BASE = "file:///relative/"  # of relative IRIs, which are given back without it
_LONGEST_ENTITY = 2_000


def is_rdf(path: Path) -> bool:
    """Of an .xml file, which may also be WN-LMF."""
    with opened(path) as stream:
        return bool(re.search(rb"<(\w+:)?RDF\b", stream.read(20_000)))


def read_skos(path: Path, name: str, lang: str) -> Lexicon:
    """Labels in `lang` are used, and those without a language."""
    rdflib = require("rdflib", extra="skos")
    with opened(path) as stream:
        content = stream.read(MAX_BYTES + 1)
        if len(content) > MAX_BYTES:
            raise too_large(path, MAX_BYTES)
    syntax = "turtle" if suffix_of(path) in (".ttl", ".nt") else "xml"
    content = content.removeprefix(b"\xef\xbb\xbf")
    if syntax == "xml":
        _check_entities(content, path)
    try:
        graph = rdflib.Graph().parse(io.BytesIO(content), format=syntax, publicID=_BASE)
    except Exception as error:  # rdflib's parsers share no base class of errors
        raise InputError(
            f"{path} is not valid {syntax}: {' '.join(str(error).split())[:200]} Mend it there."
        ) from error
    skos = rdflib.Namespace(_SKOS)
    xl = rdflib.Namespace(_XL)
    languages: dict[str, bool] = {}

    def texts(concept: Any, kind: str) -> list[str]:
        found = [*graph.objects(concept, skos[kind]), *graph.objects(concept, xl[kind] / xl.literalForm)]
        found += graph.objects(concept, skos[kind] / rdflib.RDF.value)
        literals = [item for item in found if isinstance(item, rdflib.Literal) and item.strip()]
        for tag in {item.language for item in literals if item.language} - languages.keys():
            languages[tag] = is_language(tag, lang)
        return sorted(str(item).strip() for item in literals if languages.get(item.language, True))

    synsets = []
    for concept in sorted({*graph.subjects(skos.prefLabel), *graph.subjects(xl.prefLabel)}):
        is_grouping = any((concept, rdflib.RDF.type, skos[kind]) in graph for kind in _GROUPINGS)
        is_deprecated = str(graph.value(concept, rdflib.OWL.deprecated)).lower() == "true"
        if not is_grouping and not is_deprecated:
            labels = [t for kind in _LABELS for t in texts(concept, kind)]
            if labels:
                broader = {*graph.objects(concept, skos.broader), *graph.subjects(skos.narrower, concept)}
                links = [(Relation.BROADER, _id(other)) for other in broader]
                links += [(Relation.OTHER, _id(other)) for other in graph.objects(concept, skos.related)]
                gloss = content_words(" ".join(texts(concept, "definition") or texts(concept, "scopeNote")), lang)
                synsets.append(Synset(_id(concept), list(dict.fromkeys(labels)), gloss, links))
    if not synsets:
        raise InputError(
            f"{path} has no concept with a skos:prefLabel in the pipeline's language, {lang}. Its languages: "
            f"{', '.join(sorted(languages)) or 'none'}. For an OWL ontology, use its .obo or .csv download."
        )
    return Lexicon.build(name, None, synsets)


def _id(node: object) -> str:
    return str(node).removeprefix(_BASE)


def _check_entities(content: bytes, path: Path) -> None:
    """Ontologies use entities as short forms of IRIs. Nested ones can stand for gigabytes."""
    sizes: dict[str, int] = {}
    values: dict[str, str] = {}
    parser = expat.ParserCreate()
    parser.EntityDeclHandler = lambda name, _, value, *__: values.update({name: value or ""})

    def measure() -> None:
        for _ in range(min(len(values), 20)):  # an entity may name a later one
            for name, value in values.items():
                sizes[name] = len(value) + sum(sizes.get(inner, 0) for inner in re.findall(r"&([^&;]+);", value))
                if sizes[name] > _LONGEST_ENTITY:
                    raise InputError(
                        f"{path}: the entity {name} stands for over {_LONGEST_ENTITY:,} characters. Write its text out."
                    )

    parser.EndDoctypeDeclHandler = measure
    try:
        parser.Parse(content, True)
    except InputError:
        raise
    except (expat.ExpatError, ValueError, LookupError) as error:
        raise InputError(f"{path} is not valid xml: {error}. Mend it there, or save it as UTF-8.") from error
