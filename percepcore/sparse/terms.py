"""A term, and the inputs that it is computed from: metrics, and factors of a design."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import reduce

import numpy as np
import pandas as pd

from percepcore.data.transforms import TRANSFORMS


@dataclass(frozen=True)
class Input:
    """A metric or a factor, as the model saw it. A factor with two text ``levels`` is coded -1 and +1."""

    low: float
    high: float
    mean: float
    lower_quartile: float
    upper_quartile: float
    unit: str = ""
    levels: tuple[str, ...] = ()

    def words(self, value: float) -> str:
        return self.levels[int(value > 0)] if self.levels else f"{value:.4g} {self.unit}".strip()


@dataclass(frozen=True)
class Part:
    """An input, passed through transforms in turn, and then coded as (value - middle) / half_range."""

    input: str
    transforms: tuple[str, ...] = ()
    middle: float = 0.0
    half_range: float = 1.0

    def values(self, inputs: Mapping[str, np.ndarray]) -> np.ndarray:
        transformed = reduce(lambda values, key: TRANSFORMS[key](values), self.transforms, inputs[self.input])
        return (transformed - self.middle) / self.half_range


@dataclass(frozen=True)
class Term:
    """The product of its parts, and its place in a model."""

    name: str
    parts: tuple[Part, ...]
    coefficient: float
    mean: float
    had_gaps: bool = False
    """If so, the mean stands in for a gap, as it did in the fit. Otherwise a gap gives no prediction."""

    def values(self, inputs: Mapping[str, np.ndarray]) -> np.ndarray:
        """NaN for a gap."""
        return product(self.parts, inputs)


def product(parts: tuple[Part, ...], inputs: Mapping[str, np.ndarray]) -> np.ndarray:
    return reduce(np.multiply, (part.values(inputs) for part in parts))


def coded(column: pd.Series, levels: tuple[str, ...] = ()) -> np.ndarray:
    """A column as numbers, or as -1 and +1 if it has ``levels``. Anything else is a gap."""
    if pd.api.types.is_float_dtype(column) and not levels:
        return column.to_numpy()
    numbers = pd.to_numeric(column, errors="coerce").to_numpy(dtype=float, na_value=np.nan)
    if not levels:
        return np.where(np.isfinite(numbers), numbers, np.nan)
    words = level_keys(column)
    low, high = (level.strip().casefold() for level in levels)
    return np.select([words == low, words == high, np.abs(numbers) == 1], [-1.0, 1.0, numbers], np.nan)


def level_keys(column: pd.Series) -> np.ndarray:
    """Text without case or outer spaces. A gap is empty."""
    return np.array(["" if pd.isna(cell) else str(cell).strip().casefold() for cell in column.tolist()], dtype=object)
