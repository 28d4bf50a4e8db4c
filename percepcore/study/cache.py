"""One cache for every result, bounded in bytes and keyed by the digest of all that went in."""

import dataclasses
import functools
import sys
import threading
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from cachetools import LRUCache

from percepcore import config
from percepcore.data import digest

TABLE_OVERHEAD = 4_000
SMALL_BYTES, SMALL_SHARE = 1_000_000, 0.1
"""Small results also get a share to themselves: a verdict that took minutes must outlast a few large tables."""


def weigh(value: object) -> int:
    """Roughly the bytes that a result keeps alive."""
    match value:
        case pd.DataFrame():
            cells = 8 * value.size if value.shape[1] > 50 else value.memory_usage(index=False, deep=True).sum()
            return TABLE_OVERHEAD + weigh(value.index) + weigh(value.columns) + int(cells)
        case pd.Series() | pd.Index():
            return TABLE_OVERHEAD + value.memory_usage(deep=True)
        case np.ndarray():
            return value.nbytes
        case Mapping():
            return sys.getsizeof(value) + sum(map(weigh, value.values()))
        case list() | tuple():
            return sys.getsizeof(value) + sum(map(weigh, value))
        case _ if dataclasses.is_dataclass(value):
            return sum(weigh(getattr(value, item.name)) for item in dataclasses.fields(value))
        case _:
            return sys.getsizeof(value)


def _shelf(share: float) -> LRUCache[str, tuple[Any, int]]:
    return LRUCache(share * config.cache_bytes(), getsizeof=lambda entry: entry[1])


_small, _results = _shelf(SMALL_SHARE), _shelf(1 - SMALL_SHARE)
_lock = threading.Lock()


def remember[**P, T](function: Callable[P, T]) -> Callable[P, T]:
    """Cache a pure, module-level function. Results are shared, not copied: never change one.

    A ``progress`` keyword is no part of the key. It hears 0 before any work starts, and nothing on a hit.
    """

    @functools.wraps(function)
    def remembered(*args: P.args, **kwargs: P.kwargs) -> T:
        named: dict[str, Any] = dict(kwargs)
        progress = named.pop("progress", None)
        key = digest(function.__module__, function.__qualname__, args, sorted(named.items()))
        with _lock:
            entry = _small.get(key) or _results.get(key)
        if entry is None:
            if progress:
                progress(0.0)
            result = function(*args, **kwargs)
            entry = result, TABLE_OVERHEAD + weigh(result)
            with _lock:
                if entry[1] <= _results.maxsize:
                    _results[key] = entry
                if entry[1] <= min(SMALL_BYTES, _small.maxsize):
                    _small[key] = entry
        return entry[0]

    return remembered


def forget_all() -> None:
    with _lock:
        _small.clear()
        _results.clear()
