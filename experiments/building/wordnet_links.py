"""Gather the words of spaCy's other languages for WordNet's synsets, from nltk's omw-1.4 and extended_omw."""

import io
import tempfile
import zipfile
from pathlib import Path

from experiments.assets import nltk_file
from experiments.command import run
from spacy_oov.files.disk import write_whole
from spacy_oov.sources.knowledge.pack import WORDNET_PACK, read_pack
from spacy_oov.sources.knowledge.readers.omw import read_links
from spacy_oov.sources.knowledge.word_lists import frequencies
from spacy_oov.sources.knowledge.wordnets import LINKS_FILE

# spaCy's code, ISO 639-3's, and the folder of its wordnet in OMW. Wiktionary's links cover all but Croatian.
# The French wordnet is left out, since its licence (CeCILL-C) does not suit ours.
LANGUAGES = """ca cat mcr, da dan dan, de deu -, el ell ell, es spa mcr, fi fin fin, fr fra -, hr hrv hrv, it ita ita,
    ja jpn jpn, ko kor -, lt lit slk, mk mkd -, nb nob nor, nl nld nld, pl pol pol, pt por por, ro ron ron, ru rus -,
    sl slv slv, sv swe swe, uk ukr -, zh cmn cow"""
_WIKTIONARY = """Wiktionary (https://wiktionary.org/), by its contributors.
Linked to WordNet by Bond and Foster (2013). CC BY-SA 3.0: https://creativecommons.org/licenses/by-sa/3.0/
It adds to every language but Croatian, and is the only source for German, French, Korean, Macedonian, Russian and
Ukrainian."""
_MOST_LINKS = 45_000  # of a language; beyond that, the rarest words go


def language_links(lang: str, code: str, folder: str, size: int) -> list[list[str]]:
    with tempfile.TemporaryDirectory() as scratch:
        files = [nltk_file("extended_omw", f"wikt/wn-wikt-{code}.tab", Path(scratch))] if lang != "hr" else []
        files += [nltk_file("omw-1.4", f"{folder}/wn-data-{code}.tab", Path(scratch))] if folder != "-" else []
        for file in files:  # Wiktionary's have a few lines of other languages
            lines = (
                line for line in file.read_text("utf8").splitlines(True) if f"\t{code}:" in line or "\tlemma" in line
            )
            file.write_text("".join(lines), "utf8")
        links = {link for file in files for link in read_links(file, lang) if len(link[1].split()) == 1}
    shares, words = frequencies(lang), [list[str]() for _ in range(size)]
    for place, word in sorted(links, key=lambda link: (-shares.get(link[1].casefold(), 0), link))[:_MOST_LINKS]:
        words[place].append(word)
    return words


def notices() -> str:
    """Each wordnet's name, home and licence, with the text of those that are no Creative Commons licence."""
    found = ["The sources of wordnet_links.zip. Only their words and synset numbers are used.", _WIKTIONARY]
    with tempfile.TemporaryDirectory() as scratch:
        for _, code, folder in (row for row in map(str.split, LANGUAGES.split(",")) if row[2] != "-"):
            header = (
                nltk_file("omw-1.4", f"{folder}/wn-data-{code}.tab", Path(scratch)).read_text("utf8").split("\n")[0]
            )
            found.append(", ".join(header.strip("# \r").split("\t")))
            if not header.split("\t")[-1].startswith("CC"):
                found.append(nltk_file("omw-1.4", f"{folder}/LICENSE", Path(scratch)).read_text("utf8").strip())
    return "\n\n".join(found) + "\n"


def wordnet_links(out: Path = LINKS_FILE) -> None:
    size = len(read_pack(WORDNET_PACK).ids)
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for lang, code, folder in map(str.split, LANGUAGES.split(",")):
            words = language_links(lang, code, folder, size)
            archive.writestr(zipfile.ZipInfo(lang), "\n".join(map(" ".join, words)), zipfile.ZIP_LZMA)
            print(f"{lang}: {sum(map(len, words)):,} links")
    write_whole(out, buffer.getvalue())
    write_whole(out.with_name("WORDNETS-LICENSE"), notices())


if __name__ == "__main__":
    run(wordnet_links)
