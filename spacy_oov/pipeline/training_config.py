"""What to change in a spaCy training config for it to use induced vectors."""

import json
import warnings
from collections.abc import Collection, Iterator, Mapping
from typing import Any

from spacy.language import Language
from thinc.api import Config, Model

from spacy_oov.errors import InputError
from spacy_oov.table.builtin import is_builtin

_OURS = "spacy_oov.MultiHashEmbed.v1"
_WITH_CONTEXT = "spacy_oov.MultiHashEmbed.v2"
_BAG_OF_WORDS = "spacy.TextCatBOW."
_STOCK = "spacy.MultiHashEmbed.v2"
# Whole tok2vec models, whose embedding layer is not in the config. See `_spell_out`.
_BUNDLED = "spacy.HashEmbedCNN.v2"
_BUILTIN = "No vectors are named, so the builtin English table is used. For another, train with --paths.vectors"
_NO_VECTORS = "No vectors are named: train with --paths.vectors and a pipeline that has a table"


def advice(config: Mapping[str, Any], components: Collection[str]) -> str:
    for place, block in _blocks(config, components):
        name = block["@architectures"]
        if name in (_STOCK, _OURS):
            return (
                f'In [{place}], set @architectures = "{_OURS}" and include_static_vectors = true, '
                f"or run `spacy-oov patch-config`."
            )
        if name == _BUNDLED:
            return f'In [{place}], replace @architectures = "{name}": `spacy-oov patch-config` does that.'
    return f'Give [components.{next(iter(components))}.model] a tok2vec whose embed has @architectures = "{_OURS}".'


def patch(
    config: Config, vectors: str | None = None, *, revise: bool | list[str] | None = None, context: bool = False
) -> list[str]:
    """Change `config`, which is not interpolated, and say what changed. Frozen and sourced components stay."""
    pipeline = config.get("nlp", {}).get("pipeline")
    if not isinstance(pipeline, list) or "components" not in config:
        raise InputError("it has no [nlp] pipeline list or no [components]. Give a spaCy training config.")
    frozen = config.get("training", {}).get("frozen_components") or []
    blocks = dict(_blocks(config, [name for name in pipeline if name not in frozen]))
    changes, ours = [], _WITH_CONTEXT if context else _OURS
    for place, block in _blocks(config.interpolate(), pipeline):
        if place in blocks:
            blocks[place]["@architectures"] = block["@architectures"]  # it may have been a variable
    for place, block in blocks.items():
        if block["@architectures"] == _BUNDLED:
            _spell_out(block, ours)
            changes.append(f"[{place}] is the same model, with {ours} as its embedding layer")
        elif block["@architectures"].startswith(_BAG_OF_WORDS) and place.endswith(".model"):
            _add_vectors_to_bag(block, ours)
            changes.append(f"[{place}] is an ensemble of its bag of words and a small network on {ours}")
        elif block["@architectures"] in (_STOCK, _OURS, _WITH_CONTEXT):
            name = _WITH_CONTEXT if block["@architectures"] == _WITH_CONTEXT else ours
            wanted = {"@architectures": name, "include_static_vectors": True}
            if block | wanted != block:
                block |= wanted
                changes.append(f"[{place}] uses {name} with static vectors")
    if not any(block["@architectures"].startswith("spacy_oov.") for _, block in _blocks(config, pipeline)):
        raise InputError(
            f"no component that it trains has a {_STOCK} or {_BUNDLED} layer to swap. Transformer "
            f"models read no word vectors, and sourced ones keep their layers. "
            f"Start from `spacy init config -o accuracy`."
        )
    if not any(_is_ours(name, block) for name, block in config["components"].items()):
        pipeline.insert(0, "oov_vectors")
        config["components"]["oov_vectors"] = {"factory": "oov_vectors"}
        changes.append("oov_vectors is first in the pipeline")
    name, block = next(item for item in config["components"].items() if _is_ours(*item))
    if revise is not None and block.get("revise", False) != revise:
        if "source" in block:
            raise InputError(f"[components.{name}] is sourced and keeps its settings. Fit its source with --revise.")
        block["revise"] = revise
        changes.append(f"[components.{name}] has revise = {json.dumps(revise)}")
    if context and not any(block.get("factory") == "oov_context" for block in config["components"].values()):
        pipeline.insert(pipeline.index(name) + 1, "oov_context")
        config["components"]["oov_context"] = {"factory": "oov_context"}
        changes.append(f"oov_context follows {name}")
    return changes + _name_vectors(config, vectors)


def _is_ours(name: str, block: Mapping[str, Any]) -> bool:
    return "oov_vectors" in (block.get("factory"), block.get("component", name) if "source" in block else None)


def _name_vectors(config: Config, vectors: str | None) -> list[str]:
    paths, initialize = config.setdefault("paths", {}), config.setdefault("initialize", {})
    if vectors is not None and is_builtin(vectors):
        paths["vectors"] = initialize["vectors"] = vectors = None
    named = initialize.get("vectors")
    if vectors is None and (paths.get("vectors") if named in (None, "${paths.vectors}") else named):
        initialize["vectors"] = named or "${paths.vectors}"
        return []
    paths["vectors"], initialize["vectors"] = vectors, "${paths.vectors}"
    if vectors is None:
        return [_BUILTIN if config["nlp"].get("lang") == "en" else _NO_VECTORS]
    return [f"[paths] vectors is {vectors}"]


def _add_vectors_to_bag(block: dict[str, Any], embed: str) -> None:
    """A bag of words reads no vectors, so it gets the partner that `spacy init config -o accuracy` gives it."""
    linear_model, tok2vec = dict(block), {"embed_size": 2_000, "subword_features": True, "width": 96}
    tok2vec |= {"window_size": 1, "maxout_pieces": 3, "depth": 2}
    _spell_out(tok2vec, embed)
    block.clear()
    block |= {
        "@architectures": "spacy.TextCatEnsemble.v2",
        "nO": None,
        "linear_model": linear_model,
        "tok2vec": tok2vec,
    }


def _spell_out(block: dict[str, Any], embed: str) -> None:
    old = dict(block)
    size, subwords = old["embed_size"], old["subword_features"]
    if not isinstance(size, int) or not isinstance(subwords, bool):
        raise InputError(f"{_BUNDLED} has variables for embed_size or subword_features. Write their values in place.")
    block.clear()
    block["@architectures"] = "spacy.Tok2Vec.v2"
    block["embed"] = {
        "@architectures": embed,
        "width": old["width"],
        "attrs": ["NORM", "PREFIX", "SUFFIX", "SHAPE"] if subwords else ["NORM"],
        "rows": [size, size // 2, size // 2, size // 2] if subwords else [size],
        "include_static_vectors": True,
    }
    block["encode"] = {"@architectures": "spacy.MaxoutWindowEncoder.v2"}
    block["encode"] |= {key: old[key] for key in ("width", "window_size", "maxout_pieces", "depth")}


def _blocks(config: Mapping[str, Any], components: Collection[str]) -> Iterator[tuple[str, dict[str, Any]]]:
    """Every architecture block of the named components, with its section's name."""

    def walk(place: str, block: Any) -> Iterator[tuple[str, dict[str, Any]]]:
        if isinstance(block, dict):
            if "@architectures" in block:
                yield place, block
            for key, value in block.items():
                yield from walk(f"{place}.{key}", value)

    for name in components:
        yield from walk(f"components.{name}", config["components"].get(name))


def warn_if_unread(nlp: Language) -> None:
    """Warn if a component is about to be trained and no layer in the pipeline reads induced vectors."""
    frozen = nlp.config["training"].get("frozen_components") or []
    models = {name: model for name, pipe in nlp.components if isinstance(model := getattr(pipe, "model", None), Model)}
    trained = [name for name in nlp.pipe_names if name in models and name not in frozen]
    if trained and not any("fit" in node.attrs for model in models.values() for node in model.walk()):
        warnings.warn(
            f"The pipeline has oov_vectors, but no layer reads its vectors, so training gains nothing from it. "
            f"{advice(nlp.config.interpolate(), trained)}",
            stacklevel=2,
        )
