"""What a saved pipeline says of us: which releases open it, and whose data it holds."""

from importlib.metadata import version
from pathlib import Path

from spacy.language import Language
from spacy.util import split_requirement

from spacy_oov.files.disk import write_whole
from spacy_oov.sources.knowledge.pack import DATA

NOTICES_FILE = "NOTICES.txt"
_PACKAGE = "spacy-oov"


def require_this_release(nlp: Language | None) -> None:
    """Or any later one. Left to itself, `spacy package` would pin the minor version."""
    if nlp is not None:
        others = [item for item in nlp.meta.get("requirements", ()) if split_requirement(item)[0] != _PACKAGE]
        nlp.meta["requirements"] = [*others, f"{_PACKAGE}>={version(_PACKAGE)}"]


def write_notices(folder: Path) -> None:
    notices = (f"{file.name}\n\n{file.read_text('utf8')}" for file in sorted(DATA.glob("*-LICENSE")))
    write_whole(folder / NOTICES_FILE, "\n\n".join(notices))
