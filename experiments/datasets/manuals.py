"""Paragraphs of the manuals that Debian packages, as text that is right and full of jargon.

To get them: `apt-get download` each of `PACKAGES`, and unpack them all into one folder with `dpkg -x`.
"""

import ast
import html
import random
import re
import sysconfig
from collections.abc import Iterator
from pathlib import Path

from spacy_oov.errors import InputError

# Each has a permissive licence. The handbook is also under CC BY-SA 3.0.
MANUALS = {
    "python3.11": "python3.11-doc",
    "python-django-doc": "python-django-doc",
    "postgresql-doc-15": "postgresql-doc-15",
    "sqlite3": "sqlite3-doc",
    "sphinx-doc": "sphinx-doc",
    "cmake-data": "cmake-doc",
    "llvm-14-doc": "llvm-14-doc",
    "clang-14": "clang-14-doc",
    "nodejs": "nodejs-doc",
    "python-sqlalchemy-doc": "python-sqlalchemy-doc",
    "python-sklearn-doc": "python-sklearn-doc",
    "debian-handbook/html/en-US": "debian-handbook",
}
PACKAGES = [*MANUALS.values(), "wamerican-large", "wbritish-large"]
_PARAGRAPH = re.compile(r'<p\b[^>]*>(.*?)</p>|<div class="para">(.*?)</div>', re.DOTALL)
_CODE, _TAG = re.compile(r"</?(?:code|tt)\b[^>]*>"), re.compile(r"<[^>]*>")


def manual(debian: Path, name: str) -> list[str]:
    """Distinct paragraphs. Half have their code in backticks; in the others it stands bare, as people write it."""
    rng, found = random.Random(name), dict[str, str]()
    if not (pages := sorted((debian / "usr/share/doc" / name).rglob("*.html"))):
        raise InputError(f"{debian} lacks the manual {name}. Unpack these Debian packages there: {' '.join(PACKAGES)}.")
    for page in (page for page in pages if page.is_file()):
        for match in _PARAGRAPH.finditer(page.read_text("utf8", "replace")):
            source = match[1] or match[2] or ""
            text = " ".join(html.unescape(_TAG.sub("", _CODE.sub(rng.choice(["`", ""]), source))).split())
            if 4 < text.count(" ") < 200:
                found.setdefault(text.replace("`", ""), text)
    return list(found.values())


def docstrings() -> list[str]:
    """The paragraphs in those of Python's standard library, numpy and SciPy."""
    libraries = [Path(sysconfig.get_path("purelib"), name) for name in ("numpy", "scipy")]
    files = (
        file for folder in (Path(sysconfig.get_path("stdlib")), *libraries) for file in sorted(folder.rglob("*.py"))
    )
    wanted = (f for f in files if not {"test", "tests", "lib2to3"} & set(f.parts) and _is_own(f, libraries))
    paragraphs = (
        " ".join(part.split()) for file in wanted for text in _docstrings(file) for part in text.split("\n\n")
    )
    return [text for text in dict.fromkeys(paragraphs) if 4 < text.count(" ") < 200 and ">>>" not in text]


def _is_own(file: Path, libraries: list[Path]) -> bool:
    return "site-packages" not in file.parts or any(map(file.is_relative_to, libraries))


def _docstrings(file: Path) -> Iterator[str]:
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef) and (text := ast.get_docstring(node)):
            yield text


def technical_texts(debian: Path) -> dict[str, list[str]]:
    return {name: manual(debian, name) for name in MANUALS} | {"docstrings": docstrings()}
