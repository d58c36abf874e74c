"""A small table with the structure of a real one, and a miniature lexicon to go with it."""

import numpy as np

from spacy_oov.sources.knowledge.lexicon import Lexicon, Relation, Role, Synset
from spacy_oov.sources.table.spacy_tables import blank_pipeline
from spacy_oov.sources.table.table import Table
from spacy_oov.util.arrays import unit

TOPICS = {
    "animal": "kitten rabbit badger falcon monkey donkey turtle lizard spider beaver walrus pigeon",
    "food": "butter pepper carrot muffin garlic cheddar walnut yogurt noodle pizza melon biscuit",
    "weather": "thunder blizzard rainbow drizzle monsoon cyclone frost cloud storm breeze shower winter",
    "music": "guitar trumpet violin piano chorus ballad rhythm melody drummer concert banjo cello",
    "vehicle": "tractor wagon rocket bicycle scooter truck ferry glider sledge canoe trolley yacht",
    "medicine": "doctor fever tablet bandage surgeon vaccine clinic symptom kidney plaster nurse cough",
    "building": "castle tower window chimney cellar garage temple cottage bridge stair attic porch",
    "sport": "tennis cricket racket referee stadium trophy goal sprint hockey umpire medal league",
}
TOPIC_WORDS = {topic: words.split() for topic, words in TOPICS.items()}
ENDINGS = ("s", "ed", "ing", "like")
WIDTH = 48


def toy_table(seed=0, all_inflected=False):
    """A word is its topic, plus something of its own, plus its ending."""
    rng = np.random.default_rng(seed)

    def direction():
        return unit(rng.normal(size=WIDTH))

    common, endings = direction(), {ending: direction() for ending in ENDINGS}
    vectors = {}
    for topic, words in TOPIC_WORDS.items():
        centre = direction()
        for i, word in enumerate((topic, *words)):
            vectors[word] = centre + 0.7 * direction()
            vectors |= {
                word + ending: vectors[word] + 0.4 * shift + 0.1 * direction()
                for ending, shift in endings.items()
                if i % 2 or all_inflected
            }
    for kind in ([*map(str, range(100, 900, 20))], ["☺", "♥", "★"], ["the", "a", "of", ".", "naive", "café", "don't"]):
        centre = direction()
        vectors |= {word: centre + 0.5 * direction() for word in kind}
    vectors["Turkey"], vectors["turkey"] = direction(), vectors["animal"] + 0.7 * direction()
    data = 5 * (np.array(list(vectors.values())) + 0.3 * common)
    return Table(list(vectors), np.arange(len(vectors)), data.astype(np.float32))


def toy_pipeline(lang="en", seed=0):
    return blank_pipeline(toy_table(seed), lang)


def toy_lexicon():
    synsets = [Synset(f"{topic}-n", [topic]) for topic in TOPICS]
    for topic, words in TOPIC_WORDS.items():
        for i, word in enumerate(words):
            synsets.append(
                Synset(f"{word}-n", [word], [words[i - 1], words[i - 2]], [(Relation.BROADER, f"{topic}-n")])
            )
    synsets += [
        Synset("numbat-n", ["numbat"], ["badger", "rabbit"], [(Relation.BROADER, "animal-n")]),
        Synset("goose-n", ["goose"], ["pigeon"], [(Relation.BROADER, "animal-n")]),
        Synset("black_ice-n", ["black ice"], ["frost", "winter"], [(Relation.BROADER, "weather-n")]),
    ]
    return Lexicon.build("wordnet", "en", synsets, role=Role.WORDNET, exceptions=[("geese", "goose")])


def cosine(left, right):
    return float(unit(np.asarray(left)) @ unit(np.asarray(right)))


def topic_of(nlp, word):
    vector = nlp.vocab[word].vector
    assert vector.any(), f"{word!r} has no vector"
    return max(TOPICS, key=lambda topic: cosine(vector, sum(nlp.vocab[w].vector for w in TOPIC_WORDS[topic])))


def toy_texts(count, seed=0, words=TOPIC_WORDS):
    """Pairs of a text and its topic."""
    rng = np.random.default_rng(seed)
    topics = [list(words)[i % len(words)] for i in range(count)]
    return [(f"the {' '.join(rng.choice(words[topic], 5))} .", topic) for topic in topics]
