"""Pick the reader for a knowledge file. To add a format, write its module and list it here."""

from collections.abc import Callable
from pathlib import Path

from spacy_oov.errors import InputError
from spacy_oov.knowledge.lexicon import Lexicon
from spacy_oov.knowledge.pack import read_pack
from spacy_oov.knowledge.readers import wiktionary
from spacy_oov.knowledge.readers.glossary import read_glossary
from spacy_oov.knowledge.readers.lmf import read_lmf
from spacy_oov.knowledge.readers.obo import read_obo
from spacy_oov.knowledge.readers.omw import read_omw
from spacy_oov.util.files import stem_of, suffix_of, too_large

MAX_BYTES = 1_000_000_000

# Each takes the file, a name for the source and the pipeline's language.
READERS: dict[str, Callable[[Path, str, str], Lexicon]] = {
    ".obo": read_obo,
    ".xml": read_lmf,
    ".csv": read_glossary,
    ".tsv": read_glossary,
    ".txt": read_glossary,
    ".tab": read_omw,
    ".jsonl": wiktionary.read_wiktionary,
    ".json": wiktionary.read_wiktionary,
    ".pack": lambda path, name, lang: read_pack(path),
}
_TAKEN = {"", "table", "variant", "wordnet", "corpus", "features", "restored", "revised", "recent"}


def source_name(path: Path) -> str:
    """`diseases.obo.gz` is "diseases". A name that `oov_source` already uses keeps its suffix."""
    stem = stem_of(path) if path.is_file() else path.name
    return stem if stem not in _TAKEN else path.name if path.name != stem else f"{stem} (own)"


def check_size(path: Path) -> None:
    """The readers count unpacked bytes as they go. This spares reading a file that is plainly too large."""
    most = wiktionary.MAX_BYTES if READERS.get(suffix_of(path)) is wiktionary.read_wiktionary else MAX_BYTES
    if path.is_file() and path.stat().st_size > most:
        raise too_large(path, most)


def read_knowledge(path: Path, lang: str) -> Lexicon:
    """The source is named after the file: `diseases.obo` is "diseases"."""
    suffix = suffix_of(path)
    if suffix not in READERS:
        raise InputError(f"{path}: cannot tell the format from the name. It must end in {', '.join(READERS)}.")
    check_size(path)
    lexicon = READERS[suffix](path, source_name(path), lang)
    if lexicon.lang not in (None, lang) and lang != "xx":
        raise InputError(f"{path} is in language {lexicon.lang}, and the pipeline in {lang}. Leave it out.")
    return lexicon
