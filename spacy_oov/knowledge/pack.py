"""Knowledge packs: a lexicon with its node vectors, in one compressed file."""

import gzip
import zlib
from pathlib import Path

from spacy_oov.files import write_whole
from spacy_oov.knowledge.lexicon import Lexicon
from spacy_oov.storage import Format

WORDNET_PACK = Path(__file__).parents[1] / "data" / "wordnet.pack"

_FORMAT = Format("knowledge pack", 1, Lexicon, "Copy or build it again; for the shipped one, reinstall spacy-oov.")


def write_pack(lexicon: Lexicon, path: Path) -> None:
    write_whole(path, gzip.compress(_FORMAT.dumps(lexicon), mtime=0))


def read_pack(path: Path) -> Lexicon:
    try:
        return _FORMAT.loads(gzip.decompress(path.read_bytes()), path)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise _FORMAT.damaged(path) from error
