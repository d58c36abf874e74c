"""Let a pipeline's trained components read the word that was meant in place of a typo, with no retraining."""

import re
import threading
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple, Self

from spacy.language import Language
from spacy.pipeline import EntityLinker
from spacy.tokens import Doc
from spacy.vectors import Vectors
from thinc.api import Model

from spacy_oov.embedder import Embedder
from spacy_oov.errors import InputError, TableError
from spacy_oov.files.disk import write_whole
from spacy_oov.pipeline.analysis.documents import Assistance, analysis_of, attach
from spacy_oov.pipeline.analysis.tokens import decide, tokens_of
from spacy_oov.pipeline.assist import rules
from spacy_oov.pipeline.assist.layers import swap_input_layers
from spacy_oov.pipeline.batches import BatchPipe
from spacy_oov.pipeline.packaging import require_this_release, write_notices
from spacy_oov.pipeline.replaced_methods import after_adding, before_linking
from spacy_oov.pipeline.table.vectors import ExpandedVectors
from spacy_oov.sources.table.index import MIN_WORDS
from spacy_oov.spelling.correction.lookups import Lookups
from spacy_oov.spelling.correction.standalone import FORMAT, VOCABULARY_FILE, Standalone
from spacy_oov.spelling.protected import Protected, protect_items
from spacy_oov.spelling.vocabulary import Vocabulary

_PREPARING = threading.RLock()


def assist(
    nlp: Language, *, protect: Iterable[str | re.Pattern[str]] | None = None, min_confidence: float | None = None
) -> Language:
    """Add whichever of our components the pipeline lacks, and return it. If that fails, nothing has changed.

    `protect` lists words and patterns to leave, and `min_confidence` is the least chance of an edit.
    """
    names = {nlp.get_pipe_meta(name).factory: name for name in nlp.component_names}
    given = {"protect": protect_items(protect), "min_confidence": min_confidence}
    config = {name: value for name, value in given.items() if value is not None}
    OOVAssist(nlp, "oov_assist", **config)  # type: ignore[arg-type]  # it checks its settings
    needs_vectors = "oov_vectors" not in names and _can_expand(nlp)
    vocabulary = None if needs_vectors or names.keys() & {"oov_vectors", "oov_assist"} else _listed(nlp.vocab.lang)
    lemmatizers = [name for name in nlp.component_names if rules.assigns_lemmas(nlp, name)]
    wanted = {"oov_assist": True, "oov_vectors": needs_vectors, "oov_lemmas": bool(lemmatizers)}
    taken = [name for name in wanted if wanted[name] and name not in names and name in nlp.component_names]
    if taken:
        raise InputError(f"The pipeline has another component that is called {taken[0]}. Rename it.")

    if "oov_assist" not in names:
        nlp.add_pipe("oov_assist", first=True, config=config).vocabulary = vocabulary  # type: ignore[attr-defined]
    elif config:
        old: Any = nlp.get_pipe(names["oov_assist"])
        new: Any = nlp.replace_pipe(old.name, "oov_assist", config=old.settings | config)
        new.vocabulary = old.vocabulary
    require_this_release(nlp)
    if needs_vectors:
        nlp.add_pipe("oov_vectors", first=True, config={"revise": ["typos"], "protect": given["protect"]})
    if "oov_lemmas" not in names and lemmatizers:
        nlp.add_pipe("oov_lemmas", after=lemmatizers[-1])
    rules.follow_mergers(nlp)
    after_adding(nlp, rules.follow_mergers)
    return nlp


def _can_expand(nlp: Language) -> bool:
    table = nlp.vocab.vectors
    if not isinstance(table, Vectors) or table.mode != "default":
        return False
    return len(set(table.key2row.values())) >= MIN_WORDS if table.size else nlp.vocab.lang == "en"


def _listed(lang: str) -> Vocabulary:
    from spacy_oov.spelling.building.vocabulary import listed_vocabulary  # a saved pipeline needs none of this

    vocabulary = listed_vocabulary(lang)
    if vocabulary is None:
        raise TableError(
            f"This pipeline has no table of words, and we know no dictionary with frequencies for {lang}. "
            f"Use a pipeline whose name ends in _md or _lg, or make a table with `spacy init vectors`."
        )
    return vocabulary


class _Prepared(NamedTuple):
    suits: list[object]  # the models, the rulers' sizes and the inducer that it was made for
    embedder: Embedder | None
    lookups: Lookups


@Language.factory("oov_assist", assigns=["token.norm"], default_config={"protect": None, "min_confidence": 0.0})
class OOVAssist(BatchPipe):
    """Corrects each document's typos, for the components that come after it. The text stays as it is."""

    def __init__(
        self, nlp: Language, name: str = "oov_assist", protect: list[str] | None = None, min_confidence: float = 0.0
    ) -> None:
        if not 0 <= min_confidence <= 1:
            raise InputError(f"min_confidence is {min_confidence}. Give a number from 0 to 1.")
        self.name = name
        self._nlp = nlp
        self.settings: dict[str, Any] = {"protect": protect_items(protect), "min_confidence": min_confidence}
        self.vocabulary: Vocabulary | None = None  # where the pipeline has no oov_vectors
        self._prepared: _Prepared | None = None

    def process(self, docs: Sequence[Doc]) -> None:
        _, embedder, lookups = self._prepare(docs[0])
        texts = list(map(tokens_of, docs))
        orthography = lookups.vocabulary.language.orthography
        for doc, text, (edits, kept) in zip(docs, texts, decide(texts, embedder or lookups), strict=True):
            sure = [edit for edit in edits if edit.chance >= self.settings["min_confidence"]]
            columns: Any = doc.to_array(["ORTH", "IDX"])
            orths, starts = columns.reshape(-1, 2).T.tolist()
            held = attach(doc, replace(analysis_of(doc), edits=sure, kept=kept), orths, text.words, starts)
            read_as = ((i, word) for edit in sure for i, word in enumerate(edit.words, edit.first))
            meant = {i: orthography.cased_like(word, text.words[i]) for i, word in read_as if word}
            for i, word in meant.items():
                rules.set_norm(doc, i, word)
            has_lemmas = frozenset(starts[i] for i in meant if doc[i].lemma)
            by_place = {(starts[i], text.words[i]): word for i, word in meant.items()}
            held.assistance = Assistance(embedder, by_place, has_lemmas)

    def _prepare(self, doc: Doc) -> _Prepared:
        """Not before the first document, since a pipeline that is being loaded has no weights yet."""
        table = doc.vocab.vectors
        pipes = [pipe for _, pipe in self._nlp.components]
        is_expanded = isinstance(table, ExpandedVectors)
        if is_expanded:
            table.fill()
        models = [model for pipe in pipes if isinstance(model := getattr(pipe, "model", None), Model)]
        rulers = rules.rulers(self._nlp)
        suits = [*models, *map(len, rulers), table.embedder.inducer if is_expanded else None]
        with _PREPARING:
            if self._prepared is None or self._prepared.suits != suits:
                for model in models:
                    swap_input_layers(model)
                for linker in (pipe for pipe in pipes if isinstance(pipe, EntityLinker)):
                    before_linking(linker, rules.as_linked)
                protect = [
                    *(self.settings["protect"] or ()),
                    *(w for ruler in rulers for w in rules.ruled_words(ruler)),
                ]
                self._prepared = _Prepared(suits, *self._correcting(table.embedder if is_expanded else None, protect))
                self._read_patterns_again([ruler for ruler in rulers if rules.matches_norms(ruler)])
            return self._prepared

    def _correcting(self, own: Embedder | None, protect: list[str]) -> tuple[Embedder | None, Lookups]:
        """The pipeline's embedder, or else one like it that also corrects words with a row. Its vectors stay."""
        if own is None:
            self.vocabulary = self.vocabulary or _listed(self._nlp.vocab.lang)
            return None, Lookups(self.vocabulary, Protected(protect))
        protect = [*(own.settings.protect or ()), *protect]
        settings = own.settings
        if set(protect) != set(settings.protect or ()):
            settings = replace(settings, protect=protect)
        if "typos" not in settings.revisions:
            settings = replace(settings, revise=["typos"], restore_pruned=False)
        if settings != own.settings:
            with suppress(InputError):  # the fit cannot revise, so it corrects only missing words
                own.fit.check(settings)
                own = Embedder(own.vectors, own.strings, replace(own.source, stored=own.current_fit()), settings)
        return own, own.lookups

    def _read_patterns_again(self, rulers: list[Any]) -> None:
        """A ruler has its phrases read by the components before it, which corrected them before they were protected."""
        for ruler in rulers:
            if any(isinstance(item["pattern"], str) for item in ruler.patterns):
                patterns = list(ruler.patterns)
                ruler.clear()
                with self._nlp.select_pipes(disable=[self.name] if self.name in self._nlp.pipe_names else []):
                    ruler.add_patterns(patterns)

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return FORMAT.dumps(Standalone(self.vocabulary)) if self.vocabulary else b""

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        origin = f"The data of component '{self.name}'"
        self.vocabulary = FORMAT.loads(bytes_data, origin).vocabulary if bytes_data else None
        self._prepared = None
        after_adding(self._nlp, rules.follow_mergers)
        require_this_release(self._nlp)
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        if self.vocabulary:
            write_whole(Path(path, VOCABULARY_FILE), self.to_bytes())
            write_notices(Path(path))

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        file = Path(path, VOCABULARY_FILE)
        return self.from_bytes(file.read_bytes() if file.is_file() else b"")

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"_prepared": None}
