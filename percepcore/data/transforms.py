"""The simple transforms that straighten a metric, or widen a model's pool of terms."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from percepcore.data.types import Metrics


@dataclass(frozen=True)
class Transform:
    label: str
    pattern: str
    """Names the transformed metric."""
    formula: str
    """The same in a spreadsheet."""
    function: Callable[[np.ndarray], np.ndarray]

    def name(self, metric: str) -> str:
        return self.pattern.format(metric)

    def __call__(self, values: np.ndarray) -> np.ndarray:
        """NaN where the transform is not defined."""
        with np.errstate(all="ignore"):
            result = self.function(np.asarray(values, dtype=float))
        return np.where(np.isfinite(result), result, np.nan)


TRANSFORMS = {
    "log": Transform("logarithm", "ln({})", "LN({})", np.log),
    "sqrt": Transform("square root", "sqrt({})", "SQRT({})", np.sqrt),
    "square": Transform("square", "({})²", "({})^2", np.square),
    "reciprocal": Transform("reciprocal", "1/({})", "1/({})", np.reciprocal),
}


def with_transforms(metrics: Metrics, wanted: Iterable[tuple[str, str]]) -> Metrics:
    """Add a column for each (metric, transform). Metrics that are not in the table are passed over."""
    columns, derived = {}, dict(metrics.derived)
    for metric, key in wanted:
        name = TRANSFORMS[key].name(metric)
        if metric in metrics.table and name not in metrics.table:
            columns[name] = TRANSFORMS[key](metrics.table[metric].to_numpy())
            derived[name] = (metric, key)
    if not columns:
        return metrics
    added = pd.DataFrame(columns, index=metrics.table.index)
    return replace(metrics, table=pd.concat([metrics.table, added], axis=1), derived=derived)
