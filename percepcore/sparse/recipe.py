"""What the user asks of a fit."""

import operator
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from numbers import Real

from percepcore.data import DataError, quote

RECIPES = ("refit", "paper")
TERM_TRANSFORMS = ("square", "log", "sqrt")
MAX_TERMS = 500


@dataclass(frozen=True)
class Recipe:
    """The arguments of ``fit_sparse``. Lists become tuples, and a lone name becomes a tuple of one."""

    alpha: float = 1.0
    max_terms: int = 10
    folds: int = 8
    recipe: str = "refit"
    seed: int = 0
    only: Sequence[str] = ()
    """If not empty, the only metrics that enter the pool."""
    factors: Sequence[str] | None = None
    """The design's factors. By default, the columns that come with the metrics and look like a two-level design."""
    interactions: int = 1
    """The most factors in one term."""
    transforms: Sequence[str] = ()
    include: Sequence[str] = ()
    exclude: Sequence[str] = ()
    signs: Mapping[str, int] = field(default_factory=dict)
    groups: str | Mapping[str, str] | None = None
    """A column that describes the stimuli, or each stimulus's group. A group is held out whole."""
    standard_first: bool = True
    """Whether the refit recipe uses the sounds' bands and descriptors only if the other terms cannot do as well."""

    def __post_init__(self) -> None:
        for name in ("only", "factors", "transforms", "include", "exclude"):
            value = getattr(self, name)
            if value is not None:
                object.__setattr__(self, name, (value,) if isinstance(value, str) else tuple(value))
        for name, least in (("max_terms", 1), ("folds", 2), ("seed", 0), ("interactions", 1)):
            value = getattr(self, name)
            if not hasattr(value, "__index__") or value < least:
                raise DataError(f"{name} is {quote(value)}. Give a whole number from {least} up.")
            object.__setattr__(self, name, operator.index(value))
        if not isinstance(self.alpha, Real) or not 0 <= float(self.alpha) <= 1:
            raise DataError(f"alpha is {quote(self.alpha)}. Give a number from 0 (ridge) to 1 (lasso).")
        object.__setattr__(self, "alpha", float(self.alpha))
        object.__setattr__(self, "standard_first", bool(self.standard_first))
        if self.recipe not in RECIPES:
            raise DataError(f"There is no recipe {quote(self.recipe)}. Choose “refit” or “paper”.")
        for key in set(self.transforms) - set(TERM_TRANSFORMS):
            raise DataError(f"There is no transform {quote(key)}. Choose from “square”, “log” and “sqrt”.")
        self._check_control()

    def _check_control(self) -> None:
        for name, sign in self.signs.items():
            if sign not in (1, -1):
                raise DataError(f"The sign of {quote(name)} is {quote(sign)}. Give +1 or -1.")
        if self.signs and self.alpha == 0:
            raise DataError("Signs cannot be fixed at alpha 0. Raise alpha, or free the signs.")
        for name in set(self.include) & set(self.exclude):
            raise DataError(f"{quote(name)} is both always included and banned. Choose one.")
        if self.alpha and len(set(self.include)) > self.max_terms:
            raise DataError(
                f"{len(set(self.include))} terms are always included, but at most {self.max_terms} are allowed. "
                "Allow more terms, or include fewer."
            )
