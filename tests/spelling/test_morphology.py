import numpy as np

from spacy_oov.spelling.dictionary import key_set
from spacy_oov.spelling.morphology import Morphology

STEMS = ["huis", "boom", "water", "school", "kamer", "tafel"]
WORDS = [*STEMS, "werk", *(stem + "werk" for stem in STEMS[:4]), *("on" + stem for stem in STEMS[:4])]
WORDS += [stem + "en" for stem in STEMS[:4]]
KEYS = key_set(WORDS)


def test_usual_parts_are_learned_from_the_list():
    cues = Morphology.fit(WORDS, KEYS).word_cues(["kamerwerk", "ontafel", "xytafel", "kamertafel"], KEYS)
    assert np.sign(cues["a word and a closing"]).tolist() == [1, 0, 0, 0]
    assert np.sign(cues["opening and a word"]).tolist() == [0, 1, 0, 0]
    assert cues["two words"].tolist() == [1, 0, 0, 1]


def test_an_inflection_is_told_from_a_slip():
    pairs = [("tafelen", "tafel"), ("ontafel", "tafel"), ("tafelx", "tafel"), ("tfael", "tafel")]
    assert np.sign(Morphology.fit(WORDS, KEYS).alternation(pairs)).tolist() == [1, 1, 0, 0]
