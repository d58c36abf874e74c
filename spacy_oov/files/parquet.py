"""The rows of a Parquet file."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from spacy_oov.errors import InputError
from spacy_oov.files.disk import checked_reading
from spacy_oov.files.json_records import JsonRecord
from spacy_oov.util.extras import require

PARQUET = ".parquet"


def parquet_records(path: Path) -> Iterator[JsonRecord]:
    """Hugging Face stores a class as a number, and the names beside the table. They take the numbers' place."""
    parquet = require("pyarrow.parquet", extra="parquet")
    try:
        with checked_reading(path), parquet.ParquetFile(path) as file:
            about = json.loads((file.schema_arrow.metadata or {}).get(b"huggingface", "{}"))
            features = about.get("info", {}).get("features", {})
            rows = (row for batch in file.iter_batches() for row in batch.to_pylist())
            for number, row in enumerate(rows, 1):
                named = {key: _named(value, features.get(key)) for key, value in row.items()}
                yield JsonRecord(f"row {number}", number, "", named)
    except require("pyarrow", extra="parquet").ArrowException as error:
        raise InputError(f"{path} is not a whole Parquet file. Fetch or write it again.") from error


def _named(value: Any, feature: Any) -> Any:
    feature = feature[0] if isinstance(feature, list) and feature else feature
    if not isinstance(feature, dict):
        return value
    if isinstance(value, list):
        return [_named(item, feature.get("feature", feature)) for item in value]
    if "names" in feature and isinstance(value, int):
        return feature["names"][value] if 0 <= value < len(feature["names"]) else None
    return value
