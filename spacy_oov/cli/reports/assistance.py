"""What `assist` changes in a pipeline's reading of the user's own texts."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import minibatch

from spacy_oov.errors import InputError
from spacy_oov.files.disk import suffix_of
from spacy_oov.files.texts import corpus_files, read_texts, stored_docs
from spacy_oov.pipeline.assist.component import assist
from spacy_oov.pipeline.tokenizing import make_doc

MOST_TEXTS = 10_000  # the first ones are read
_SCORES = ("tag_acc", "pos_acc", "morph_acc", "lemma_acc", "dep_uas", "dep_las", "ents_f", "cats_score")


@dataclass(frozen=True)
class Difference:
    kind: str  # "tag" or "entity"
    text: str
    before: str
    after: str
    count: int


@dataclass(frozen=True)
class Comparison:
    texts: int
    tokens: int
    changed_tags: int
    changed_entities: int
    commonest: list[Difference]
    scores: dict[str, dict[str, float]]  # spaCy's name -> before and after, if the texts are annotated


def compare(nlp: Language, path: Path, columns: dict[str, str], top: int) -> Comparison:
    ours = [name for name in assist(nlp).pipe_names if nlp.get_pipe_meta(name).factory in ("oov_assist", "oov_lemmas")]
    if not any(hasattr(pipe, "model") for _, pipe in nlp.pipeline):
        raise InputError("This pipeline has no trained component to assist. Name one that has, such as en_core_web_sm.")
    found: Counter[tuple[str, str, str, str]] = Counter()
    texts = 0
    tokens = 0
    for batch in minibatch(islice(read_texts(path, columns), MOST_TEXTS), 200):
        plain = nlp.pipe([make_doc(nlp, text) for text in batch], disable=ours)
        for before, after in zip(plain, nlp.pipe([make_doc(nlp, text) for text in batch]), strict=True):
            found.update(_differences(before, after))
            texts = texts + 1
            tokens = tokens + len(before)
    tags, entities = (sum(count for key, count in found.items() if key[0] == kind) for kind in ("tag", "entity"))
    commonest = [Difference(*key, count) for key, count in found.most_common(top)]
    return Comparison(texts, tokens, tags, entities, commonest, _scores(nlp, path, ours))


def _differences(before: Doc, after: Doc) -> Iterator[tuple[str, str, str, str]]:
    old, new = ({(t.idx, t.text): t.tag_ or t.pos_ for t in doc} for doc in (before, after))
    yield from (("tag", key[1], old[key], new[key]) for key in old if new.get(key, old[key]) != old[key])
    old, new = ({(e.start_char, e.text): e.label_ for e in doc.ents} for doc in (before, after))
    pairs = ((key[1], old.get(key, "none"), new.get(key, "none")) for key in old | new)
    yield from (("entity", *pair) for pair in pairs if pair[1] != pair[2])


def _scores(nlp: Language, path: Path, ours: list[str]) -> dict[str, dict[str, float]]:
    files = [file for file in corpus_files(path) if suffix_of(file) == ".spacy"]
    gold = list(islice((doc for file in files for doc in stored_docs(file).get_docs(nlp.vocab)), MOST_TEXTS))
    if not gold:
        return {}
    with nlp.select_pipes(disable=ours):
        before = nlp.evaluate([Example(nlp.make_doc(doc.text), doc) for doc in gold])
    after = nlp.evaluate([Example(nlp.make_doc(doc.text), doc) for doc in gold])
    return {name: {"before": before[name], "after": after[name]} for name in _SCORES if before.get(name) is not None}
