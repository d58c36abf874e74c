"""Let a pipeline's trained components read the word that was meant in place of a typo, with no retraining."""

import threading
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from spacy.language import Language
from spacy.pipeline import AttributeRuler
from spacy.tokens import Doc
from thinc.api import Model

from spacy_oov.embedder import Embedder
from spacy_oov.errors import OOVError
from spacy_oov.pipeline.assisted_layers import ASSISTED, Assistance, meant_words, swap_input_layers
from spacy_oov.pipeline.batches import BatchPipe
from spacy_oov.pipeline.vectors import ExpandedVectors
from spacy_oov.text.choosing import choose
from spacy_oov.util.text import cased_like

_SWAPPING = threading.Lock()


def assist(nlp: Language) -> Language:
    """Add whichever of `oov_vectors`, `oov_assist` and `oov_lemmas` the pipeline lacks, and return it."""
    names = {nlp.get_pipe_meta(name).factory: name for name in nlp.component_names}
    if "oov_assist" not in names:
        nlp.add_pipe("oov_assist", first=True)
    if "oov_vectors" not in names:
        nlp.add_pipe("oov_vectors", first=True, config={"revise": ["typos"]})
    lemmatizers = [name for name in nlp.component_names if _assigns_lemmas(nlp, name)]
    if "oov_lemmas" not in names and lemmatizers:
        nlp.add_pipe("oov_lemmas", after=lemmatizers[-1])
    return nlp


@Language.factory("oov_assist", assigns=["token.norm"])
class OOVAssist(BatchPipe):
    """Corrects each document's typos, for the components that come after it. The text stays as it is."""

    def __init__(self, nlp: Language, name: str = "oov_assist") -> None:
        self.name, self._nlp = name, nlp
        self._swapped: list[object] = []
        self._correcting: tuple[object, Embedder] | None = None

    def process(self, docs: Sequence[Doc]) -> None:
        self._swap_layers()
        embedder, strings = self._embedder(docs[0]), docs[0].vocab.strings
        columns: Any = [doc.to_array([embedder.vectors.attr, "ORTH"]).reshape(-1, 2).T.tolist() for doc in docs]
        keys = list({key for doc_keys, _ in columns for key in doc_keys})
        answers = {key: a for key, a in zip(keys, embedder.answers(keys), strict=True) if a.options or a.correction}
        for doc, (doc_keys, orths) in zip(docs, columns, strict=True):
            words, doubted = (
                [strings[key] for key in orths],
                {i: answers[k] for i, k in enumerate(doc_keys) if k in answers},
            )
            corrections = {i: answer.correction for i, answer in doubted.items()}
            corrections |= {i: choice.correction for i, choice in choose(words, doubted, embedder.inducer).items()}
            meant = {i: cased_like(word, words[i]) for i, word in corrections.items() if word}
            for i, word in meant.items():
                if doc[i].norm == doc[i].lex.norm:  # else the user or the tokenizer has set it
                    doc[i].norm_ = doc.vocab[word].norm_
            has_lemmas = frozenset(doc[i].idx for i in meant if doc[i].lemma)
            ASSISTED[doc] = Assistance(embedder, {(doc[i].idx, words[i]): w for i, w in meant.items()}, has_lemmas)

    def _swap_layers(self) -> None:
        """Not before the first document, since a pipeline that is being loaded has no weights yet."""
        models = [model for _, pipe in self._nlp.components if isinstance(model := getattr(pipe, "model", None), Model)]
        if models != self._swapped:
            with _SWAPPING:
                for model in models:
                    swap_input_layers(model)
                self._swapped = list(models)

    def _embedder(self, doc: Doc) -> Embedder:
        """The pipeline's, or else one like it that also corrects words with a row. The pipeline's vectors stay."""
        if not isinstance(table := doc.vocab.vectors, ExpandedVectors):
            raise OOVError("oov_assist needs oov_vectors. Call spacy_oov.assist(nlp), which adds both.")
        table.fill()
        own, inducer = table.embedder, table.embedder.inducer
        if "typos" in own.settings.revisions or inducer.fit.speller is None:
            return own
        if self._correcting is None or self._correcting[0] is not inducer:
            settings = replace(own.settings, revise=["typos"], restore_pruned=False)
            source = replace(own.source, stored=own.current_fit())
            self._correcting = inducer, Embedder(own.vectors, own.strings, source, settings)
        return self._correcting[1]

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"_correcting": None}


@Language.factory("oov_lemmas")
class OOVLemmas(BatchPipe):
    """Gives each corrected token the lemma of the word that was meant, by asking the lemmatizer about that word."""

    def __init__(self, nlp: Language, name: str = "oov_lemmas") -> None:
        self.name, self._nlp = name, nlp

    def process(self, docs: Sequence[Doc]) -> None:
        found = [(doc, meant) for doc in docs if (meant := meant_words(doc))]
        copies = [_words_alone(doc, meant) for doc, meant in found]
        if not copies or not any(_assigns_lemmas(self._nlp, name) for name in self._nlp.pipe_names):
            return
        for name, pipe in self._nlp.pipeline:
            if isinstance(pipe, AttributeRuler) or _assigns_lemmas(self._nlp, name):
                copies = list(map(pipe, copies))
        for (doc, meant), copy in zip(found, copies, strict=True):
            for i, word in zip(meant, copy, strict=True):
                if word.lemma and doc[i].idx not in ASSISTED[doc].has_lemmas:
                    doc[i].lemma = word.lemma


def _assigns_lemmas(nlp: Language, name: str) -> bool:
    return "token.lemma" in nlp.get_pipe_meta(name).assigns


def _words_alone(doc: Doc, meant: dict[int, str]) -> Doc:
    """The meant words with their tokens' tags, and the tensor that a trained lemmatizer listens to."""
    copy, places = Doc(doc.vocab, words=list(meant.values())), list(meant)
    for word, token in zip(copy, (doc[i] for i in places), strict=True):
        word.tag, word.pos, word.dep = token.tag, token.pos, token.dep
        word.set_morph(token.morph)  # type: ignore[attr-defined]  # Token's stub lacks it
    if len(doc.tensor) == len(doc):
        copy.tensor = doc.tensor[places]
    return copy
