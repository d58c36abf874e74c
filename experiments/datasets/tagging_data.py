"""Sentences with a tag for each word: from files, and from nltk's sample of the Wall Street Journal."""

from collections.abc import Sequence
from pathlib import Path

from spacy.tokens import Doc, Span
from spacy.vocab import Vocab

from experiments.assets import nltk_corpus
from spacy_oov.training.reading.conllu import read_conllu
from spacy_oov.training.reading.records import Choices, Skipped
from spacy_oov.training.reading.tags import entities_of
from spacy_oov.training.reading.tokens import read_tokens, token_rows

Sentence = list[tuple[str, str]]  # word, tag


def read_tagged(path: Path) -> list[Sentence]:
    """With parts of speech or IOB tags. A treebank's words stay as it cuts them."""
    if path.suffix == ".conllu":
        examples = read_conllu(path, Choices())
    else:
        examples = read_tokens(path, list(token_rows(path)), Choices(), Skipped())
    return [list(zip(example.words or (), example.tags or (), strict=True)) for example in examples]


def tagged_docs(sentences: Sequence[Sentence], vocab: Vocab) -> list[Doc]:
    return [Doc(vocab, words=[word for word, _ in s], tags=[tag for _, tag in s]) for s in sentences]


def entity_docs(sentences: Sequence[Sentence], vocab: Vocab) -> list[Doc]:
    docs = []
    for sentence in sentences:
        doc = Doc(vocab, words=[word for word, _ in sentence])
        doc.set_ents([Span(doc, *entity) for entity in sorted(entities_of([tag for _, tag in sentence]))])
        docs.append(doc)
    return docs


def wsj_sample() -> list[list[Sentence]]:
    """Train, dev and test: files 1 to 139, 140 to 169 and 170 to 199, without traces."""
    corpus = nltk_corpus("treebank")
    files = corpus.fileids()
    return [
        [[(word, tag) for word, tag in sentence if tag != "-NONE-"] for sentence in corpus.tagged_sents(part)]
        for part in (files[:139], files[139:169], files[169:])
    ]
