"""Make `assist` agree with what has no input layer to swap: lemmatizers, rulers, mergers, the linker."""

from collections.abc import Iterator, Sequence
from typing import Any

from spacy.attrs import NORM
from spacy.language import Language
from spacy.pipeline import AttributeRuler, EntityLinker
from spacy.tokens import Doc

from spacy_oov.pipeline.analysis.documents import assistance_of
from spacy_oov.pipeline.assist.layers import meant_doc, meant_words
from spacy_oov.pipeline.batches import BatchPipe


@Language.factory("oov_lemmas")
class OOVLemmas(BatchPipe):
    """Gives each corrected token the lemma of the word that was meant, by asking the lemmatizer about that text."""

    def __init__(self, nlp: Language, name: str = "oov_lemmas") -> None:
        self.name = name
        self._nlp = nlp

    def process(self, docs: Sequence[Doc]) -> None:
        if not any(assigns_lemmas(self._nlp, name) for name in self._nlp.pipe_names):
            return
        pipes = [
            p for name, p in self._nlp.pipeline if isinstance(p, AttributeRuler) or assigns_lemmas(self._nlp, name)
        ]
        for doc in docs:
            assistance = assistance_of(doc)
            meant = meant_words(doc)
            if not assistance or not meant:
                continue
            copy = meant_doc(doc, meant)
            for i in meant:
                copy[i].lemma = 0
            for pipe in pipes:
                copy = pipe(copy)
            for i in meant:
                if copy[i].lemma and doc[i].idx not in assistance.has_lemmas:
                    doc[i].lemma = copy[i].lemma


def assigns_lemmas(nlp: Language, name: str) -> bool:
    return "token.lemma" in nlp.get_pipe_meta(name).assigns


@Language.component("oov_norms", assigns=["token.norm"])
def restore_norms(doc: Doc) -> Doc:
    """Merging tokens resets their norms. Put the corrections back in."""
    pieces: dict[int, list[tuple[int, str, str]]] = {}
    assistance = assistance_of(doc)
    for (at, typed), word in assistance.meant.items() if assistance else ():
        span = doc.char_span(at, at + len(typed), alignment_mode="expand")
        if span:
            pieces.setdefault(span.start, []).append((at - span.start_char, typed, word))
    for i, found in pieces.items():
        text = doc[i].text
        for at, typed, word in reversed(found):
            text = text[:at] + word + text[at + len(typed) :]
        set_norm(doc, i, text)
    return doc


def set_norm(doc: Doc, i: int, meant: str) -> None:
    if doc[i].norm == doc[i].lex.norm:  # else the user or the tokenizer has set it
        doc[i].norm_ = doc.vocab[meant].norm_


def follow_mergers(nlp: Language) -> None:
    """Put `oov_norms` after each component that merges tokens."""
    names = nlp.component_names
    for name, following in zip(names, [*names[1:], None], strict=True):
        is_followed = following and nlp.get_pipe_meta(following).factory == "oov_norms"
        if nlp.get_pipe_meta(name).retokenizes and not is_followed and f"oov_norms_{name}" not in names:
            type(nlp).add_pipe(nlp, "oov_norms", f"oov_norms_{name}", after=name)


def rulers(nlp: Language) -> list[Any]:
    return [pipe for name, pipe in nlp.components if nlp.get_pipe_meta(name).factory in _RULERS]


_RULERS = ("entity_ruler", "future_entity_ruler", "span_ruler")


def ruled_words(ruler: Any) -> Iterator[str]:
    """What its patterns want as a token's norm. A text that has one of these means it."""
    for pattern in (item["pattern"] for item in ruler.patterns):
        if isinstance(pattern, str):
            yield from (token.text for token in ruler.nlp.make_doc(pattern)) if matches_norms(ruler) else ()
            continue
        for value in (value for token in pattern for name, value in token.items() if name.upper() == "NORM"):
            yield from [value] if isinstance(value, str) else value.get("IN", ())


def matches_norms(ruler: Any) -> bool:
    return str(ruler.phrase_matcher_attr).upper() in ("NORM", str(NORM))


def as_linked(linker: EntityLinker, doc: Doc) -> Doc:
    """The document as it was meant. A mention that is an alias as it is written stays so."""
    meant = meant_words(doc)
    for entity in doc.ents:
        tokens = range(entity.start, entity.end)
        if not meant.keys().isdisjoint(tokens) and list(linker.get_candidates(linker.kb, entity)):
            meant = {i: word for i, word in meant.items() if i not in tokens}
    return meant_doc(doc, meant)
