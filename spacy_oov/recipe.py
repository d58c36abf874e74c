"""What a fit is made from, besides the table."""

import importlib.util
import warnings
from dataclasses import dataclass
from pathlib import Path

import xxhash

from spacy_oov.corpus import corpus_files, read_corpus
from spacy_oov.evidence.align import MIN_BRIDGES
from spacy_oov.files import opened
from spacy_oov.fit import Fit
from spacy_oov.knowledge.lexicon import Lexicon
from spacy_oov.knowledge.node2vec import node2vec
from spacy_oov.knowledge.pack import WORDNET_PACK, read_pack
from spacy_oov.knowledge.readers import read_knowledge
from spacy_oov.vocabulary import Table

_PACKAGE = Path(__file__).parent
_WALK_STEPS = 4_000_000  # in all, for a user's graph: about half a minute


@dataclass(frozen=True)
class Recipe:
    lang: str
    seed: int = 0
    wordnet: bool = True
    knowledge: tuple[Path, ...] = ()
    corpus: Path | None = None

    def fingerprint(self, table: str) -> str:
        """Changes with the table, the settings, the content of every input, and this package's code."""
        names = [path.name for path in self.knowledge]
        settings = table, self.lang, self.seed, self.wordnet, names, bool(names) and _can_embed()
        digest = xxhash.xxh3_128(repr(settings).encode())
        texts = corpus_files(self.corpus) if self.corpus else []
        for path in (*sorted(_PACKAGE.rglob("*.py")), WORDNET_PACK, *self.knowledge, *texts):
            digest.update(path.suffix.encode(errors="replace") + b"\0")
            with opened(path, "rb") as stream:
                while block := stream.read(1 << 20):
                    digest.update(block)
        return digest.hexdigest()

    def learn(self, table: Table) -> Fit:
        lexicons = [read_knowledge(path, self.lang) for path in self.knowledge]
        lexicons = [self._embedded(lexicon, table) for lexicon in lexicons]
        if self.wordnet and self.lang == "en" and all(lexicon.name != "wordnet" for lexicon in lexicons):
            lexicons.insert(0, read_pack(WORDNET_PACK))
        lexicons.sort(key=lambda lexicon: lexicon.name != "wordnet")
        corpus = read_corpus(self.corpus, self.lang) if self.corpus else None
        return Fit.learn(table, lang=self.lang, lexicons=lexicons, corpus=corpus, seed=self.seed)

    def _embedded(self, lexicon: Lexicon, table: Table) -> Lexicon:
        """With node vectors, if it has none yet and shares enough words with the table to be aligned."""
        if lexicon.nodes.codes.size or not len(lexicon.edges):
            return lexicon
        lemmas = {lemma.lower() for lemma in lexicon.words.take(lexicon.members.values)}
        if len(lemmas.intersection(map(str.lower, table.words))) < MIN_BRIDGES:
            return lexicon
        if not _can_embed():
            warnings.warn(
                f"'{lexicon.name}' is used through its synonyms, definitions and links. To align its graph as well, "
                f"install spacy-oov with its [graph] extra.",
                stacklevel=2,
            )
            return lexicon
        walks = min(10, max(2, _WALK_STEPS // (40 * len(lexicon.ids))))
        return node2vec(lexicon, walks=walks, walk_length=40, window=5, dimensions=64, seed=self.seed)


def _can_embed() -> bool:
    return all(importlib.util.find_spec(name) for name in ("pecanpy", "gensim"))
