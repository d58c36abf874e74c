"""A plain table with rows added for induced words."""

import warnings
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from spacy.language import Language

from spacy_oov.embedder import Embedder
from spacy_oov.errors import InputError
from spacy_oov.files.disk import read_lines
from spacy_oov.pipeline.assist.component import OOVAssist
from spacy_oov.pipeline.assist.rules import OOVLemmas, restore_norms
from spacy_oov.pipeline.context.component import OOVContext
from spacy_oov.pipeline.table.component import OOVVectors
from spacy_oov.sources.knowledge.pack import wordnet_lemmas
from spacy_oov.sources.table.spacy_tables import read_table, spacy_vectors
from spacy_oov.sources.table.table import Table
from spacy_oov.util.arrays import Array
from spacy_oov.util.progress import progress

_CHUNK = 5_000


def default_words(embedder: Embedder) -> list[str]:
    """WordNet's lemmas, with underscores in phrases; the corpus's; and the table's words, if those may change."""
    words = [lemma.replace(" ", "_") for lemma in wordnet_lemmas()]
    words += [word for word in embedder.corpus.words() if " " not in word] if embedder.corpus else []
    return [*words, *read_table(embedder.vectors, embedder.strings).words] if embedder.changes_rows else words


def own_words(table: Table, embedder: Embedder) -> list[str]:
    """The user's terms, and the table's spellings of them. Warns if rows will hide what the user says they mean."""
    own = embedder.fit.own_terms
    if own is None:
        return []
    terms = own.terms.tolist()
    listed = [word for word in table.words if own.find(word, range(own.sources.max() + 1), embedder.language.plural)]
    if listed and "own" not in embedder.settings.revisions:
        warnings.warn(
            f"The table has rows for some of your terms, such as {', '.join(listed[:3])}, and they keep the table's "
            f"meaning. To export yours, pass --revise-only own.",
            stacklevel=2,
        )
    return [*terms, *listed]


def read_word_list(path: Path) -> list[str]:
    """A word or phrase a line. Whatever follows a tab, such as a count, is left out."""
    words = [word for _, line in read_lines(path) if (word := line.strip().split("\t")[0].strip())]
    if not words:
        raise InputError(f"{path} holds no words. Write one a line.")
    return words


def with_rows(table: Table, embedder: Embedder, words: Iterable[str]) -> Table:
    """`table`, and a new row for each of `words` that has an induced, restored or revised vector."""
    row_of = dict(zip(table.words, table.rows.tolist(), strict=True))
    distinct = list(dict.fromkeys(words))
    added: list[Array] = []
    for start in progress(range(0, len(distinct), _CHUNK), "inducing"):
        chunk = distinct[start : start + _CHUNK]
        for word, answer in zip(chunk, embedder.answers(chunk), strict=True):
            if answer.vector is not None:
                row_of[word] = len(table.data) + len(added)
                added.append(answer.vector)
    data = np.concatenate([table.data, np.array(added, dtype=np.float32).reshape(-1, table.data.shape[1])])
    return Table(list(row_of), np.fromiter(row_of.values(), dtype=np.int64), data)


def make_standalone(nlp: Language, table: Table) -> None:
    """Put `table` in the place of the pipeline's, and take out our component."""
    if "spacy_oov." in nlp.config.to_str():
        raise InputError(
            "This pipeline has a model with a spacy_oov layer, so it cannot run without the package. "
            "Export its vectors alone, with --format word2vec."
        )
    for name, pipe in nlp.components:
        if isinstance(pipe, OOVVectors | OOVContext | OOVAssist | OOVLemmas) or pipe is restore_norms:
            nlp.remove_pipe(name)
    nlp.vocab.vectors = spacy_vectors(table, nlp.vocab.strings, nlp.vocab.vectors.name)
