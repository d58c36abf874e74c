"""Embed a corpus on a Dask cluster, with one pipeline loaded per worker.

    spacy-oov fit en_core_web_lg expanded
    python examples/cluster.py expanded texts.txt vectors.npy

Every worker must see the pipeline at the same path. Workers on one machine share the fit's memory,
so replace the pipeline only by renaming, never by copying over it.
"""

import argparse
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import spacy
from distributed import Client, WorkerPlugin, get_worker
from numpy.typing import NDArray


class Pipeline(WorkerPlugin):
    """Only the path travels to the workers."""

    name = "pipeline"

    def __init__(self, path: Path) -> None:
        self.path = path

    def setup(self, worker: object) -> None:
        self.nlp = spacy.load(self.path, enable=["oov_vectors"], config={"components.oov_vectors.memory_map": True})


def embed_part(texts: Sequence[str]) -> NDArray[np.float32]:
    plugin: Any = get_worker().plugins[Pipeline.name]
    return np.array([doc.vector for doc in plugin.nlp.pipe(texts)])


def embed_corpus(client: Client, pipeline: Path, texts: Sequence[str], part_size: int = 500) -> NDArray[np.float32]:
    """One vector per text, in order."""
    client.register_plugin(Pipeline(pipeline.resolve()))
    parts = [texts[start : start + part_size] for start in range(0, len(texts), part_size)]
    return np.concatenate(client.gather(client.map(embed_part, parts)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for name in ("pipeline", "texts", "out"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--scheduler", help="its address; by default, a local cluster is started")
    args = parser.parse_args()
    local = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with Client(args.scheduler) if args.scheduler else Client(**local) as client:
        np.save(args.out, embed_corpus(client, args.pipeline, args.texts.read_text("utf-8-sig").splitlines()))


if __name__ == "__main__":
    main()
