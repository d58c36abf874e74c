"""Score the gloss linker against the tagged Princeton gloss corpus."""

from pathlib import Path

from experiments.assets import asset
from experiments.command import run
from experiments.results import Results
from spacy_oov.sources.knowledge.build.wordnet import read_tagged_glosses, read_wordnet


def linker_precision(data: Path, out: Path) -> None:
    """The corpus leaves many words untagged, so a link is judged only where one of its word's senses is tagged."""
    folder, _ = (asset(data, f"graph/glosstag-partial/{pos}.xml.gz").parent for pos in ("verb", "adv"))

    def measure() -> dict[str, float]:
        wordnet = read_wordnet()
        linker, tagged = wordnet.linker(), read_tagged_glosses(folder, wordnet.keys)
        links = [
            (pick in tags, not senses.isdisjoint(tags))
            for synset, tags in tagged.items()
            for senses, pick in linker.link(synset, wordnet.definitions[synset])
            if pick != synset
        ]
        right, judged = map(sum, zip(*links, strict=True))
        return {
            "links": len(links),
            "judged": judged,
            "precision": right / judged,
            "precision_of_all": right / len(links),
        }

    Results(out, {}).get("linker", measure)


if __name__ == "__main__":
    run(linker_precision)
