"""Open what a command calls MODEL, and expand it."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language

from spacy_oov.component import OOVVectors
from spacy_oov.errors import InputError
from spacy_oov.tables import blank_pipeline
from spacy_oov.tools.vector_files import read_vectors
from spacy_oov.vectors import ExpandedVectors

PRUNED_NOTE = (
    "This table is pruned: {share:.0%} of its words share their vector with other words. "
    'For word similarity, add the component with config={{"restore_pruned": True}} (here: --restore-pruned).'
)


def load(model: str, lang: str = "en") -> Language:
    """A spaCy package or folder, or a blank pipeline in `lang` around a vector file."""
    path = Path(model)
    if path.is_file():
        try:
            spacy.util.get_lang_class(lang)
        except ImportError as error:
            raise InputError(f"spaCy has no language {lang!r}. Give --lang a code such as en, de or xx.") from error
        return blank_pipeline(read_vectors(path), lang)
    if not spacy.util.is_package(model) and not (path / "config.cfg").is_file():
        raise InputError(
            f"{model} is no installed spaCy pipeline, pipeline folder or vector file. Check the path; "
            f"spaCy's own pipelines come from `python -m spacy download NAME`."
        )
    return spacy.load(model)


def expand(
    nlp: Language,
    *,
    knowledge: Sequence[Path] = (),
    corpus: Path | None = None,
    wordnet: bool = True,
    **settings: Any,
) -> ExpandedVectors:
    """Give `nlp` a fitted component. One that it has is kept, with its fit unless own data is given."""
    name = next((name for name, pipe in nlp.components if isinstance(pipe, OOVVectors)), None)
    changed = {key: value for key, value in settings.items() if value}
    if name is None:
        name = "oov_vectors"
        nlp.add_pipe(name, config=changed)
    elif changed:
        config = {key: value for key, value in nlp.get_pipe_config(name).items() if key != "factory"}
        old: Any = nlp.get_pipe(name)
        fit = old.to_bytes()
        new: Any = nlp.replace_pipe(name, "oov_vectors", config=config | changed)
        new.from_bytes(fit)
    component: Any = nlp.get_pipe(name)
    component.initialize(knowledge=knowledge, corpus=corpus, wordnet=wordnet)
    return nlp.vocab.vectors


def pruned_note(vectors: ExpandedVectors) -> str | None:
    vocabulary = vectors.inducer.fit.vocabulary
    share = float(vocabulary.shared[vocabulary.rows].mean())
    return PRUNED_NOTE.format(share=share) if share > 0.1 and not vectors.expansion.restore_pruned else None
