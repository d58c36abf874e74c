"""Everything that is learned from one table, and the learning of it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from threadpoolctl import threadpool_limits

from spacy_oov import practice
from spacy_oov.combiner import Combiner
from spacy_oov.contexts import Contexts
from spacy_oov.evidence import KINDS
from spacy_oov.evidence.base import Evidence, Material
from spacy_oov.hashing import hashes
from spacy_oov.knowledge.lexicon import Lexicon
from spacy_oov.progress import progress
from spacy_oov.senses import Graph, SenseIndex
from spacy_oov.sheet import slots_of
from spacy_oov.vocabulary import Space, Table, Vocabulary


@dataclass(frozen=True)
class Fit:
    """It holds all that it needs of its lexicons and corpus, and refers to the table by row."""

    vocabulary: Vocabulary
    senses: SenseIndex | None
    evidence: list[Evidence]
    combiner: Combiner

    @classmethod
    def learn(
        cls,
        table: Table,
        *,
        lang: str = "en",
        lexicons: Sequence[Lexicon] = (),
        corpus: Iterable[Sequence[str]] | None = None,
        kinds: Sequence[type[Evidence]] = KINDS,
        seed: int = 0,
    ) -> Self:
        rng = np.random.default_rng(seed)
        with (
            # BLAS rounds by how it splits the work, and training would turn that into a different fit.
            threadpool_limits(1, "blas"),
            progress(None, "fitting to the vector table (once)", total=len(kinds) + 3, unit="step") as bar,
        ):
            vocabulary, spellings, forms = Vocabulary.read(table)
            space = Space(vocabulary, table.data)
            graph = Graph(lexicons, vocabulary) if lexicons else None
            senses = SenseIndex.fit(graph, lang) if graph else None
            contexts = None if corpus is None else Contexts.read(corpus, space)
            aside = practice.set_aside(vocabulary, graph, contexts, rng)
            # A word that is set aside is kept from the lessons in every casing.
            lessons = np.flatnonzero(~np.isin(vocabulary.index.find(hashes(forms)), aside))
            material = Material(space, spellings, forms, lessons, graph, senses, contexts, rng)
            bar.update()
            for kind in kinds:
                if (fitted := kind.fit(material)) is not None:
                    material.fitted.append(fitted)
                bar.update()
            examples = practice.examples(aside, material)
            bar.update()
            own_knowledge = any(lexicon.name != "wordnet" for lexicon in lexicons)
            combiner = Combiner.fit(slots_of(material.fitted), examples, rng, own_knowledge=own_knowledge)
            return cls(vocabulary, senses, material.fitted, combiner)
