"""spaCy's vector tables as plain values."""

import glob
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import repeat
from pathlib import Path
from typing import Any

import numpy as np
import spacy
import srsly
import xxhash
from spacy.language import Language
from spacy.strings import StringStore
from spacy.util import OOV_RANK
from spacy.vectors import BaseVectors, Vectors
from spacy.vocab import Vocab
from thinc.api import NumpyOps

from spacy_oov.errors import InputError, OOVError, TableError
from spacy_oov.sources.table import builtin
from spacy_oov.sources.table.table import Table
from spacy_oov.util.arrays import Array

BLANK = "blank:"  # and a language: a pipeline with nothing but its tokenizer
_WITH_TABLES = "ca da de el en es fr it ja lt mk nb nl pl pt ro ru sl zh".split()  # spaCy's others have floret or none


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


def pipeline_with_table(lang: str) -> str | None:
    """The smallest of spaCy's."""
    return f"{lang}_core_{'web' if lang in ('en', 'zh') else 'news'}_md" if lang in _WITH_TABLES else None


def check_filled(vectors: Vectors, lang: str = "") -> None:
    check_kind(vectors)
    if not vectors.size or not vectors.key2row:
        name = pipeline_with_table(lang)
        install = f"Use {name} (`python -m spacy download {name}`), or make" if name else "Make"
        raise TableError(
            f"This pipeline has no vector table, and the one that ships with spacy-oov is English. {install} one from "
            f"fastText's vectors for its language with `spacy init vectors`. In a training config, set [initialize] "
            f"vectors. For corrections alone, `spacy_oov.assist` needs no table."
        )


def host_data(vectors: Vectors) -> Array:
    """The table's rows in main memory. This is a copy only if they are on a GPU, or not float32."""
    return np.ascontiguousarray(NumpyOps().asarray(vectors.data), dtype=np.float32)


def identify(vectors: Vectors) -> str:
    """The table's shape and a fingerprint of its content, in words that an error can quote."""
    data = host_data(vectors)
    keys = np.fromiter(vectors.key2row, dtype=np.uint64, count=vectors.n_keys)
    rows = np.fromiter(vectors.key2row.values(), dtype=np.uint64, count=vectors.n_keys)
    digest = xxhash.xxh3_64(data.data)
    digest.update(np.sort(keys * (2 * rows + 1) + rows).data)
    return f"{len(keys)} keys, {data.shape[0]} x {data.shape[1]}, fingerprint {digest.hexdigest()}"


def vectors_of(model: str) -> tuple[Vectors, StringStore, str]:
    """The table, strings and language of a spaCy package or folder, of any spaCy 3. No component is loaded."""
    if builtin.is_builtin(model):
        strings = StringStore()
        return builtin_vectors(strings), strings, "en"
    if model.startswith(BLANK):
        return Vectors(), StringStore(), language_of_model(model)
    folder = pipeline_folder(model)
    with checked_pipeline(model):
        strings = StringStore().from_disk(folder / "vocab" / "strings.json")
        vectors = saved_packed(folder / "vocab", strings)
        if vectors is None:
            vectors = Vectors(strings=strings).from_disk(folder / "vocab", exclude=["strings"])
    return vectors, strings, _saved_language(model)


@contextmanager
def checked_pipeline(model: str, file: str = "") -> Iterator[None]:
    """spaCy passes on whatever the parsers of a pipeline's files raise."""
    try:
        yield
    except (OOVError, MemoryError):
        raise
    except Exception as error:
        cause = " ".join(str(error).split())[:300] or type(error).__name__
        raise InputError(
            f"Cannot open {file and f'the {file} of '}{model}: {cause}. If a file of it is damaged, restore it or "
            f"make the pipeline again."
        ) from error


def components_of(model: str) -> dict[str, dict[str, Any]]:
    """Their blocks in a saved pipeline's config."""
    with checked_pipeline(model, "config.cfg"):
        config = spacy.util.load_config(pipeline_folder(model) / "config.cfg", interpolate=True)
        return {name: dict(block) for name, block in config["components"].items()}


def _saved_language(model: str) -> str:
    with checked_pipeline(model, "meta.json"):
        return str(srsly.read_json(pipeline_folder(model) / "meta.json")["lang"])


def saved_packed(folder: Path, strings: StringStore) -> Vectors | None:
    """The builtin table that a vocab's folder holds, unless spaCy's own has been saved over it."""
    file = folder / builtin.SAVED_FILE
    if not file.is_file() or (folder / "vectors").exists():
        return None
    return spacy_vectors(builtin.FORMAT.loads(file.read_bytes(), file).unpacked(), strings, builtin.NAME)


def rank_lexemes(vocab: Vocab) -> None:
    """spaCy gives a word its row as its rank when it first meets it, which may be before the table arrives."""
    rows = vocab.vectors.key2row
    for lexeme in list(vocab):
        lexeme.rank = rows.get(lexeme.orth, OOV_RANK)


def set_table(vocab: Vocab, vectors: Vectors) -> None:
    vocab.vectors = vectors
    rank_lexemes(vocab)


def pipeline_folder(model: str) -> Path:
    """The folder that holds the pipeline's config.cfg."""
    folder = (
        spacy.util.get_package_path(model) if model.isidentifier() and spacy.util.is_package(model) else Path(model)
    )
    # A package keeps its pipeline in a folder that is named after it and its version.
    for option in (folder, *sorted(folder.glob(f"{glob.escape(folder.name)}-*"))):
        if (option / "config.cfg").is_file() and (option / "meta.json").is_file():
            return option
    raise InputError(
        f"{model} is no installed spaCy pipeline, pipeline folder or vector file. Check the path; "
        f"spaCy's own pipelines come from `python -m spacy download NAME`."
    )


def language_of_model(model: str, lang: str | None = None) -> str:
    """`lang` is what the user says it is. A vector file has no other, and is English unless they say."""
    if lang:
        check_lang(lang)
    if Path(model).is_file():
        return lang or "en"
    if model.startswith(BLANK):
        own = model.removeprefix(BLANK)
        check_lang(own)
    else:
        own = "en" if builtin.is_builtin(model) else _saved_language(model)
    if lang and spacy.util.get_lang_class(lang).lang != spacy.util.get_lang_class(own).lang:
        raise InputError(
            f"{model} is in the language {own}, and --lang says {lang}. Leave --lang out, or name a pipeline in "
            f"{lang}. Where no vectors are needed, blank:{lang} will do."
        )
    return own


def check_lang(lang: str) -> None:
    try:
        spacy.util.get_lang_class(lang)
    except ImportError as error:
        raise InputError(f"spaCy has no language {lang!r}. Give a code such as en, de or xx.") from error


def read_table(vectors: Vectors, strings: StringStore) -> Table:
    check_filled(vectors)
    words = []
    rows = []
    for key, row in vectors.key2row.items():
        try:
            words.append(strings[key])
        except KeyError:
            continue
        rows.append(row)
    if len(words) < vectors.n_keys / 2:
        raise TableError(
            f"Only {len(words)} of the table's {vectors.n_keys} keys have their word in nlp.vocab.strings. "
            f"Add the words with nlp.vocab.strings.add."
        )
    return Table(words, np.array(rows, dtype=np.int64), host_data(vectors))


def table_of(nlp: Language) -> Table:
    return read_table(nlp.vocab.vectors, nlp.vocab.strings)


def builtin_vectors(strings: StringStore) -> Vectors:
    return spacy_vectors(builtin.builtin_table(), strings, builtin.NAME)


def spacy_vectors(table: Table, strings: StringStore, name: str | None) -> Vectors:
    vectors = Vectors(strings=strings, data=table.data, name=name)
    add: Any = strings.add
    keys = map(add, table.words, repeat(False))  # they outlive a memory zone
    vectors.key2row = dict(zip(keys, table.rows.tolist(), strict=True))
    return vectors


def blank_pipeline(table: Table, lang: str) -> Language:
    nlp = spacy.blank(lang)
    set_table(nlp.vocab, spacy_vectors(table, nlp.vocab.strings, f"{lang}_vectors"))
    return nlp


def plain_copy(table: Vectors) -> Vectors:
    """A stock `Vectors` on the same arrays."""
    copy = Vectors(strings=table.strings, data=Vectors.data.__get__(table), name=table.name, attr=table.attr)
    copy.key2row = table.key2row
    return copy
