"""Knowledge packs: a lexicon or a donor table, in one compressed file."""

import gzip
import zlib
from functools import cache
from pathlib import Path

import numpy as np

from spacy_oov.errors import InputError
from spacy_oov.files.disk import gunzipped, write_whole
from spacy_oov.files.storage import Format
from spacy_oov.sources.knowledge.donor_table import DonorTable
from spacy_oov.sources.knowledge.lexicon import Lexicon, Source

DATA = Path(__file__).parents[2] / "data"
WORDNET_PACK = DATA / "wordnet.pack"
RECENT_PACK = DATA / "recent.pack"
MAX_BYTES = 1_500_000_000  # unpacked


_REMEDY = "Copy or build it again; for a shipped one, reinstall spacy-oov."
FORMAT = Format("knowledge pack", Source, _REMEDY, version=2)


def pack_bytes(source: Source) -> bytes:
    return FORMAT.dumps(source)


def write_pack(source: Source, path: Path) -> None:
    write_whole(path, gzip.compress(pack_bytes(source), 6, mtime=0))


def read_source(path: Path) -> Lexicon | DonorTable:
    try:
        with gzip.open(path) as stream:
            blocks = []
            while block := stream.read(1 << 24):
                blocks.append(block)
                if b'"__metadata__"' not in blocks[0]:
                    raise FORMAT.damaged(path)
                if len(blocks) << 24 > MAX_BYTES:
                    raise InputError(f"{path} unpacks to over {MAX_BYTES / 1e9} GB. Pack a part of its source.")
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise FORMAT.damaged(path) from error
    source = FORMAT.loads(b"".join(blocks), path)
    if not isinstance(source, Lexicon | DonorTable):
        raise FORMAT.damaged(path)
    return source


def read_pack(path: Path) -> Lexicon:
    source = read_source(path)
    if not isinstance(source, Lexicon):
        raise InputError(f"{path} holds a donor table, where a lexicon is needed. Give it as a donor.")
    return source


@cache
def recent_pack() -> DonorTable:
    donor = FORMAT.loads(gunzipped(RECENT_PACK), RECENT_PACK)
    assert isinstance(donor, DonorTable)
    return donor


def wordnet_lemmas() -> list[str]:
    lexicon = read_pack(WORDNET_PACK)
    return lexicon.words.take(np.unique(lexicon.members.values))
