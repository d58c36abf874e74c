"""A file that changes whenever the model does, so that the project trains again after a refit.

The model itself cannot be among a command's `deps`, since it may be the name of a package.
"""

from pathlib import Path

from experiments.command import run
from experiments.results import label
from spacy_oov.table.spacy_tables import pipeline_folder
from spacy_oov.util.files import write_whole


def model_stamp(model: str, out: Path) -> None:
    """Write MODEL's name and a digest of its files to OUT."""
    write_whole(out, label(str(pipeline_folder(model))) + "\n")


if __name__ == "__main__":
    run(model_stamp)
