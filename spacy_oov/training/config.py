"""What to change in a spaCy training config for it to use induced vectors."""

import json
import re
from collections.abc import Collection, Iterator, Mapping
from typing import Any

from spacy.language import Language
from thinc.api import Config

from spacy_oov.errors import InputError
from spacy_oov.pipeline.table.readers import CLASSIFIERS, EMBED
from spacy_oov.sources.table.builtin import is_builtin

_CHARACTERS = "spacy_oov.CharacterEmbed.v1"
_SPACYS_THRESHOLD = 0.5
_LAYER = re.compile(r"spacy(?:_oov|-legacy)?\.(MultiHashEmbed|CharacterEmbed|HashEmbedCNN)\.v\d+")
_BUILTIN = "No vectors are named, so the builtin English table is used. For another, train with --paths.vectors"
_NO_VECTORS = "No vectors are named: train with --paths.vectors and a pipeline that has a table"


def patch(
    config: Config, vectors: str | None = None, *, revise: bool | list[str] | None = None, context: bool = False
) -> list[str]:
    """Change `config`, which is not interpolated, and say what changed. Frozen and sourced components stay."""
    pipeline = config.get("nlp", {}).get("pipeline")
    if not isinstance(pipeline, list) or "components" not in config:
        raise InputError("it has no [nlp] pipeline list or no [components]. Give a spaCy training config.")
    frozen = config.get("training", {}).get("frozen_components") or []
    trained = [name for name in pipeline if name not in frozen and "factory" in config["components"].get(name, {})]
    resolved = dict(_blocks(config.interpolate(), pipeline))
    for place, block in _blocks(config, trained):
        block["@architectures"] = resolved[place]["@architectures"]  # it may have been a variable
    for name in trained:
        _write_out_model(config["components"][name])
    changes = _swap_classifiers(config, trained)
    trained = [name for name in trained if name in pipeline]
    changes += _swap_layers(config, trained, context=context)
    if not any(_reads_ours(config, name) for name in pipeline):
        raise InputError(
            "no component that it trains has one of spaCy's embedding layers to swap. Transformer models read no word "
            "vectors, and sourced ones keep their layers. Start from `spacy init config -o accuracy`."
        )
    for name in trained:
        kinds = " ".join(block["@architectures"] for _, block in _blocks(config, [name]))
        if kinds and "Listener" not in kinds and not _reads_ours(config, name):
            changes.append(f"[components.{name}] has no layer to swap, and reads no induced vectors")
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


def read_table_rows(config: Config) -> None:
    """Let spaCy's own models read the table. A classifier becomes the default one, since a bag of words reads none."""
    for block in config["components"].values():
        if block["factory"] in CLASSIFIERS:
            del block["model"]
            _write_out_model(block)
    for _, block in _blocks(config, config["nlp"]["pipeline"]):
        if "include_static_vectors" in block:
            block["include_static_vectors"] = True


def _write_out_model(block: dict[str, Any]) -> None:
    """What a config leaves out of a model is its factory's default."""
    if Language.has_factory(block["factory"]):
        defaults = Language.get_factory_meta(block["factory"]).default_config or {}
        if "model" in defaults:
            given = block.get("model", {})
            if isinstance(given, dict):
                block["model"] = Config({"model": defaults["model"]}).merge({"model": given})["model"]


def _swap_classifiers(config: Config, trained: list[str]) -> list[str]:
    """One on a transformer, or with a model that is not spaCy's, stays."""
    changes = []
    components = config["components"]
    listeners = _listeners(config)
    for name in trained:
        kinds = [block["@architectures"] for _, block in _blocks(config, [name])]
        block = components[name]
        is_stock = all(_LAYER.fullmatch(kind) or kind.startswith(("spacy.", "spacy-legacy.")) for kind in kinds)
        if block["factory"] in CLASSIFIERS and is_stock:
            kept = {key: block[key] for key in ("threshold", "scorer") if key in block}
            if kept.get("threshold") == _SPACYS_THRESHOLD and block["factory"] == "textcat_multilabel":
                del kept["threshold"]  # ours is chosen from the data
            components[name] = {"factory": CLASSIFIERS[block["factory"]], **kept}
            changes.append(f"[components.{name}] is {components[name]['factory']}")
    if listeners and not _listeners(config):
        for name in [name for name in trained if components[name]["factory"] == "tok2vec"]:
            config["nlp"]["pipeline"].remove(name)
            annotating = config.get("training", {}).get("annotating_components") or []
            if name in annotating:
                annotating.remove(name)
            changes.append(f"{name} has left the pipeline, since nothing listens to it")
    return changes


def _listeners(config: Config) -> bool:
    blocks = _blocks(config, config["nlp"]["pipeline"])
    is_sourced = any("source" in block for block in config["components"].values())  # and may hold a listener
    return is_sourced or any("Tok2VecListener" in block["@architectures"] for _, block in blocks)


def _swap_layers(config: Config, trained: list[str], *, context: bool) -> list[str]:
    changes = []
    for place, block in list(_blocks(config, trained)):
        layer = _LAYER.fullmatch(block["@architectures"])
        if not layer:
            continue
        if layer[1] == "HashEmbedCNN":
            _spell_out(block)
            place = f"{place}.embed"
            block = block["embed"]
        wanted = {
            "@architectures": _CHARACTERS if layer[1] == "CharacterEmbed" else EMBED,
            "include_static_vectors": True,
        }
        if context or layer[0] == "spacy_oov.MultiHashEmbed.v2":
            wanted["context"] = True
        if block | wanted != block:
            block |= wanted
            changes.append(f"[{place}] uses {wanted['@architectures']}")
    return changes


def _reads_ours(config: Config, name: str) -> bool:
    is_classifier = config["components"].get(name, {}).get("factory") in CLASSIFIERS.values()
    return is_classifier or any(
        block["@architectures"].startswith("spacy_oov.") for _, block in _blocks(config, [name])
    )


def _is_ours(name: str, block: Mapping[str, Any]) -> bool:
    return "oov_vectors" in (block.get("factory"), block.get("component", name) if "source" in block else None)


def _name_vectors(config: Config, vectors: str | None) -> list[str]:
    paths = config.setdefault("paths", {})
    initialize = config.setdefault("initialize", {})
    if vectors is not None and is_builtin(vectors):
        paths["vectors"] = initialize["vectors"] = vectors = None
    named = initialize.get("vectors")
    if vectors is None and (paths.get("vectors") if named in (None, "${paths.vectors}") else named):
        initialize["vectors"] = named or "${paths.vectors}"
        return []
    paths["vectors"] = vectors
    initialize["vectors"] = "${paths.vectors}"
    if vectors is None:
        return [_BUILTIN if config["nlp"].get("lang") == "en" else _NO_VECTORS]
    return [f"[paths] vectors is {vectors}"]


def _spell_out(block: dict[str, Any]) -> None:
    """The same model, with its embedding layer in the config."""
    old = dict(block)
    size = old["embed_size"]
    subwords = old["subword_features"]
    if not isinstance(size, int) or not isinstance(subwords, bool):
        raise InputError("HashEmbedCNN has variables for embed_size or subword_features. Write their values in place.")
    block.clear()
    block["@architectures"] = "spacy.Tok2Vec.v2"
    block["embed"] = {
        "@architectures": "spacy.MultiHashEmbed.v2",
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
