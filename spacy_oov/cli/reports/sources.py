"""What a fit got from each of its sources, in sentences."""

from collections.abc import Iterator

import numpy as np

from spacy_oov.embedder import Embedder
from spacy_oov.search.top import top
from spacy_oov.sources.knowledge.lexicon import Role
from spacy_oov.sources.table import builtin
from spacy_oov.util.arrays import Array, unit
from spacy_oov.vectors.contexts.corpus import SOURCE


def describe_sources(embedder: Embedder) -> Iterator[str]:
    fit = embedder.fit
    revisions = embedder.settings.revisions
    for source in fit.senses.sources if fit.senses else ():
        if not source.terms:
            continue  # format 1 did not count them
        own = source.role == Role.OWN
        setting = "own" if own else "weak"
        hidden = source.listed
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
    own = embedder.fit.own_terms
    if own is None:
        return
    terms = list(dict.fromkeys(own.terms.take(np.unique(own.concepts, return_index=True)[1])))
    terms = terms[:: -(-len(terms) // count)]
    rows = np.array([embedder.vectors.find(key=term) for term in terms])
    vectors = embedder.space.data[rows] * (rows >= 0)[:, None], embedder.embed(terms)
    yield "Some of your terms, and their nearest words:"
    before, after = ([[word for word, _ in near] for near in embedder.nearest.words(part, 6)] for part in vectors)
    yield from _lines(terms, before, after)


def describe_corpus(embedder: Embedder, count: int = 12) -> Iterator[str]:
    """The terms that the corpus moved most, with their nearest words without it and with it."""
    if embedder.corpus is None:
        return
    listed = embedder.corpus.words()
    first = listed[: 2 * count]
    words = [word for word, answer in zip(first, embedder.answers(first), strict=True) if answer.source == SOURCE]
    yield (
        f"The fit holds {len(listed):,} of the corpus's words and phrases as text: those with five mentions in three "
        f"texts. Anyone who has it can also test a guess at any word with three mentions."
    )
    if not words:
        return
    words = words[:count]
    yield "The words whose meaning moved most, and their nearest words:"
    before = embedder.nearest.words(embedder.without_corpus().vectors_of(words).vectors, 6)
    after = unit(embedder.embed(words)) @ unit(embedder.embed(listed)).T
    yield from _lines(words, [[name for name, _ in near] for near in before], _first(listed, after))


def _first(words: list[str], scores: Array) -> list[list[str]]:
    return [[words[i] for i in places] for places in top([scores], 6)[0].tolist()]


def _lines(terms: list[str], before: list[list[str]], after: list[list[str]]) -> Iterator[str]:
    for term, *nearest in zip(terms, before, after, strict=True):
        old, new = (", ".join([word for word in near if word.lower() != term.lower()][:3]) for near in nearest)
        yield f"  {term[:60]}: before, {old or 'no vector'}; after, {new or 'no vector'}"


def pruned_note(embedder: Embedder) -> str | None:
    index = embedder.table_index
    share = float(np.mean(index.shared[index.rows]))
    if share <= 0.1 or embedder.settings.restores:
        return None
    return (
        f"This table is pruned: {share:.0%} of its words share their vector with other words. "
        f'For word similarity, add the component with config={{"revise": True}} (here: --revise).'
    )
