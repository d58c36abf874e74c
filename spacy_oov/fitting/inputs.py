"""What a fit is made from, besides the table."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import spacy
import xxhash

from spacy_oov.corpus.reading import corpus_files, read_corpus
from spacy_oov.errors import InputError
from spacy_oov.evidence.base import Evidence
from spacy_oov.evidence.kinds import KINDS
from spacy_oov.evidence.lexical.align import MIN_BRIDGES
from spacy_oov.fitting.learn import learn
from spacy_oov.induction.fit import Fit
from spacy_oov.induction.stored import MadeFrom
from spacy_oov.knowledge.build.node2vec import can_embed, with_nodes
from spacy_oov.knowledge.donor_table import DonorTable
from spacy_oov.knowledge.lexicon import Lexicon, Role
from spacy_oov.knowledge.pack import RECENT_PACK, WORDNET_PACK, pack_bytes, read_pack, read_source
from spacy_oov.knowledge.readers import check_size, read_knowledge, source_name, usably_named
from spacy_oov.knowledge.readers.donor import read_donor
from spacy_oov.table.builtin import is_builtin
from spacy_oov.table.spacy_tables import pipeline_folder
from spacy_oov.table.table import Table
from spacy_oov.util.files import checked_reading, suffix_of

PACKAGE = Path(__file__).parents[1]
_FEW_WORDS = 2_000  # too few to align the recent pack's hundreds of dimensions


@dataclass(frozen=True)
class FitInputs:
    lang: str
    seed: int = 0
    wordnet: bool = True
    recent: bool = True
    knowledge: tuple[Path, ...] = ()
    donors: tuple[str, ...] = ()
    corpus: Path | None = None
    columns: tuple[tuple[str, str], ...] = ()
    kept: tuple[Lexicon, ...] = ()  # of the fit that is added to. A file of the same name replaces one

    def added_to(self, old: MadeFrom) -> Self:
        gone = [name for name in (*old.knowledge, *old.donors, old.corpus) if name and not _exists(name)]
        if gone:
            raise InputError(
                f"The old fit also learned from {gone[0]}, which is no longer there. Put it back, or fit anew "
                f"without adding, and name all the inputs."
            )
        if old.corpus and self.corpus and Path(old.corpus) != self.corpus:
            raise InputError(
                f"A fit has one corpus, and the old one has {old.corpus}. Put both in a folder and fit anew."
            )
        return replace(
            self,
            wordnet=self.wordnet and old.wordnet,
            recent=self.recent and old.recent,
            knowledge=tuple(dict.fromkeys([*map(Path, old.knowledge), *self.knowledge])),
            donors=tuple(dict.fromkeys([*old.donors, *self.donors])),
            corpus=Path(old.corpus) if old.corpus else self.corpus,
            columns=(*[("text", old.corpus_column or "")] * bool(old.corpus_column), *self.columns),
            kept=tuple(old.lexicons),
        )

    def record(self, own: list[Lexicon]) -> MadeFrom:
        """`own` holds the lexicons of the user's own terms."""
        held = {lexicon.name for lexicon in own}
        others = [str(path) for path in self.knowledge if _name_of(path) not in held]
        corpus, column = str(self.corpus) if self.corpus else None, dict(self.columns).get("text")
        return MadeFrom(own, others, list(self.donors), corpus, column, self.wordnet, self.recent)

    def files(self) -> list[Path]:
        """The user's."""
        found = [*self.knowledge, *(corpus_files(self.corpus) if self.corpus else [])]
        for donor in (donor for donor in self.donors if not is_builtin(donor)):
            found += [Path(donor)] if Path(donor).is_file() else sorted((pipeline_folder(donor) / "vocab").iterdir())
        return found

    def fingerprint(self, table: str) -> str | None:
        """Changes with the table, the settings, the content of every input, and this package's code and data.

        None if an input is a pipe, which can be read only once.
        """
        if any(path.exists() and not path.is_file() for path in self.files()):
            return None
        for path in self.knowledge:
            check_size(path)
        names = [path.name for path in (*self.knowledge, *map(Path, self.donors))]
        settings = (
            table,
            self.lang,
            self.seed,
            self.wordnet,
            self.recent,
            names,
            bool(names) and can_embed(),
            self.columns,
        )
        digest = xxhash.xxh3_128(repr(settings).encode(errors="replace"))
        for lexicon in self.kept:
            digest.update(pack_bytes(lexicon))
        for path in (*package_files(), *self.files()):
            digest.update(path.suffix.encode(errors="replace") + b"\0")
            with checked_reading(path), path.open("rb") as stream:
                while block := stream.read(1 << 20):
                    digest.update(block)
        return digest.hexdigest()

    def learn(self, table: Table, kinds: Sequence[type[Evidence]] = KINDS) -> Fit:
        return self.learn_with_sources(table, kinds)[0]

    def learn_with_sources(self, table: Table, kinds: Sequence[type[Evidence]] = KINDS) -> tuple[Fit, MadeFrom]:
        # Either option takes either kind of pack.
        given = [*map(str, self.knowledge), *self.donors]
        is_donor = {
            name: isinstance(read_source(Path(name)), DonorTable)
            if suffix_of(Path(name)) == ".pack"
            else name in self.donors
            for name in given
        }
        read = (read_knowledge(Path(name), self.lang, dict(self.columns)) for name in given if not is_donor[name])
        lexicons = [self._embedded(lexicon, table) for lexicon in read]
        lexicons[:0] = [old for old in self.kept if all(old.name != new.name for new in lexicons)]
        if self.wordnet and self.lang == "en" and all(lexicon.role != Role.WORDNET for lexicon in lexicons):
            lexicons.append(read_pack(WORDNET_PACK))
        # The last lexicon that knows a word is named as its source, and the user's own terms come before all else.
        lexicons.sort(key=lambda lexicon: list(Role).index(Role(lexicon.role)))
        donors = [read_donor(donor, self.lang) for donor in given if is_donor[donor]]
        names = Counter([*{lexicon.name for lexicon in lexicons}, *(donor.name for donor in donors)])
        if twice := [name for name, count in names.items() if count > 1]:
            raise InputError(f"Two sources would both be called '{twice[0]}'. Rename one of the files.")
        wanted = self.recent and self.lang == "en" and len(table.words) >= _FEW_WORDS and RECENT_PACK.stem not in names
        fit = learn(
            table,
            lang=self.lang,
            lexicons=lexicons,
            donors=donors,
            recent=read_donor(str(RECENT_PACK), "en") if wanted else None,
            corpus=read_corpus(self.corpus, self.lang, columns=dict(self.columns)) if self.corpus else None,
            kinds=kinds,
            seed=self.seed,
        )
        return fit, self.record([lexicon for lexicon in lexicons if lexicon.role == Role.OWN])

    def _embedded(self, lexicon: Lexicon, table: Table) -> Lexicon:
        """With node vectors, if it has none yet and shares enough words with the table to be aligned."""
        if lexicon.nodes.codes.size or not len(lexicon.edges):
            return lexicon
        lemmas = {lemma.lower() for lemma in lexicon.words.take(lexicon.members.values)}
        if len(lemmas.intersection(map(str.lower, table.words))) < MIN_BRIDGES:
            return lexicon
        return with_nodes(lexicon, self.seed)


def _exists(name: str) -> bool:
    return Path(name).exists() or is_builtin(name) or (name.isidentifier() and spacy.util.is_package(name))


def _name_of(path: Path) -> str:
    return usably_named(read_source(path)).name if suffix_of(path) == ".pack" else source_name(path)


def package_files() -> list[Path]:
    return sorted([*PACKAGE.rglob("*.py"), *filter(Path.is_file, (PACKAGE / "data").iterdir())])
