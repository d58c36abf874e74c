"""What `spacy-oov train --terms` reads and says."""

import logging
from collections.abc import Iterator, Sequence
from pathlib import Path

from spacy.language import Language

from spacy_oov.embedder import Embedder
from spacy_oov.errors import NotLabelledError
from spacy_oov.files.texts import read_documents, readable_files
from spacy_oov.lists.term_lists import Listed
from spacy_oov.training.data import Dataset
from spacy_oov.training.listed import labelled_by_list, new_entities
from spacy_oov.training.pieces import pieces
from spacy_oov.training.reading.records import Choices, Labelled, Skipped

_LOG = logging.getLogger("spacy_oov")
_SHOWN = 15
_SAMPLED = 2_000  # texts, in which new entities are counted


def from_terms(
    nlp: Language,
    embedder: Embedder,
    paths: Sequence[Path],
    listed: Sequence[Listed],
    name: str,
    choices: Choices,
    seed: int,
) -> Dataset:
    examples = [piece for path in paths for example in _examples(path, nlp, choices) for piece in pieces(example)]
    chosen, matches = labelled_by_list(nlp, embedder, listed, examples, name, seed)
    total = sum(map(len, matches.spans))
    _LOG.info(
        f"{name} matches {total:,} times, in {sum(map(bool, matches.spans)):,} of {len(examples):,} texts. "
        f"{len(matches.counts):,} of its {len(listed):,} terms occur."
    )
    unmatched = [item.term or str(item.tokens) for i, item in enumerate(listed) if i not in matches.counts]
    if unmatched:
        more = f" and {len(unmatched) - _SHOWN:,} more" if len(unmatched) > _SHOWN else ""
        _LOG.info("Never matched: %s%s.", ", ".join(unmatched[:_SHOWN]), more)
    own = sum(example.marks is not None for example in examples)
    if own:
        _LOG.info(f"{own:,} texts have labels of their own, which win over the list.")
    return Dataset.of(paths[0], chosen, nlp, Skipped())


def _examples(path: Path, nlp: Language, choices: Choices) -> Iterator[Labelled]:
    """Every text, with its entities if it has been annotated."""
    annotated = _annotated(path, nlp, choices)
    yield from annotated
    if any(example.words is not None or example.doc is not None for example in annotated):
        return
    known = {example.text.strip() for example in annotated}
    for row, (file, text) in enumerate(read_documents(path, {"text": choices.text} if choices.text else {}), 1):
        if text.strip() and text.strip() not in known:
            yield Labelled(text.strip(), file or row)


def _annotated(path: Path, nlp: Language, choices: Choices) -> list[Labelled]:
    if all(file.suffix.lower() in (".txt", ".md") for file in readable_files(path)):
        return []
    try:
        data = Dataset.read(path, nlp, choices)
    except NotLabelledError:
        return []
    return [example for example in data.examples if example.marks is not None] if "ner" in data.components else []


def describe_new_entities(nlp: Language, data: Dataset, listed: Sequence[Listed]) -> None:
    found = new_entities(nlp, [example.text for example in data.examples[:_SAMPLED]], listed)
    shown = ", ".join(f"{words} ({label}, {count:,})" for (words, label), count in found.most_common(_SHOWN))
    _LOG.info("The commonest entities that it finds and the list lacks: %s.", shown or "none")
