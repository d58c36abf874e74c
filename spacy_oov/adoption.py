"""What to change in a spaCy training config for it to use induced vectors."""

from collections.abc import Collection, Iterator, Mapping
from typing import Any

from thinc.api import Config

from spacy_oov.errors import InputError

_OURS = "spacy_oov.MultiHashEmbed.v1"
_STOCK = "spacy.MultiHashEmbed.v2"
# Whole tok2vec models, whose embedding layer is not in the config. See `_spell_out`.
_BUNDLED = "spacy.HashEmbedCNN.v2"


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


def patch(config: Config, vectors: str | None = None) -> list[str]:
    """Change `config`, which is not interpolated, and say what changed. Frozen and sourced components stay."""
    pipeline = config.get("nlp", {}).get("pipeline")
    if not isinstance(pipeline, list) or "components" not in config:
        raise InputError("it has no [nlp] pipeline list or no [components]. Give a spaCy training config.")
    frozen = config.get("training", {}).get("frozen_components") or []
    blocks = dict(_blocks(config, [name for name in pipeline if name not in frozen]))
    changes = []
    for place, block in _blocks(config.interpolate(), pipeline):
        if place in blocks:
            blocks[place]["@architectures"] = block["@architectures"]  # it may have been a variable
    for place, block in blocks.items():
        if block["@architectures"] == _BUNDLED:
            _spell_out(block)
            changes.append(f"[{place}] is the same model, with {_OURS} as its embedding layer")
        elif block["@architectures"] in (_STOCK, _OURS):
            wanted = {"@architectures": _OURS, "include_static_vectors": True}
            if block | wanted != block:
                block |= wanted
                changes.append(f"[{place}] uses {_OURS} with static vectors")
    if not any(block["@architectures"].startswith("spacy_oov.") for _, block in _blocks(config, pipeline)):
        raise InputError(
            f"no component that it trains has a {_STOCK} or {_BUNDLED} layer to swap. Bag-of-words and transformer "
            f"models read no word vectors, and sourced ones keep their layers. "
            f"Start from `spacy init config -o accuracy`."
        )
    if not any(_is_ours(name, block) for name, block in config["components"].items()):
        pipeline.insert(0, "oov_vectors")
        config["components"]["oov_vectors"] = {"factory": "oov_vectors"}
        changes.append("oov_vectors is first in the pipeline")
    return changes + _name_vectors(config, vectors)


def _is_ours(name: str, block: Mapping[str, Any]) -> bool:
    return "oov_vectors" in (block.get("factory"), block.get("component", name) if "source" in block else None)


def _name_vectors(config: Config, vectors: str | None) -> list[str]:
    paths, initialize = config.setdefault("paths", {}), config.setdefault("initialize", {})
    named = initialize.get("vectors")
    if vectors is None and (paths.get("vectors") if named in (None, "${paths.vectors}") else named):
        initialize["vectors"] = named or "${paths.vectors}"
        return []
    paths["vectors"], initialize["vectors"] = vectors, "${paths.vectors}"
    if vectors is None:
        return ["No vectors are named: train with --paths.vectors en_core_web_lg, or another pipeline that has a table"]
    return [f"[paths] vectors is {vectors}"]


def _spell_out(block: dict[str, Any]) -> None:
    old = dict(block)
    size, subwords = old["embed_size"], old["subword_features"]
    if not isinstance(size, int) or not isinstance(subwords, bool):
        raise InputError(f"{_BUNDLED} has variables for embed_size or subword_features. Write their values in place.")
    block.clear()
    block["@architectures"] = "spacy.Tok2Vec.v2"
    block["embed"] = {
        "@architectures": _OURS,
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
