"""The `oov_ner` pipeline component."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from scipy.special import expit
from spacy.language import Language
from spacy.pipeline import EntityRecognizer
from spacy.tokens import Doc, Span
from thinc.api import Model

from spacy_oov.errors import FormatError
from spacy_oov.pipeline.assist.layers import meant_words
from spacy_oov.pipeline.assist.rules import rulers
from spacy_oov.text.sentences import pieces_of
from spacy_oov.training.recogniser.calibration import USUAL_WEIGHTS
from spacy_oov.training.recogniser.cues import entity_cues
from spacy_oov.util.arrays import Array
from spacy_oov.util.batches import batches_by_size

_VERSION = 1  # of the cues and of the calibration in its `cfg`
_PIECE = 5_000  # characters that are read at once
_BATCH = 8_000  # tokens
_STEP = "oov_token_vectors"
_LATEST = threading.local()

Span.set_extension("oov_score", default=None, force=True)


@Language.factory(
    "oov_ner",
    assigns=["doc.ents", "token.ent_iob", "token.ent_type", "span._.oov_score"],
    default_config={"scorer": {"@scorers": "spacy.ner_scorer.v1"}},
    default_score_weights={"ents_f": 1.0, "ents_p": 0.0, "ents_r": 0.0, "ents_per_type": None},
)
def make_ner(nlp: Language, name: str, model: Model[Any, Any], scorer: Callable[..., Any] | None) -> "OOVRecognizer":
    model.get_ref("tok2vec").layers.append(Model(_STEP, _remember))
    recogniser = OOVRecognizer(nlp.vocab, model, name, scorer=scorer)
    recogniser.pipeline = nlp
    recogniser.calibrate(USUAL_WEIGHTS)
    return recogniser


def _remember(model: Model[Any, Any], vectors: Any, is_train: bool) -> tuple[Any, Callable[[Any], Any]]:
    _LATEST.vectors = vectors
    return vectors, lambda gradient: gradient


class OOVRecognizer(EntityRecognizer):
    """It reads each document as if it had no entities, so that it finds the same ones in any pipeline.

    They replace the entities that they overlap, but for those of a ruler that the user has put before it.
    """

    pipeline: Language

    def calibrate(self, weights: Sequence[float]) -> None:
        self.cfg["calibration"] = {"version": _VERSION, "weights": list(weights)}

    def __call__(self, doc: Doc) -> Doc:
        self._annotate([doc])
        return doc

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 256) -> Iterator[Doc]:
        for docs in batches_by_size(stream, batch_size, _BATCH):
            try:
                self._annotate(docs)
            except Exception as error:
                self.get_error_handler()(self.name, self, docs, error)
            else:
                yield from docs

    def entities(self, docs: Sequence[Doc]) -> list[list[tuple[Span, Array]]]:
        """Per document: each entity with its cues. The documents stay as they are."""
        found: list[list[tuple[Span, Array]]] = [[] for _ in docs]
        pieces = ((i, *piece) for i, doc in enumerate(docs) for piece in _pieces(doc))
        for batch in batches_by_size(pieces, _BATCH, _BATCH, lambda piece: len(piece[2])):
            copies = [copy for _, _, copy in batch]
            self.set_annotations(copies, self.predict(copies))
            cues = iter(entity_cues(copies, vars(_LATEST).pop("vectors"), self.model, self._moves()))
            for i, first, copy in batch:
                spans = (Span(docs[i], first + span.start, first + span.end, span.label_) for span in copy.ents)
                found[i] += [(span, next(cues)) for span in spans]
        return found

    def _moves(self) -> list[str]:
        return [self.moves.get_class_name(i) for i in range(self.moves.n_moves)]

    def _annotate(self, docs: Sequence[Doc]) -> None:
        calibration = self.cfg["calibration"]
        if calibration["version"] > _VERSION:
            raise FormatError(f"{self.name} has scores of format {calibration['version']}. Upgrade spacy-oov.")
        ruled = {label for ruler in rulers(self.pipeline) for label in ruler.labels}
        for doc, found in zip(docs, self.entities(docs), strict=True):
            old = doc.ents
            fixed = {i for span in old if span.label_ in ruled for i in range(span.start, span.end)}
            new = [(span, cues) for span, cues in found if fixed.isdisjoint(range(span.start, span.end))]
            taken = {i for span, _ in new for i in range(span.start, span.end)}
            kept = [span for span in old if taken.isdisjoint(range(span.start, span.end))]
            doc.set_ents([*kept, *(span for span, _ in new)])
            for span, cues in new:
                span._.oov_score = float(expit(cues @ calibration["weights"]))


def _pieces(doc: Doc) -> Iterator[tuple[int, Doc]]:
    """Copies of its parts with nothing but their words, each after its first token's place.

    Under `assist` they have the words that were meant.
    """
    if not len(doc):
        return
    meant = meant_words(doc)
    columns: Any = doc.to_array(["ORTH", "SPACY", "IDX", "NORM"])
    words = [meant.get(i) or doc.vocab.strings[key] for i, key in enumerate(columns[:, 0].tolist())]
    spaces = columns[:, 1].astype(bool).tolist()
    is_long = columns[-1, 2] > _PIECE
    starts = [start for start, _ in pieces_of(doc.text, _PIECE)] if is_long else [0]
    firsts = np.unique([*columns[:, 2].searchsorted(starts), len(doc)]).tolist()
    for first, end in pairwise(firsts):
        copy = Doc(doc.vocab, words[first:end], spaces[first:end])
        yield first, copy.from_array(["NORM"], columns[first:end, 3])
