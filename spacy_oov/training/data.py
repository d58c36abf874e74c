"""Annotated documents from any file that `spacy-oov train` takes, and the components that they can train."""

from collections import Counter
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc

from spacy_oov.errors import InputError
from spacy_oov.files.columns import Named
from spacy_oov.files.disk import read_lines, suffix_of
from spacy_oov.files.sheets import WORKBOOKS
from spacy_oov.files.texts import JSON_LINES, corpus_files, stored_docs
from spacy_oov.pipeline.tokenizing import make_doc
from spacy_oov.training.labelled import read_labelled
from spacy_oov.training.tagged import IOB_TAG, entity_docs, read_entities, read_tagged, tagged_docs

CLASSIFIERS = ("textcat", "textcat_multilabel")
_ANNOTATIONS = {"tagger": "TAG", "morphologizer": "POS", "parser": "DEP", "ner": "ENT_IOB"}


def read_annotated(path: Path, nlp: Language, columns: Named | None = None) -> list[Doc]:
    files = corpus_files(path)
    if files and all(suffix_of(file) == ".spacy" for file in files):
        return [doc for file in files for doc in stored_docs(file).get_docs(nlp.vocab)]
    kind = "labels" if columns or path.is_dir() else _kind(path)
    if kind == "entities":
        return entity_docs(read_entities(path), nlp.vocab)
    if kind == "tags":
        return tagged_docs(read_tagged(path), nlp.vocab)
    docs, labelled = [], read_labelled(path, columns)
    for text, labels in labelled:
        docs.append(doc := make_doc(nlp, text))
        doc.cats = dict.fromkeys(labels, 1.0)
    if any(len(labels) != 1 for _, labels in labelled):  # else the other labels' zeros go without saying
        absent = dict.fromkeys((label for _, labels in labelled for label in labels), 0.0)
        for doc in docs:
            doc.cats = absent | doc.cats
    return docs


def _kind(path: Path) -> str:
    """A .tsv or .txt file may hold any of the three: a word a line, with blank lines between sentences, or a table."""
    if (suffix := suffix_of(path)) in (".csv", *WORKBOOKS, *JSON_LINES):
        return "labels"
    lines = [line.strip() for _, line in islice(read_lines(path), 2_000) if not line.startswith(("# ", "-DOCSTART-"))]
    rows = [line.split("\t") if "\t" in line else line.split() for line in lines if line]
    if suffix == ".conllu" or sum(len(row) == 10 and row[0].isdigit() for row in rows) > len(rows) / 2:
        return "tags"
    # Tags that come before their words are refused by that reader, and must not pass for a tagger's words.
    if any(sum(bool(IOB_TAG.fullmatch(row[end].strip('" '))) for row in rows) > len(rows) / 2 for end in (-1, 0)):
        return "entities"
    is_wordwise = sum(len(row) == 2 and " " not in "".join(row) for row in rows) > 0.9 * len(rows)
    return "tags" if is_wordwise and "" in lines[1:-1] else "labels"


def annotated_for(docs: Sequence[Doc]) -> set[str]:
    found = {name for name, attribute in _ANNOTATIONS.items() if any(doc.has_annotation(attribute) for doc in docs)}
    found -= set() if any(doc.ents for doc in docs) else {"ner"}
    found |= {"spancat" for doc in docs if len(doc.spans.get("sc", ()))}
    return found | {"textcat" for doc in docs if doc.cats}


def components_for(docs: Sequence[Doc], path: Path) -> list[str]:
    """spaCy's names for those that the documents can train."""
    found = sorted(annotated_for(docs) - {"textcat"}, reverse=True)
    if labelled := [doc.cats for doc in docs if doc.cats]:
        counts = Counter(label for cats in labelled for label, score in cats.items() if score > 0.5)
        is_exclusive = all(sum(score > 0.5 for score in cats.values()) == 1 for cats in labelled)
        if is_exclusive and len(counts) < 2:
            raise InputError(f"Every text in {path} has the label {min(counts)!r}. Give examples of at least two.")
        if len(counts) > max(0.9 * len(labelled), 200):
            raise InputError(
                f"{path} has {len(counts):,} labels for {len(labelled):,} texts. Name the column of classes with "
                f"--column label=HEADING."
            )
        found.append(CLASSIFIERS[not is_exclusive])
    if not found:
        raise InputError(f"{path} holds no labels, tags, entities or spans to learn from. Give annotated data.")
    return found
