import numpy as np
import psutil
import pytest
import spacy
from distributed import Client

from examples.cluster import embed_corpus
from tests.toy import toy_texts

pytestmark = pytest.mark.project


def mapped_files():
    return [region.path for region in psutil.Process().memory_maps()]


def test_a_local_cluster_matches_one_process_and_maps_the_fit(saved):
    texts = [f"{text} numbat kitt{i}en" for i, (text, _) in enumerate(toy_texts(40))]
    with Client(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as client:
        vectors = embed_corpus(client, saved, texts, part_size=7)
        maps = client.run(mapped_files) if psutil.LINUX else {}
    np.testing.assert_allclose(vectors, [doc.vector for doc in spacy.load(saved).pipe(texts)], atol=1e-6)
    for files in maps.values():
        assert str(saved / "oov_vectors" / "fit.safetensors") in files
