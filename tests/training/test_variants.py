import random

import spacy
from spacy.tokens import Doc
from spacy.training import Example

from spacy_oov.training.recogniser.variants import Variants

VOCAB = spacy.blank("en").vocab


def example(text, tags):
    return Example(Doc(VOCAB, text.split()), Doc(VOCAB, text.split(), ents=tags))


EXAMPLES = [
    example("I wear Red Wing in Oslo , maybe", ["O", "O", "B-BRAND", "I-BRAND", "O", "B-PLACE", "O", None]),
    example("Buy APC", ["O", "B-BRAND"]),
]


def shown():
    variants = Variants(EXAMPLES, random.Random(0))
    return [variants.of(EXAMPLES[0]) for _ in range(300)]


def test_an_entity_gives_way_only_to_one_of_its_label_and_an_acronym_keeps_its_capitals():
    entities = {(entity.text, entity.label_) for item in shown() for entity in item.reference.ents}
    brands = {(name, "BRAND") for name in ("Red Wing", "red wing", "APC")}
    assert entities == brands | {("Oslo", "PLACE"), ("oslo", "PLACE")}


def test_the_other_words_keep_their_labels_and_an_unknown_one_stays_unknown():
    for item in shown():
        others = [(token.text, token.ent_iob_) for token in item.reference if not token.ent_type]
        assert others == [("I", "O"), ("wear", "O"), ("in", "O"), (",", "O"), ("maybe", "")]
        assert item.predicted.text == item.reference.text
        assert not item.predicted.ents
