"""Where a table's fit comes from: a saved pipeline, the cache, or fitting."""

import re
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import xxhash
from spacy.strings import StringStore
from spacy.vectors import Vectors

from spacy_oov.errors import InputError, TableError
from spacy_oov.files.storage import digest_of
from spacy_oov.sources.knowledge.lexicon import Role
from spacy_oov.sources.knowledge.pack import RECENT_PACK
from spacy_oov.sources.table import builtin
from spacy_oov.sources.table.index import first_twins
from spacy_oov.sources.table.spacy_tables import check_filled, host_data, identify, read_table
from spacy_oov.vectors.evidence import kinds  # noqa: F401  (a stored fit can name only classes that are imported)
from spacy_oov.vectors.shipped import builtin_fit
from spacy_oov.vectors.stored import FIT_FILE, FORMAT, StoredFit

Paths = Sequence[str | Path] | str | Path | None
_COLUMNS = ["term", "definition", "synonyms", "broader term", "id", "obsolete", "text", "label"]


@dataclass(frozen=True)
class Options:
    """What a fit learns from besides the table. The component's `initialize` takes these."""

    knowledge: Paths = None
    corpus: str | Path | None = None
    wordnet: bool = True
    donors: Paths = None
    recent: bool = True
    columns: Mapping[str, str] | None = None
    add: bool = False
    keep_rows: bool = False  # a word with a row keeps it, however the corpus uses it


def fit_options(**given: Any) -> dict[str, Any]:
    """The `Options` that differ from the defaults, in a form that outlives a change of working folder."""

    def listed(paths: Paths) -> list[str | Path]:
        return [path for path in ([paths] if isinstance(paths, str | Path) else paths or []) if path]

    options = Options(**given)
    inputs = {
        "knowledge": tuple(Path(path).absolute() for path in listed(options.knowledge)),
        "donors": tuple(str(Path(name).absolute() if Path(name).exists() else name) for name in listed(options.donors)),
        "corpus": Path(options.corpus).absolute() if options.corpus else None,
        "columns": tuple(checked_columns(dict(options.columns or {})).items()),
        "add": options.add,
        "keep_rows": options.keep_rows and bool(options.corpus),
    }
    switched_off = {name: False for name in ("wordnet", "recent") if not getattr(options, name)}
    return {name: value for name, value in inputs.items() if value} | switched_off


def checked_columns(columns: Mapping[str, str]) -> dict[str, str]:
    """A column's name -> the heading that it has in the user's spreadsheets."""
    chosen = {
        re.sub(r"^broader.*", "broader term", name.strip().lower()): str(value) for name, value in columns.items()
    }
    wrong = [name for name in chosen if name not in _COLUMNS]
    if wrong:
        raise InputError(f"Cannot name the column {wrong[0]!r}. Write NAME=HEADING, with NAME one of {_COLUMNS}.")
    return chosen


def read_fit(folder: Path, *, memory_map: bool) -> StoredFit:
    file = folder / FIT_FILE
    if not file.is_file():
        raise FORMAT.damaged(file)
    return FORMAT.map(file) if memory_map else FORMAT.loads(file.read_bytes(), file)


@dataclass
class FitSource:
    lang: str
    seed: int = 0
    options: Mapping[str, Any] = field(default_factory=dict)  # from `fit_options`
    stored: StoredFit | None = None
    loaded: bool = False  # the fit came with a saved pipeline, so it is never replaced unasked
    configured: Callable[[], Mapping[str, Any]] = dict  # the options to use if none were given

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"options": self.options or self.configured(), "configured": dict}

    @property
    def has_corpus(self) -> bool:
        return bool(self.options.get("corpus") or (self.stored and self.stored.fit.in_corpus))

    def bind(self, vectors: Vectors, strings: StringStore) -> StoredFit:
        """The fit for `vectors`, made if need be."""
        check_filled(vectors, self.lang)
        table = identify(vectors)
        if self.stored is not None and self.stored.suits(table):
            return replace(self.stored, table=table, other_tables=[])
        if self.stored is not None and self.loaded:
            raise TableError(
                f"The saved oov_vectors fit belongs to another vector table ({self.stored.table}) than this "
                f"pipeline's ({table}). Use it with its own table, or fit anew: call the component's initialize(), or "
                f"load with exclude=['oov_vectors'] and call nlp.add_pipe('oov_vectors'). To add a trained component "
                f"to a pipeline with another table, train on that: `spacy-oov train PIPELINE DATA OUT --keep`."
            )
        if vectors.name == builtin.NAME and self._is_default() and builtin_fit().suits(table):
            self.stored = builtin_fit()
            return self.stored
        return self.refit(vectors, strings, table)

    def refit(self, vectors: Vectors, strings: StringStore, table: str) -> StoredFit:
        from spacy_oov.vectors.fitting.cache import cached  # a saved pipeline needs none of this
        from spacy_oov.vectors.fitting.inputs import FitInputs

        options = dict(self.options or self.configured())
        is_added = options.pop("add", False)
        inputs = FitInputs(self.lang, self.seed, **options)
        if is_added and self.stored is not None:
            if self.stored.made_from is None:
                own = sorted(_own_sources(self.stored))
                if own:
                    raise InputError(
                        f"This pipeline was fitted by an earlier release, which kept no copy of {', '.join(own)}. "
                        f"Fit it once more, naming those and the new inputs; after that you can add to it."
                    )
            inputs = inputs.added_to(self.stored.made_from) if self.stored.made_from else inputs

        def make() -> StoredFit:
            fit, made_from = inputs.learn_with_sources(read_table(vectors, strings))
            return StoredFit(digest_of(fit), table, fit, made_from=made_from)

        # The keys' order may be the words' order of frequency.
        order = xxhash.xxh3_64_hexdigest(np.fromiter(vectors.key2row, np.uint64, vectors.n_keys).data)
        key = inputs.fingerprint(table + order)
        made = cached(key, make) if key else make()
        if self.stored is not None:
            lost = sorted(_own_sources(self.stored) - set(made.fit.source_names))
            if lost:
                warnings.warn(
                    f"The new oov_vectors fit lacks what the old one had learned from: {', '.join(lost)}. A fit uses "
                    f"only the inputs that it is given. To keep those, fit again with --add (in Python: add=True).",
                    stacklevel=2,
                )
        self.stored = made
        self.loaded = False
        return made

    def extend_builtin(self, vectors: Vectors) -> None:
        """The builtin table with a few rows of the user's after it needs no other fit."""
        if self.stored is None and self._is_default():
            self.stored = replace(builtin_fit(), table=identify(vectors))

    def _is_default(self) -> bool:
        return self.lang == "en" and not self.seed and not (self.options or self.configured())

    def follow(self, old: Vectors, new: Vectors) -> None:
        """Carry the fit over if `new` is `old` with rows merged, as after `deduplicate_vectors` or `prune_vectors`."""
        if (
            self.stored is None
            or not new.size
            or new.shape[1] != old.shape[1]
            or old.key2row.keys() - new.key2row.keys()
        ):
            return
        before = host_data(old)
        after = host_data(new)
        index = self.stored.fit.table_index
        old_rows = np.fromiter(old.key2row.values(), np.int64, old.n_keys)
        new_rows = np.fromiter(map(new.key2row.__getitem__, old.key2row), np.int64, old.n_keys)
        same = np.concatenate(
            [
                (before[old_rows[part]] == after[new_rows[part]]).all(axis=1)
                for part in np.array_split(np.arange(old.n_keys), 32)
            ]
        )
        if len(np.unique(new_rows[same])) < len(np.unique(new_rows)):
            return  # it has vectors that the old table did not have
        moves = np.zeros(len(before), dtype=np.int64)
        moves[first_twins(before)[old_rows]] = new_rows
        moved = index.moved(moves[first_twins(before)[index.rows]], after)
        key = (
            self.stored.key
            if same.all()
            else xxhash.xxh3_128_hexdigest(self.stored.key.encode() + moved.rows.tobytes())
        )
        self.stored = StoredFit(
            key, identify(new), replace(self.stored.fit, table_index=moved), [], self.stored.made_from
        )


def _own_sources(stored: StoredFit) -> set[str]:
    senses = stored.fit.senses
    shipped = {source.name for source in senses.sources if source.role == Role.WORDNET} if senses else set()
    return set(stored.fit.source_names) - shipped - {RECENT_PACK.stem}
