"""Knowledge packs: a lexicon or a donor table, in one compressed file."""

import gzip
import zlib
from pathlib import Path

import numpy as np

from spacy_oov.errors import InputError
from spacy_oov.knowledge.donor_table import DonorTable
from spacy_oov.knowledge.lexicon import Lexicon, Source
from spacy_oov.util.files import write_whole
from spacy_oov.util.storage import Format, Node

DATA = Path(__file__).parents[1] / "data"
WORDNET_PACK = DATA / "wordnet.pack"
RECENT_PACK = DATA / "recent.pack"
MAX_BYTES = 1_500_000_000  # unpacked


def role_in_format_1(name: str) -> dict[str, object]:
    """Format 1 told WordNet from the user's own sources by its name alone."""
    return {"wordnet": {"role": "wordnet", "trust": 1.0}}.get(name, {"role": "own", "trust": 3.0})


def _from_format_1(lexicon: Node) -> None:
    fields = lexicon["fields"]
    fields |= role_in_format_1(fields["name"]) | {"misspellings": np.zeros((0, 2), dtype=np.int32)}


_REMEDY = "Copy or build it again; for a shipped one, reinstall spacy-oov."
_FORMAT = Format("knowledge pack", Source, _REMEDY, (_from_format_1,))


def pack_bytes(source: Source) -> bytes:
    return _FORMAT.dumps(source)


def write_pack(source: Source, path: Path) -> None:
    write_whole(path, gzip.compress(pack_bytes(source), 6, mtime=0))


def read_source(path: Path) -> Lexicon | DonorTable:
    try:
        with gzip.open(path) as stream:
            blocks = []
            while block := stream.read(1 << 24):
                blocks.append(block)
                if b'"__metadata__"' not in blocks[0]:
                    raise _FORMAT.damaged(path)
                if len(blocks) << 24 > MAX_BYTES:
                    raise InputError(f"{path} unpacks to over {MAX_BYTES / 1e9} GB. Pack a part of its source.")
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise _FORMAT.damaged(path) from error
    source = _FORMAT.loads(b"".join(blocks), path)
    if not isinstance(source, Lexicon | DonorTable):
        raise _FORMAT.damaged(path)
    return source


def read_pack(path: Path) -> Lexicon:
    if not isinstance(source := read_source(path), Lexicon):
        raise InputError(f"{path} holds a donor table, where a lexicon is needed. Give it as a donor.")
    return source


def wordnet_lemmas() -> list[str]:
    lexicon = read_pack(WORDNET_PACK)
    return lexicon.words.take(np.unique(lexicon.members.values))
