"""Work out what the user's own sources say that their terms mean."""

from collections.abc import Sequence

import numpy as np

from spacy_oov.sources.knowledge.lexicon import Lexicon, Relation, Role
from spacy_oov.util.arrays import Array, Quantised, Strings, dots, lengths_of, unit, weighted_sums
from spacy_oov.vectors.fit import Fit
from spacy_oov.vectors.means import mean_vectors, words_of
from spacy_oov.vectors.own_terms import OwnTerms
from spacy_oov.vectors.settings import Settings
from spacy_oov.vectors.stages.inducer import Inducer

_BROADER = 0.5  # against the definition, and against the concept's names
_RARE = np.log(15_000)  # a frequency rank
_CHUNK = 4_000  # concepts
_AGREEMENT = (0.3, 0.55)  # a one-word name counts from nothing to fully as its row's cosine with the rest grows so


def own_terms(fit: Fit, data: Array, lexicons: Sequence[Lexicon]) -> OwnTerms | None:
    """A concept that a source merely mentions, as a broader term for example, is left out."""
    own = {lexicon.name for lexicon in lexicons if lexicon.role == Role.OWN}
    general = [name for name in fit.source_names if name not in own]
    inducer = Inducer(fit, data, Settings(sources=["variant", "features", *general]))
    terms: list[str] = []
    concepts: list[int] = []
    sources: list[int] = []
    meanings = []
    for source, lexicon in ((i, lexicon) for i, lexicon in enumerate(lexicons) if lexicon.role == Role.OWN):
        names = [lexicon.words.take(lexicon.members[i]) for i in range(len(lexicon.ids))]
        broader: list[list[str]] = [[] for _ in names]
        for origin, target, _ in lexicon.edges[lexicon.edges[:, 2] == Relation.BROADER].tolist():
            broader[origin] += [word for name in names[target][:1] for word in words_of(name)]
        said = [i for i, own in enumerate(names) if own and (len(own) > 1 or broader[i] or len(lexicon.glosses[i]))]
        for start in range(0, len(said), _CHUNK):
            chosen = said[start : start + _CHUNK]
            glosses = [lexicon.words.take(lexicon.glosses[i]) for i in chosen]
            vectors = _meanings(inducer, [names[i] for i in chosen], glosses, [broader[i] for i in chosen])
            for i, vector in zip(chosen, vectors, strict=True):
                if vector.any():
                    terms += names[i]
                    concepts += [len(sources)] * len(names[i])
                    sources.append(source)
                    meanings.append(vector)
    if not meanings:
        return None
    # The source is the authority on its terms, but a mean of words is only so near to any one word.
    confidences = np.clip(0.45 + 0.2 * lengths_of(np.array(meanings)), 0, 0.85).astype(np.float32)
    numbers = np.array(concepts, dtype=np.int32), np.array(sources, dtype=np.int32)
    return OwnTerms(
        Strings.of(terms), *numbers, Quantised.of(unit(np.array(meanings))), confidences, _caseless(terms, inducer)
    )


def _caseless(terms: list[str], inducer: Inducer) -> Array:
    """Terms with capitals whose lower-case form is in no general lexicon, and is rare in the table or missing."""
    lower = [term.lower() for term in terms]
    index = inducer.fit.table_index
    entries = index.find(lower)
    is_cased = np.array([term != term.lower() and len(term) > 2 for term in terms])
    is_rare = (entries < 0) | (index.log_ranks[entries] > _RARE)
    parts = (inducer.guesser.batch(lower[start : start + _CHUNK]).in_lexicon for start in range(0, len(terms), _CHUNK))
    return is_cased & is_rare & ~np.concatenate(list(parts))


def _meanings(inducer: Inducer, names: list[list[str]], glosses: list[list[str]], broader: list[list[str]]) -> Array:
    """The table's row for "APC" or "Snowflake" may be about something else, so it counts only where it agrees."""
    phrases = [[word for name in own if " " in name for word in words_of(name)] for own in names]
    described, named, above = (unit(mean_vectors(lists, inducer)) for lists in (glosses, phrases, broader))
    context = described + named + _BROADER * above
    singles = [(i, name) for i, own in enumerate(names) for name in own if " " not in name]
    if not singles:
        return context
    owners = np.array([i for i, _ in singles])
    found = inducer.vectors_of([name for _, name in singles])
    low, high = _AGREEMENT
    agreement = np.clip((dots(unit(found.vectors), unit(context)[owners]) - low) / (high - low), 0, 1)
    # With nothing else to go by, an ordinary word is a safer guide than an abbreviation or a name.
    ordinary = np.array([1.0 if name.islower() else 0.02 if name.isupper() else 0.1 for _, name in singles])
    is_synonym = np.array([name != names[i][0] for i, name in singles])
    trust = np.where(context.any(axis=1)[owners], agreement, ordinary * np.where(is_synonym, 1, 0.5))
    weights = np.maximum(trust, 0.5 * is_synonym * (ordinary == 1)) * found.confidences**3
    rows = weighted_sums(owners, np.arange(len(owners)), weights, unit(found.vectors), len(names))
    return context + rows / np.maximum(np.bincount(owners, weights, len(names)), 1).astype(np.float32)[:, None]
