"""The container that fits and knowledge packs are stored in.

It is a safetensors file. A dataclass goes in field by field: arrays as tensors, all else as JSON
in the metadata, beside the format's name, its version and a checksum. Nothing is unpickled.
"""

import json
import mmap
import typing
from collections.abc import Callable
from dataclasses import dataclass, field, fields, is_dataclass
from functools import cache
from pathlib import Path
from typing import Any, Generic, TypeAlias, TypeVar

import numpy as np
import safetensors.numpy
import xxhash

from spacy_oov.errors import FormatError
from spacy_oov.util.arrays import Array

T = TypeVar("T")
Buffer: TypeAlias = bytes | mmap.mmap
Node: TypeAlias = dict[str, Any]  # a stored dataclass: {"type": its name, "fields": {name: value}}

Migration: TypeAlias = Callable[[Node], None]
_THREE_BYTES = "three bytes"  # in the place of a long array of indices, which is stored at that size
_DTYPES = {
    "F64": "<f8", "F32": "<f4", "F16": "<f2", "I64": "<i8", "I32": "<i4", "I16": "<i2", "I8": "i1",
    "U64": "<u8", "U32": "<u4", "U16": "<u2", "U8": "u1", "BOOL": "?",
}  # fmt: skip


@dataclass(frozen=True)
class Format(Generic[T]):
    """Reads and writes one dataclass. `remedy` tells the user what to do about a damaged file.

    The `formats` package gives it the steps that open its earlier versions.
    """

    name: str
    root: type[T]
    remedy: str
    version: int = 1
    migrations: dict[int, Migration] = field(default_factory=dict)

    def migration_from(self, version: int) -> Callable[[Migration], Migration]:
        """Marks the function that turns a tree of `version` into one of the next, in place."""
        return lambda step: self.migrations.setdefault(version, step)

    def dumps(self, value: T) -> bytes:
        arrays: dict[str, Array] = {}
        tree = _flatten(value, "", arrays)
        label = {"format": self.name, "version": self.version, "tree": tree, "checksum": _checksum(tree, arrays)}
        return safetensors.numpy.save(arrays, metadata={"spacy-oov": json.dumps(label)})

    def loads(self, buffer: Buffer, origin: object, *, verify: bool = True) -> T:
        """Most arrays of the result are read-only views of `buffer`."""
        try:
            start = 8 + int.from_bytes(buffer[:8], "little")
            header = json.loads(buffer[8:start])
            label = json.loads(header.pop("__metadata__")["spacy-oov"])
            if label["format"] != self.name:
                raise FormatError(f"{origin} is a {label['format']}, where a {self.name} is needed.")
            if label["version"] > self.version:
                raise FormatError(
                    f"{origin} is a {self.name} of format {label['version']}, and this release reads up to "
                    f"format {self.version}. Upgrade spacy-oov."
                )
            arrays = {name: _view(buffer, start, **entry) for name, entry in header.items()}
            if verify and label["checksum"] != _checksum(label["tree"], arrays):
                raise ValueError("wrong checksum")
            tree = _with_arrays(label["tree"], "", arrays)
            for version in range(label["version"], self.version):
                self.migrations[version](tree)
            return _rebuild(self.root, tree)
        except FormatError:
            raise
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise self.damaged(origin) from error

    def map(self, path: Path, *, verify: bool = True) -> T:
        """Read `path` without copying it: processes that map one file share its memory.

        The system kills a process whose mapped file is overwritten in place. Unless it is to `verify` the
        checksum, only the parts that are used take up memory.
        """
        if not path.stat().st_size:
            raise self.damaged(path)
        with path.open("rb") as stream:
            return self.loads(mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ), path, verify=verify)

    def damaged(self, origin: object) -> FormatError:
        return FormatError(f"{origin} is not a whole {self.name}: it was cut short or altered. {self.remedy}")


def digest_of(value: Any) -> str:
    """Of a dataclass's content. It is the same on every machine and in every release."""
    arrays: dict[str, Array] = {}
    return _checksum(_flatten(value, "", arrays), arrays)


def _view(buffer: Buffer, start: int, dtype: str, shape: list[int], data_offsets: list[int]) -> Array:
    data = memoryview(buffer)[start + data_offsets[0] : start + data_offsets[1]]
    return np.frombuffer(data, dtype=_DTYPES[dtype]).reshape(shape)


def _checksum(tree: object, arrays: dict[str, Array]) -> str:
    digest = xxhash.xxh3_128(json.dumps(tree).encode())
    for name, array in sorted(arrays.items()):
        digest.update(f"{name}{array.dtype.str}{array.shape}".encode())
        digest.update(array.reshape(-1).view(np.uint8).data)
    return digest.hexdigest()


def _flatten(value: Any, path: str, arrays: dict[str, Array]) -> Any:
    if isinstance(value, np.ndarray):
        if (
            value.dtype == np.int32
            and value.ndim == 1
            and len(value) > 100_000
            and 0 <= value.min() <= value.max() < 2**24
        ):
            arrays[path] = np.ascontiguousarray(value.astype("<i4").view(np.uint8).reshape(-1, 4)[:, :3])
            return _THREE_BYTES
        arrays[path] = np.ascontiguousarray(value)
        return None
    if is_dataclass(value):
        parts = {f.name: _flatten(getattr(value, f.name), f"{path}/{f.name}", arrays) for f in fields(value)}
        return {"type": type(value).__name__, "fields": parts}
    if isinstance(value, list):
        return [_flatten(item, f"{path}/{i}", arrays) for i, item in enumerate(value)]
    return value


def _family(base: Any) -> list[Any]:
    return [base, *(member for child in base.__subclasses__() for member in _family(child))]


def node(type_name: str, **fields: Any) -> Node:
    return {"type": type_name, "fields": fields}


def _with_arrays(tree: Any, path: str, arrays: dict[str, Array]) -> Any:
    if path in arrays and tree == _THREE_BYTES:
        # Each number is read with the first byte of the next, which the mask removes.
        padded = np.append(arrays[path], np.uint8(0))
        return np.ndarray(len(arrays[path]), "<i4", padded, strides=(3,)) & (2**24 - 1)
    if path in arrays:
        return arrays[path]
    if isinstance(tree, list):
        return [_with_arrays(item, f"{path}/{i}", arrays) for i, item in enumerate(tree)]
    if isinstance(tree, dict):
        parts = {name: _with_arrays(part, f"{path}/{name}", arrays) for name, part in tree["fields"].items()}
        return {"type": tree["type"], "fields": parts}
    return tree


@cache
def _class_named(name: str, base: Any) -> tuple[Any, dict[str, Any]]:
    cls = {option.__name__: option for option in _family(base)}[name]
    return cls, typing.get_type_hints(cls)


def _rebuild(expected: Any, tree: Any) -> Any:
    """A stored type name can only choose between the annotated class and its subclasses."""
    if isinstance(tree, list):
        (item_type,) = typing.get_args(expected)
        return [_rebuild(item_type, item) for item in tree]
    if isinstance(tree, dict):
        base = next(iter(typing.get_args(expected)), expected)  # `X | None` stands for X
        cls, hints = _class_named(tree["type"], base)
        return cls(**{name: _rebuild(hints[name], part) for name, part in tree["fields"].items()})
    return tree
