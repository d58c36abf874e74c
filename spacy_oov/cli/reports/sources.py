"""What a fit got from each of its sources, in sentences."""

from collections.abc import Iterator

import numpy as np

from spacy_oov.embedder import Embedder
from spacy_oov.sources.knowledge.lexicon import Role
from spacy_oov.sources.table import builtin


def describe_sources(embedder: Embedder) -> Iterator[str]:
    fit, revisions = embedder.inducer.fit, embedder.settings.revisions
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
    if (own := embedder.inducer.fit.own_terms) is None:
        return
    terms = list(dict.fromkeys(own.terms.take(np.unique(own.concepts, return_index=True)[1])))
    terms = terms[:: -(-len(terms) // count)]
    rows = np.array([embedder.vectors.find(key=term) for term in terms])
    vectors = embedder.inducer.space.data[rows] * (rows >= 0)[:, None], embedder.embed(terms)
    yield "Some of your terms, and their nearest words:"
    for term, *nearest in zip(terms, *(embedder.nearest.words(part, 6) for part in vectors), strict=True):
        before, after = (", ".join([w for w, _ in near if w.lower() != term.lower()][:3]) for near in nearest)
        yield f"  {term[:60]}: before, {before or 'no vector'}; after, {after or 'no vector'}"


def pruned_note(embedder: Embedder) -> str | None:
    index = embedder.inducer.fit.table_index
    share = float(np.mean(index.shared[index.rows]))
    if share <= 0.1 or embedder.settings.restores:
        return None
    return (
        f"This table is pruned: {share:.0%} of its words share their vector with other words. "
        f'For word similarity, add the component with config={{"revise": True}} (here: --revise).'
    )
