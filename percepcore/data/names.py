"""When two names mean the same stimulus."""

import re
import unicodedata
from collections import Counter

import numpy as np
import pandas as pd

AUDIO_EXTENSION = re.compile(r"\.(wav|wave|flac|mp3|ogg|oga|opus|aif|aiff|aifc|m4a|aac|w64|caf|au)$", re.IGNORECASE)


def name_key(name: str) -> str:
    """The name without case, outer spaces or an audio extension."""
    return AUDIO_EXTENSION.sub("", unicodedata.normalize("NFC", name).strip()).strip().casefold()


def match(names: pd.Index, among: pd.Index) -> np.ndarray:
    """The position of each name in ``among``, or -1. An exact match wins; an ambiguous one is no match."""
    found = among.get_indexer(names)
    missing = np.flatnonzero(found < 0)
    if len(missing):
        free = np.setdiff1d(np.arange(len(among)), found)
        offered = _unique_keys(among, free)
        for key, position in _unique_keys(names, missing).items():
            found[position] = offered.get(key, -1)
    return found


def _unique_keys(names: pd.Index, positions: np.ndarray) -> dict[str, int]:
    keys = [name_key(name) for name in names[positions].tolist()]
    seen = Counter(keys)
    return {key: position for key, position in zip(keys, positions.tolist(), strict=True) if seen[key] == 1}
