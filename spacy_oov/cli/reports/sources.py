"""What a fit got from each of its sources, in sentences."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice

import numpy as np

from spacy_oov.embedder import Embedder
from spacy_oov.sources.knowledge.lexicon import Role
from spacy_oov.sources.table import builtin
from spacy_oov.util.arrays import Array
from spacy_oov.vectors.contexts.corpus import SOURCE
from spacy_oov.vectors.stages.inducer import Inducer

_MOST_TOKENS = 500_000  # of a corpus, in which its commonest words are looked for


def describe_sources(embedder: Embedder) -> Iterator[str]:
    fit, revisions = embedder.fit, embedder.settings.revisions
    for source in fit.senses.sources if fit.senses else ():
        if not source.terms:
            continue  # format 1 did not count them
        own = source.role == Role.OWN
        setting, hidden = "own" if own else "weak", source.listed
        if setting in revisions or (source.role == Role.WORDNET and embedder.vectors.name == builtin.NAME):
            yield f"{source.name}: all {source.terms:,} terms are used; {hidden:,} of them revise a row of the table."
        else:
            counts = f"{source.name}: {source.terms - hidden:,} terms are used, and the table's rows hide {hidden:,}."
            advice = f' To use those too, pass --revise-only {setting} (in Python: revise=["{setting}"]).'
            yield counts + advice if hidden else counts
    for donor in fit.donors:
        yield (
            f"{donor.label}: {len(donor.codes):,} words, aligned on the {donor.shared:,} that the table has too. "
            f"On words left out of the alignment the cosine is {donor.agreement:.2f}."
        )


def describe_own_terms(embedder: Embedder, count: int = 5) -> Iterator[str]:
    """A few of the user's terms, with their nearest table words without this package and with it."""
    if (own := embedder.fit.own_terms) is None:
        return
    terms = list(dict.fromkeys(own.terms.take(np.unique(own.concepts, return_index=True)[1])))
    terms = terms[:: -(-len(terms) // count)]
    rows = np.array([embedder.vectors.find(key=term) for term in terms])
    vectors = embedder.space.data[rows] * (rows >= 0)[:, None], embedder.embed(terms)
    yield "Some of your terms, and their nearest words:"
    yield from _before_and_after(terms, vectors, embedder)


def describe_corpus(embedder: Embedder, documents: Iterable[Sequence[str]], count: int = 8) -> Iterator[str]:
    """The corpus's commonest missing words, with their nearest table words without it and with it."""
    inducer = embedder.inducer
    counts = Counter(token for token in islice(chain.from_iterable(documents), _MOST_TOKENS) if token.isalpha())
    missing = (word for word, _ in counts.most_common() if embedder.vectors.find(key=word) < 0)
    found = (word for word in missing if embedder.answer(word).source == SOURCE)
    if not (words := list({word.lower(): word for word in islice(found, count)}.values())):
        return
    others = replace(embedder.settings, sources=sorted(inducer.guesser.sources - {SOURCE}))
    vectors = Inducer(inducer.fit, inducer.space.data, others).induce(words).vectors, embedder.embed(words)
    yield "The corpus's commonest missing words, and their nearest words:"
    yield from _before_and_after(words, vectors, embedder)


def _before_and_after(terms: list[str], vectors: tuple[Array, Array], embedder: Embedder) -> Iterator[str]:
    for term, *nearest in zip(terms, *(embedder.nearest.words(part, 6) for part in vectors), strict=True):
        before, after = (", ".join([w for w, _ in near if w.lower() != term.lower()][:3]) for near in nearest)
        yield f"  {term[:60]}: before, {before or 'no vector'}; after, {after or 'no vector'}"


def pruned_note(embedder: Embedder) -> str | None:
    index = embedder.table_index
    share = float(np.mean(index.shared[index.rows]))
    if share <= 0.1 or embedder.settings.restores:
        return None
    return (
        f"This table is pruned: {share:.0%} of its words share their vector with other words. "
        f'For word similarity, add the component with config={{"revise": True}} (here: --revise).'
    )
