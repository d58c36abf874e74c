import pytest
import spacy

from spacy_oov import InputError
from spacy_oov.training.tagged import entity_docs, read_entities, read_tagged


@pytest.mark.parametrize(
    "content",
    [
        "do\tVB\nn't\tRB\n\n#\tSYM\n",
        "\ufeffword tag\r\ndo VB\r\nn't  RB|JJ\r\n\r\n\r\n# SYM",
        "# text = x\n1-2\tdon't"
        + "\t_" * 8
        + "\n1\tdo\t_\tAUX\tVB"
        + "\t_" * 5
        + "\n2\tn't\t_\tPART\tRB"
        + "\t_" * 5
        + "\n\n1\t#\t_\tSYM"
        + "\t_" * 6,
    ],
)
def test_tagged_sentences(write, content):
    assert read_tagged(write("a.txt", content)) == [[("do", "VB"), ("n't", "RB")], [("#", "SYM")]]


def test_a_word_without_its_tag(write):
    with pytest.raises(InputError, match="line 2: 1 columns"):
        read_tagged(write("a.txt", "do\tVB\nit\n"))


@pytest.mark.parametrize(
    "content",
    [
        "New\tB-LOC\nYork\tI-LOC\n\t\nit\tO\n",
        "\ufeffword tag\r\n-DOCSTART- -X- O O\r\n\r\nNew NNP I-LOC\r\nYork NNP I-LOC\r\n\r\nit PRP O",
        "New\tB-LOC\nYork\tL-LOC\n\nit\to\n",
    ],
)
def test_entities_in_any_scheme(write, content):
    docs = entity_docs(read_entities(write("a.conll", content)), spacy.blank("en").vocab)
    assert [[(entity.text, entity.label_) for entity in doc.ents] for doc in docs] == [[("New York", "LOC")], []]
