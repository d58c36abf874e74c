import numpy as np
import pytest
import spacy

from spacy_oov import InputError
from spacy_oov.sources.table.spacy_tables import blank_pipeline
from spacy_oov.sources.table.table import Table
from spacy_oov.sources.table.vector_files import write_vectors
from tests.toy import WIDTH, topic_of, toy_pipeline, toy_table


def donor_table(key="{}"):
    """The toy table in another, wider space, with a word of its own."""
    table = toy_table()
    data = np.vstack([table.data, table.data[table.words.index("guitar")]]) @ np.random.default_rng(1).normal(
        size=(WIDTH, 61)
    )
    return Table([key.format(word) for word in (*table.words, "Zork")], np.arange(len(data)), data.astype("f"))


@pytest.mark.parametrize("kind", ["file", "tagged file", "pipeline", "pack"])
def test_a_donor_gives_its_words_and_is_not_needed_again(cli, plain_model, tmp_path, kind):
    path = tmp_path / {"pipeline": "other"}.get(kind, "other.vec.gz")
    if kind == "pipeline":
        blank_pipeline(donor_table(), "en").to_disk(path)
    else:
        write_vectors(donor_table("/c/en/{}" if kind == "tagged file" else "{}"), path)
    if kind == "pack":
        cli("pack", path, path := tmp_path / "renamed.pack")
    assert "words, aligned on" in cli("fit", plain_model, tmp_path / "out", "--donor", path, "--no-wordnet")
    path.rename(tmp_path / "gone")
    nlp = spacy.load(tmp_path / "out")
    assert (nlp("zork")[0]._.oov_source, topic_of(nlp, "zork")) == ("other", "music")
    without = spacy.load(tmp_path / "out", config={"components.oov_vectors.sources": ["features"]})
    assert without("zork")[0]._.oov_source == "features"


def test_donors_that_cannot_be_aligned(tmp_path):
    table = donor_table()
    write_vectors(donor_table("x{}"), tmp_path / "strange.txt")
    write_vectors(
        Table(table.words, np.random.default_rng(0).permutation(table.rows), table.data), tmp_path / "noise.txt"
    )
    blank_pipeline(table, "de").to_disk(tmp_path / "german")
    spacy.blank("en").to_disk(tmp_path / "empty")
    causes = {
        "strange.txt": "shares 0 words",
        "noise.txt": "does not align",
        "german": "language de",
        "empty": "no table",
    }
    for name, cause in causes.items():
        with pytest.raises(InputError, match=cause):
            toy_pipeline().add_pipe("oov_vectors").initialize(donors=[tmp_path / name], wordnet=False, recent=False)
