"""What a fit is made from, besides the table."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import spacy
import xxhash

from spacy_oov.errors import InputError
from spacy_oov.files.columns import check_named
from spacy_oov.files.disk import content_digest, suffix_of
from spacy_oov.files.texts import corpus_files, read_corpus
from spacy_oov.sources.knowledge import wordnets
from spacy_oov.sources.knowledge.build.node2vec import can_embed, with_nodes
from spacy_oov.sources.knowledge.donor_table import DonorTable
from spacy_oov.sources.knowledge.lexicon import Lexicon, Role
from spacy_oov.sources.knowledge.pack import RECENT_PACK, WORDNET_PACK, pack_bytes, read_pack, read_source, recent_pack
from spacy_oov.sources.knowledge.readers import check_size, read_knowledge
from spacy_oov.sources.knowledge.readers.donor import read_donor
from spacy_oov.sources.table.builtin import is_builtin
from spacy_oov.sources.table.spacy_tables import pipeline_folder
from spacy_oov.sources.table.table import Table
from spacy_oov.vectors.evidence.base import Evidence
from spacy_oov.vectors.evidence.kinds import KINDS
from spacy_oov.vectors.evidence.lexical.align import MIN_BRIDGES
from spacy_oov.vectors.fit import Fit
from spacy_oov.vectors.fitting.learn import learn
from spacy_oov.vectors.shipped import builtin_fit
from spacy_oov.vectors.stored import MadeFrom

PACKAGE = Path(__file__).parents[2]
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
    keep_rows: bool = False
    columns: tuple[tuple[str, str], ...] = ()
    kept: tuple[tuple[str, Lexicon], ...] = ()  # of the fit that is added to, each with its file's name
    borrows: bool = True  # may it take the builtin fit's indexes of the shipped packs, and its blend?
    larger: Table | None = None  # the table that this one was cut from

    def added_to(self, old: MadeFrom) -> Self:
        """A donor that is an installed package is found again. Any other large input must be among the new ones."""
        given = {path.name for path in (*self.knowledge, *map(Path, self.donors))}
        packages = [name for name in old.others if name not in given and _is_installed(name)]
        gone = [name for name in old.others if name not in given and name not in packages]
        if gone:
            raise InputError(
                f"The old fit also learned from {', '.join(gone)}, of which it keeps only the name. Pass each again "
                f"with --knowledge or --donor, or fit anew without --add."
            )
        if old.corpus and (self.corpus is None or self.corpus.name != old.corpus):
            raise InputError(
                f"The old fit also learned from the corpus {old.corpus}, of which it keeps only the name. Pass it "
                f"again with --corpus, or fit anew without --add. A fit has one corpus, which may be a folder."
            )
        columns = {"text": old.corpus_column} if old.corpus_column else {}
        return replace(
            self,
            wordnet=self.wordnet and old.wordnet,
            recent=self.recent and old.recent,
            keep_rows=self.keep_rows or old.keep_rows,
            donors=(*packages, *self.donors),
            columns=tuple((columns | dict(self.columns)).items()),
            kept=tuple(zip(old.files, old.lexicons, strict=True)),
        )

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
            self.corpus and self.corpus.name,
            self.keep_rows,
            [name for name, _ in self.kept],
        )
        digest = xxhash.xxh3_128(repr(settings).encode(errors="replace"))
        for _, lexicon in self.kept:
            digest.update(pack_bytes(lexicon))
        digest.update(content_digest([*package_files(), *self.files()]).encode())
        return digest.hexdigest()

    def learn(self, table: Table, kinds: Sequence[type[Evidence]] = KINDS) -> Fit:
        return self.learn_with_sources(table, kinds)[0]

    def learn_with_sources(self, table: Table, kinds: Sequence[type[Evidence]] = KINDS) -> tuple[Fit, MadeFrom]:
        check_named(dict(self.columns), [*self.knowledge, *(corpus_files(self.corpus) if self.corpus else ())])
        # Either option takes either kind of pack.
        given = [*map(str, self.knowledge), *self.donors]
        is_donor = {
            name: isinstance(read_source(Path(name)), DonorTable)
            if suffix_of(Path(name)) == ".pack"
            else name in self.donors
            for name in given
        }
        paths = [Path(name) for name in given if not is_donor[name]]
        read = [(p.name, self._embedded(read_knowledge(p, self.lang, dict(self.columns)), table)) for p in paths]
        read[:0] = [old for old in self.kept if not any(_replaces(new, old) for new in read)]
        lexicons = [lexicon for _, lexicon in read]
        is_wordnet_alone = self.wordnet and self.lang == "en" and not lexicons
        if self.wordnet and self.lang == "en" and all(lexicon.role != Role.WORDNET for lexicon in lexicons):
            lexicons.append(read_pack(WORDNET_PACK))
        if self.lang != "en":
            lexicons = self._with_links(lexicons, table)
        # The last lexicon that knows a word is named as its source, and the user's own terms come before all else.
        lexicons.sort(key=lambda lexicon: list(Role).index(Role(lexicon.role)))
        donors = [read_donor(donor, self.lang) for donor in given if is_donor[donor]]
        names = Counter([*{lexicon.name for lexicon in lexicons}, *(donor.name for donor in donors)])
        twice = [name for name, count in names.items() if count > 1]
        if twice:
            raise InputError(f"Two sources would both be called '{twice[0]}'. Rename one of the files.")
        wanted = self.recent and self.lang == "en" and len(table.words) >= _FEW_WORDS and RECENT_PACK.stem not in names
        shipped = builtin_fit().fit if self.borrows and (wanted or is_wordnet_alone) else None
        fit = learn(
            table,
            lang=self.lang,
            lexicons=lexicons,
            donors=donors,
            recent=recent_pack() if wanted else None,
            corpus=read_corpus(self.corpus, self.lang, columns=dict(self.columns)) if self.corpus else None,
            keep_rows=self.keep_rows,
            kinds=kinds,
            seed=self.seed,
            shared_senses=shipped.senses if shipped and is_wordnet_alone else None,
            trains_blend=not self.borrows,
            larger=self.larger,
            recent_index=shipped.donors[0].index if shipped else None,
        )
        held = [(name, lexicon) for name, lexicon in read if lexicon.role == Role.OWN]
        return fit, MadeFrom(
            lexicons=[lexicon for _, lexicon in held],
            files=[name for name, _ in held],
            others=[Path(name).name for name in given if Path(name).name not in dict(held)],
            corpus=self.corpus.name if self.corpus else None,
            corpus_column=dict(self.columns).get("text") if self.corpus else None,
            wordnet=self.wordnet,
            recent=self.recent,
            keep_rows=self.keep_rows,
        )

    def _with_links(self, lexicons: list[Lexicon], table: Table) -> list[Lexicon]:
        """With one wordnet in the place of the user's: theirs, and the shipped links."""
        links = [link for lexicon in lexicons if wordnets.is_linked(lexicon) for link in wordnets.links_of(lexicon)]
        links += wordnets.shipped_links(self.lang) if self.wordnet and len(table.words) >= _FEW_WORDS else []
        if not links:
            return lexicons
        wordnet = wordnets.linked_wordnet(self.lang, links, wordnets.inflections(self.lang, links))
        return [*(lexicon for lexicon in lexicons if not wordnets.is_linked(lexicon)), wordnet]

    def _embedded(self, lexicon: Lexicon, table: Table) -> Lexicon:
        """With node vectors, if it has none yet and shares enough words with the table to be aligned."""
        if lexicon.nodes.codes.size or not len(lexicon.edges):
            return lexicon
        lemmas = {lemma.lower() for lemma in lexicon.words.take(lexicon.members.values)}
        if len(lemmas.intersection(map(str.lower, table.words))) < MIN_BRIDGES:
            return lexicon
        return with_nodes(lexicon, self.seed)


def _is_installed(name: str) -> bool:
    return is_builtin(name) or (name.isidentifier() and spacy.util.is_package(name))


def _replaces(new: tuple[str, Lexicon], old: tuple[str, Lexicon]) -> bool:
    """Each is a file's name and its content. Without the old name, a later edition is known by its terms."""
    if old[0]:
        return new[0] == old[0]
    after, before = ({*lexicon.words.take(lexicon.members.values)} for _, lexicon in (new, old))
    return new[1].name == old[1].name and before <= after


def package_files() -> list[Path]:
    return sorted([*PACKAGE.rglob("*.py"), *filter(Path.is_file, (PACKAGE / "data").iterdir())])
