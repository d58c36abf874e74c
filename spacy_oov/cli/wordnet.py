"""`spacy-oov wordnet`: build the WordNet knowledge pack."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from spacy_oov.cli.outputs import check_output
from spacy_oov.sources.knowledge.build.node2vec import adjacency, node2vec
from spacy_oov.sources.knowledge.build.wordnet import read_tagged_glosses, read_wordnet
from spacy_oov.sources.knowledge.pack import write_pack


def wordnet(
    out: Annotated[Path, Argument(help="The pack to write.", dir_okay=False)],
    glosses: Annotated[str, Option(help="The tagged Princeton gloss corpus's 'merged' folder.")] = "",
    walks: Annotated[int, Option(min=1, help="Walks from each synset.")] = 10,
    walk_length: Annotated[int, Option(min=2, help="Steps in a walk.")] = 100,
    window: Annotated[int, Option(min=1, help="Skip-gram window.")] = 10,
    dimensions: Annotated[int, Option(min=1, help="Width of the node vectors.")] = 100,
    workers: Annotated[int, Option(min=1, help="Threads. Only 1 repeats a run exactly.")] = 2,
    seed: int = 0,
) -> None:
    """Build WordNet's graph, embed it with node2vec and write a knowledge pack."""
    check_output(out, [glosses], force=True)
    source = read_wordnet()
    lexicon = source.lexicon(read_tagged_glosses(Path(glosses), source.keys) if glosses else {})
    print(f"{len(lexicon.ids):,} synsets, {adjacency(lexicon).nnz // 2:,} edges")
    lexicon = node2vec(
        lexicon, walks=walks, walk_length=walk_length, window=window, dimensions=dimensions, workers=workers, seed=seed
    )
    write_pack(lexicon, out)
    print(f"Wrote {out} ({out.stat().st_size / 1e6:.1f} MB)")
