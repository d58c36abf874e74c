"""Gather the Unicode CLDR's names and keywords for emoji into the shipped file."""

import gzip
import json
import re
from pathlib import Path

from spacy_oov.errors import InputError
from spacy_oov.files.disk import write_whole

# Those for which spaCy publishes a vector table.
LANGUAGES = "ca da de el en es fi fr hr it ja ko lt mk nl no pl pt ro ru sl sv uk zh".split()
_SKIN_TONE = re.compile("[\U0001f3fb-\U0001f3ff]")


def write_keywords(cldr: Path, out: Path) -> None:
    """`cldr` holds the annotations and the derived annotations of cldr-json, at any depth."""
    keywords: dict[str, dict[str, list[str]]] = {}
    for lang in LANGUAGES:
        files = sorted(cldr.rglob(f"annotations*/{lang}/annotations.json"))
        if not files:
            raise InputError(f"{cldr} has no annotations/{lang}/annotations.json. Name a copy of cldr-json.")
        found = keywords["nb" if lang == "no" else lang] = {}
        for path in files:
            (content,) = json.loads(path.read_text("utf8")).values()
            for symbol, entry in content["annotations"].items():
                if "tts" in entry and not symbol.isascii() and not _SKIN_TONE.search(symbol):
                    found[symbol] = [*entry["tts"], *entry.get("default", [])]
    write_whole(out, gzip.compress(json.dumps(keywords, ensure_ascii=False, sort_keys=True).encode(), mtime=0))
