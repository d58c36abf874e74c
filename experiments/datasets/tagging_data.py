"""nltk's sample of the Wall Street Journal."""

from experiments.assets import nltk_corpus
from spacy_oov.training.tagged import Sentence


def wsj_sample() -> list[list[Sentence]]:
    """Train, dev and test: files 1 to 139, 140 to 169 and 170 to 199, without traces."""
    corpus = nltk_corpus("treebank")
    files = corpus.fileids()
    return [
        [[(word, tag) for word, tag in sentence if tag != "-NONE-"] for sentence in corpus.tagged_sents(part)]
        for part in (files[:139], files[139:169], files[169:])
    ]
