"""Content digests, which key every cache. A digest covers each cell, label and setting, never a sample."""

import dataclasses
import hashlib
from collections.abc import Iterator, Mapping
from functools import cached_property

import numpy as np
import pandas as pd


class Frozen:
    """Base of the large frozen dataclasses. Their tables are never changed, so the digest is computed once."""

    @cached_property
    def digest(self) -> str:
        return digest(type(self).__name__, _fields(self))


def digest(*values: object) -> str:
    """SHA-256 of tables, arrays, dataclasses and plain values."""
    sha = hashlib.sha256()
    for chunk in _chunks(values):
        sha.update(len(chunk).to_bytes(8))
        sha.update(chunk)
    return sha.hexdigest()


def _fields(value: object) -> dict[str, object]:
    assert dataclasses.is_dataclass(value)
    return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}


def _chunks(value: object) -> Iterator[bytes]:
    yield type(value).__name__.encode()
    match value:
        case None | bool() | int() | float() | str() | np.generic():
            yield repr(value).encode()
        case bytes():
            yield value
        case Frozen():
            yield value.digest.encode()
        case pd.DataFrame():
            numbers = all(dtype == np.float64 for dtype in value.dtypes)
            cells = value.to_numpy() if numbers else [column.array for _, column in value.items()]
            yield from _chunks((value.index, value.columns, cells))
        case pd.Series():
            yield from _chunks((value.name, value.index, value.array))
        case pd.RangeIndex():
            yield repr(value).encode()
        case pd.Index():
            yield from _chunks((list(value.names), value.to_flat_index().array))
        case pd.Categorical():
            yield from _chunks((value.categories, value.codes))
        case pd.api.extensions.ExtensionArray():
            yield from _chunks(value.to_numpy())
        case np.ndarray():
            yield f"{value.dtype}{value.shape}".encode()
            yield repr(value.tolist()).encode() if value.dtype == object else value.tobytes()
        case Mapping():
            yield from _chunks(list(value.items()))
        case set() | frozenset():
            yield from _chunks(sorted(value))
        case list() | tuple():
            yield len(value).to_bytes(8)
            for item in value:
                yield from _chunks(item)
        case _ if dataclasses.is_dataclass(value):
            yield from _chunks(_fields(value))
        case _:
            raise TypeError(f"No digest for {type(value).__name__}")
