"""Pick the reader for a knowledge file. To add a format, write its module and list it here."""

from collections.abc import Callable
from pathlib import Path

from spacy_oov.errors import InputError
from spacy_oov.files import suffix_of
from spacy_oov.knowledge.glossary import read_glossary
from spacy_oov.knowledge.lexicon import Lexicon
from spacy_oov.knowledge.lmf import read_lmf
from spacy_oov.knowledge.obo import read_obo
from spacy_oov.knowledge.omw import read_omw
from spacy_oov.knowledge.pack import read_pack

MAX_BYTES = 1_000_000_000

# Each takes the file, a name for the source and the pipeline's language.
READERS: dict[str, Callable[[Path, str, str], Lexicon]] = {
    ".obo": read_obo,
    ".xml": read_lmf,
    ".csv": read_glossary,
    ".tsv": read_glossary,
    ".txt": read_glossary,
    ".tab": read_omw,
    ".pack": lambda path, name, lang: read_pack(path),
}
_TAKEN = {"", "table", "variant", "wordnet", "corpus", "features", "restored"}


def read_knowledge(path: Path, lang: str) -> Lexicon:
    """The source is named after the file: `diseases.obo` is "diseases"."""
    suffix = suffix_of(path)
    if suffix not in READERS:
        raise InputError(f"{path}: cannot tell the format from the name. It must end in {', '.join(READERS)}.")
    if path.is_file() and path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path} is over {MAX_BYTES // 10**9} GB. Use the part of it that your texts need.")
    stem = path.name[: path.name.lower().rindex(suffix)]
    lexicon = READERS[suffix](path, path.name if stem in _TAKEN else stem, lang)
    if lexicon.lang not in (None, lang):
        raise InputError(f"{path} is in language {lexicon.lang}, and the pipeline in {lang}. Leave it out.")
    return lexicon
