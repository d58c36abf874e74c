"""The `--review` file: the labels that a model speaks against, the likeliest wrong one first."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from spacy_oov.files.rewriting import as_cell
from spacy_oov.files.sheets import as_text, write_rows
from spacy_oov.text.sentences import sentence_around
from spacy_oov.training.data import CLASSIFIERS, TOKEN_ATTRIBUTES, tags_of
from spacy_oov.training.predictions import Prediction, gold_marks
from spacy_oov.training.scoring import Scored

Row = dict[str, Any]


def write_review(path: Path, results: Sequence[Scored]) -> None:
    """All of a classifier's examples; a tagger's where it differs from the labels; a recogniser's disagreements."""
    rows: list[tuple[Prediction, Row]] = []
    for component, _, predictions in results:
        if component in (*CLASSIFIERS, *TOKEN_ATTRIBUTES):
            doubted = (item for item in predictions if component in CLASSIFIERS or item.doubt)
            rows += [(item, _whole(item, component)) for item in sorted(doubted, key=lambda item: -item.doubt)]
        else:
            found = [(item, row) for item in predictions for row in _disagreements(item, component)]
            rows += sorted(found, key=lambda pair: (not pair[1]["predicted"], -(pair[1]["score"] or 0)))
    has_entities = any(component not in (*CLASSIFIERS, *TOKEN_ATTRIBUTES) for component, _, _ in results)
    names = ["text", "label", "predicted", "score"]
    if has_entities:
        names = ["text", "words", *names[1:], "start", "end"]
    ids = list(dict.fromkeys(item.example.key[0] for item, _ in rows if item.example.key))
    cells = (
        [item.example.row, *(dict([item.example.key or ("", "")]).get(name) for name in ids), *map(row.get, names)]
        for item, row in rows
    )
    write_rows(path, ["row", *ids, *names], cells)


def _whole(item: Prediction, component: str) -> Row:
    """The example's labels and the predicted ones, as `train` reads them."""
    example = item.example
    own: Any = example.labels
    given: Any = item.given
    if component in TOKEN_ATTRIBUTES:
        words = example.words or [token.text for token in example.doc or ()]
        own = list(zip(words, tags_of(example, component), strict=True))
        given = list(zip(words, given, strict=True))
    score = None if item.score is None else round(item.score, 4)
    return {"text": example.text, "label": as_cell(own), "predicted": as_cell(given), "score": score}


def _disagreements(item: Prediction, component: str) -> Iterator[Row]:
    """Each span that only one of the two has, or that they label differently. Its offsets are into its sentence."""
    text = item.example.text
    own = set(gold_marks(item.example, component))
    wanted = {mark[:2]: mark for mark in own.difference(item.given) if mark.start < mark.end}
    given = {mark[:2]: mark for mark in set(item.given) - own}
    for start, end in sorted(wanted.keys() | given.keys()):
        first, last = sentence_around(text, start, end)
        sentence = text[first:last].strip()
        first = text.index(sentence, first) - (len(str(as_text(sentence))) - len(sentence))
        score = item.scores.get(given[start, end]) if (start, end) in given else None
        yield {
            "text": sentence,
            "words": text[start:end],
            "label": wanted[start, end].label if (start, end) in wanted else "",
            "predicted": given[start, end].label if (start, end) in given else "",
            "score": score and round(score, 4),
            "start": start - first,
            "end": end - first,
        }
