"""Pick the reader for a knowledge file. To add a format, write its module and list it here."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TypeVar

from spacy_oov.errors import InputError
from spacy_oov.files.disk import stem_of, suffix_of, too_large
from spacy_oov.files.sheets import WORKBOOKS
from spacy_oov.sources.knowledge.lexicon import Lexicon, Source
from spacy_oov.sources.knowledge.pack import read_pack
from spacy_oov.sources.knowledge.readers import wiktionary
from spacy_oov.sources.knowledge.readers.glossary import read_glossary
from spacy_oov.sources.knowledge.readers.lmf import read_lmf
from spacy_oov.sources.knowledge.readers.obo import read_obo
from spacy_oov.sources.knowledge.readers.omw import read_omw
from spacy_oov.sources.knowledge.readers.skos import is_rdf, read_skos

MAX_BYTES = 1_000_000_000

# Each takes the file, a name for the source and the pipeline's language.
READERS: dict[str, Callable[[Path, str, str], Lexicon]] = {
    ".obo": read_obo,
    ".xml": lambda path, name, lang: (read_skos if is_rdf(path) else read_lmf)(path, name, lang),
    **dict.fromkeys([".rdf", ".ttl", ".nt", ".skos", ".owl"], read_skos),
    **dict.fromkeys([".csv", ".tsv", ".txt", *WORKBOOKS], read_glossary),
    ".tab": read_omw,
    ".jsonl": wiktionary.read_wiktionary,
    ".json": wiktionary.read_wiktionary,
    ".pack": lambda path, name, lang: read_pack(path),
}
_TAKEN = {"", "table", "variant", "wordnet", "corpus", "features", "restored", "revised", "recent"}
_NO_PACK = _TAKEN - {"wordnet", "recent"}  # a pack may take a shipped one's place
S = TypeVar("S", bound=Source)


def source_name(path: Path) -> str:
    """`diseases.obo.gz` is "diseases". A name that `oov_source` already uses keeps its suffix."""
    stem = stem_of(path) if path.is_file() else path.name
    return stem if stem not in _TAKEN else path.name if path.name != stem else f"{stem} (own)"


def check_name(name: str) -> None:
    if name.strip().lower() in _NO_PACK:
        raise InputError(f"`oov_source` already uses the name {name!r}. Choose another.")


def usably_named(source: S) -> S:
    """An earlier release let a pack take any name."""
    return replace(source, name=f"{source.name} (own)") if source.name in _NO_PACK else source


def check_size(path: Path) -> None:
    """The readers count unpacked bytes as they go. This spares reading a file that is plainly too large."""
    most = wiktionary.MAX_BYTES if READERS.get(suffix_of(path)) is wiktionary.read_wiktionary else MAX_BYTES
    if path.is_file() and path.stat().st_size > most:
        raise too_large(path, most)


def read_knowledge(path: Path, lang: str, columns: Mapping[str, str] | None = None) -> Lexicon:
    """The source is named after the file: `diseases.obo` is "diseases". `columns` is for a glossary."""
    suffix = suffix_of(path)
    if suffix not in READERS:
        raise InputError(f"{path}: cannot tell the format from the name. It must end in {', '.join(READERS)}.")
    check_size(path)
    reader = partial(read_glossary, columns=columns) if READERS[suffix] is read_glossary else READERS[suffix]
    lexicon = usably_named(reader(path, source_name(path), lang))
    if lexicon.lang not in (None, lang) and lang != "xx":
        raise InputError(f"{path} is in language {lexicon.lang}, and the pipeline in {lang}. Leave it out.")
    return lexicon
