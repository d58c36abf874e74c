"""spaCy's vector tables as plain values."""

from collections.abc import Collection

import numpy as np
import spacy
import xxhash
from spacy.language import Language
from spacy.strings import StringStore
from spacy.vectors import BaseVectors, Vectors
from thinc.api import NumpyOps

from spacy_oov.arrays import Array
from spacy_oov.errors import TableError
from spacy_oov.text import fold
from spacy_oov.vocabulary import Table


def check_kind(vectors: BaseVectors) -> None:
    if not isinstance(vectors, Vectors):
        raise TableError(
            f"This pipeline's vectors are a {type(vectors).__name__}, and oov_vectors needs spaCy's own Vectors table. "
            f"Use a pipeline that has one, such as en_core_web_lg."
        )
    if vectors.mode != "default":
        raise TableError(
            "This pipeline has floret vectors, which already give every word a vector. Leave oov_vectors out, "
            "or use a pipeline with a table of words, such as en_core_web_lg."
        )


def check_filled(vectors: Vectors) -> None:
    check_kind(vectors)
    if not vectors.size or not vectors.key2row:
        raise TableError(
            "This pipeline has no vector table for oov_vectors to expand (the _sm and _trf pipelines have none). "
            "Load one that has, such as en_core_web_lg, or set [initialize] vectors in a training config."
        )


def host_data(vectors: Vectors) -> Array:
    """The table's rows in main memory. This is a copy only if they are on a GPU, or not float32."""
    return np.ascontiguousarray(NumpyOps().asarray(vectors.data), dtype=np.float32)


def identify(vectors: Vectors, data: Array) -> str:
    """The table's shape and a fingerprint of its content, in words that an error can quote."""
    keys = np.fromiter(vectors.key2row, dtype=np.uint64, count=vectors.n_keys)
    rows = np.fromiter(vectors.key2row.values(), dtype=np.uint64, count=vectors.n_keys)
    digest = xxhash.xxh3_64(data.data)
    digest.update(np.sort(keys * (2 * rows + 1) + rows).data)
    return f"{len(keys)} keys, {data.shape[0]} x {data.shape[1]}, fingerprint {digest.hexdigest()}"


def read_table(vectors: Vectors, strings: StringStore, data: Array | None = None) -> Table:
    check_filled(vectors)
    keys = [key for key in vectors.key2row if key in strings]
    if len(keys) < vectors.n_keys / 2:
        raise TableError(
            f"Only {len(keys)} of the table's {vectors.n_keys} keys have their word in nlp.vocab.strings. "
            f"Add the words with nlp.vocab.strings.add."
        )
    rows = np.fromiter(map(vectors.key2row.__getitem__, keys), dtype=np.int64, count=len(keys))
    return Table([strings[key] for key in keys], rows, host_data(vectors) if data is None else data)


def table_of(nlp: Language) -> Table:
    return read_table(nlp.vocab.vectors, nlp.vocab.strings)


def without(table: Table, hidden: Collection[str]) -> Table:
    """The table less every case and Unicode variant of `hidden`, and less the rows that only those had."""
    forms = {fold(word) for word in hidden}
    kept = [i for i, word in enumerate(table.words) if fold(word) not in forms]
    used, rows = np.unique(table.rows[kept], return_inverse=True)
    return Table([table.words[i] for i in kept], rows, table.data[used])


def spacy_vectors(table: Table, strings: StringStore, name: str | None) -> Vectors:
    vectors = Vectors(strings=strings, data=table.data, name=name)
    vectors.key2row = dict(zip(map(strings.add, table.words), table.rows.tolist(), strict=True))
    return vectors


def blank_pipeline(table: Table, lang: str) -> Language:
    nlp = spacy.blank(lang)
    nlp.vocab.vectors = spacy_vectors(table, nlp.vocab.strings, f"{lang}_vectors")
    return nlp
