"""The classifier on classes that overlap, where a worse kernel or worse features show."""

import random

import numpy as np
import spacy
from spacy.training import Example

import spacy_oov

TOPICS = ["medicine", "music", "weather", "football", "cooking", "banking", "software", "travel"]


def overlapping_texts(count, rng):
    """Two of a text's seven words are of its own topic, and the rest of any topic. Most test words are unseen."""
    embedder = spacy_oov.load()
    explained = embedder.nearest.words(embedder.embed(TOPICS), 150)
    pools = {topic: [word for word, _ in near] for topic, near in zip(TOPICS, explained, strict=True)}
    anything = [word for pool in pools.values() for word in pool]
    topics = rng.choices(TOPICS, k=count)
    return [(" ".join(rng.sample(pools[topic], 2) + rng.sample(anything, 5)), topic) for topic in topics]


def test_accuracy_and_calibration_hold():
    rows = overlapping_texts(1_200, random.Random(0))
    learned, tested = rows[:200], rows[200:]
    nlp = spacy.blank("en")
    nlp.add_pipe("oov_vectors")
    nlp.add_pipe("oov_textcat")
    cats = [{topic: topic == label for topic in TOPICS} for _, label in learned]
    examples = [Example.from_dict(nlp.make_doc(row[0]), {"cats": own}) for row, own in zip(learned, cats, strict=True)]
    nlp.initialize(lambda: examples)

    found = [doc.cats for doc in nlp.pipe(text for text, _ in tested)]
    accuracy = np.mean([max(own, key=own.get) == label for own, (_, label) in zip(found, tested, strict=True)])
    sureness = np.mean([max(own.values()) for own in found])
    assert accuracy > 0.625  # 0.5 had 0.645
    assert abs(accuracy - sureness) < 0.15
