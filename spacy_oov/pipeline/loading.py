"""Open what a command calls MODEL as a spaCy pipeline, and expand it."""

from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language

from spacy_oov.embedder import OPTIONS, Embedder
from spacy_oov.pipeline.table.component import OOVVectors
from spacy_oov.sources.table import builtin
from spacy_oov.sources.table.spacy_tables import (
    BLANK,
    blank_pipeline,
    builtin_vectors,
    checked_pipeline,
    components_of,
    language_of_model,
    plain_copy,
    set_table,
)
from spacy_oov.sources.table.vector_files import read_vectors

_UNTRAINED = ("oov_vectors", "oov_context")


def load_pipeline(model: str, lang: str | None = None, *, trained: bool = True) -> Language:
    """A spaCy package or folder, with or without its `trained` components; blank:LANG; or a vector file."""
    lang = language_of_model(model, lang)
    if Path(model).is_file():
        return blank_pipeline(read_vectors(Path(model)), lang)
    if builtin.is_builtin(model) or model.startswith(BLANK):
        nlp = spacy.blank(lang)
    else:
        others = [name for name, factory in factories_of(model).items() if factory not in _UNTRAINED]
        with checked_pipeline(model):
            nlp = spacy.load(model, exclude=[] if trained else others)
    if nlp.lang == "en" and not nlp.vocab.vectors.size:
        set_table(nlp.vocab, builtin_vectors(nlp.vocab.strings))
    return nlp


def factories_of(model: str) -> dict[str, str | None]:
    """By the name of each component that a saved pipeline has."""
    if Path(model).is_file() or builtin.is_builtin(model) or model.startswith(BLANK):
        return {}
    return {name: block.get("factory") for name, block in components_of(model).items()}


def without_ours(nlp: Language) -> Language:
    """A blank pipeline with the same tokenizer and the table's own rows."""
    plain = spacy.blank(nlp.vocab.lang)
    table = nlp.vocab.vectors
    tokenizers: list[Any] = [plain.tokenizer, nlp.tokenizer]
    tokenizers[0].from_bytes(tokenizers[1].to_bytes(exclude=["vocab"]), exclude=["vocab"])
    for word in nlp.vocab.strings:
        plain.vocab.strings.add(word)
    set_table(plain.vocab, plain_copy(table))
    return plain


def expand(nlp: Language, **settings: Any) -> Embedder:
    """Give `nlp` a fitted component. One that it has is kept, with its fit unless own data is given.

    `settings` are the component's and the options of its `initialize`. One that is None stays as it is.
    """
    name = next((name for name, pipe in nlp.components if isinstance(pipe, OOVVectors)), None)
    changed = {key: value for key, value in settings.items() if value is not None and key not in OPTIONS}
    options = {key: value for key, value in settings.items() if key in OPTIONS}
    if name is None:
        name = "oov_vectors"
        nlp.add_pipe(name, config=changed)
    else:
        # New inputs go first: an old fit may not support the new settings.
        old: Any = nlp.get_pipe(name)
        old.initialize(**options)
        if changed:
            config = {key: value for key, value in nlp.get_pipe_config(name).items() if key != "factory"}
            fit = old.to_bytes()
            new: Any = nlp.replace_pipe(name, "oov_vectors", config=config | changed)
            new.from_bytes(fit)
        options = {}
    component: Any = nlp.get_pipe(name)
    component.initialize(**options)
    embedder: Embedder = component.embedder
    return embedder


def has_context(nlp: Language) -> bool:
    return any(nlp.get_pipe_meta(name).factory == "oov_context" for name in nlp.component_names)


def add_context(nlp: Language, weighted: bool | None = None) -> None:
    """Give `nlp` an `oov_context`. One that it has is kept, with its setting unless `weighted` is given."""
    name = next((name for name in nlp.component_names if nlp.get_pipe_meta(name).factory == "oov_context"), None)
    if name is None:
        nlp.add_pipe("oov_context", config={"weighted": weighted is None or weighted})
    elif weighted is not None:
        nlp.replace_pipe(name, "oov_context", config={"weighted": weighted})
