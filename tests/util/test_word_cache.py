from spacy_oov.util.word_cache import WordCache


def test_a_frequent_word_outlasts_a_flood_of_rare_ones():
    cache = WordCache(16)
    cache.update({0: "frequent"})
    for key in range(1, 500):
        assert cache.get(0) == "frequent"
        cache.update({key: "rare"})
        assert len(cache) <= 16


def test_the_batch_in_hand_is_kept_whole_until_the_next():
    cache = WordCache(16)
    cache.reserve(list(range(100)))
    cache.update(dict.fromkeys(range(100), "word"))
    cache.update({100: "another"})
    assert all(cache.get(key) for key in range(100))
    cache.reserve([200])
    cache.update({200: "word"})
    assert len(cache) <= 16 and cache.get(200)
