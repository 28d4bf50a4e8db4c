"""Monte Carlo Spearman's rho (Pearce et al. 2016, section 3; Curran 2014). All metrics meet the same draws.

Rho is turned by each metric's ``direction``, so that more is always better.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from percepcore.data import Metrics, Progress, Scores, quiet
from percepcore.data.limits import check_limit
from percepcore.measures.correlation import direction
from percepcore.measures.join import Joined, Where, check_choice, fewer_stimuli, join
from percepcore.measures.noise import Noise, check_draws, make_noise
from percepcore.measures.rho import ResampledRho, Rho
from percepcore.measures.tally import Tally

RULES = {"p05": "5th percentile", "min": "minimum", "mean": "mean", "max": "maximum"}
MAX_RHOS, MAX_KEPT_RHOS = 2_000_000_000, 50_000_000


@dataclass(frozen=True, eq=False)
class Ranking:
    table: pd.DataFrame
    """By metric, in the order given: ``n``, ``direction``, ``spearman`` (signed, of the scores as they are), ``min``,
    ``p05``, ``mean``, ``max``, ``p_best`` and ``undefined``."""
    settings: Mapping[str, Any]
    notes: tuple[str, ...]

    def ranked(self, by: str = "p05") -> pd.DataFrame:
        """The table, best first. "min" is the paper's minimax, and "max" its best case. The mean breaks ties."""
        check_choice("rule", by, RULES)
        return self.table.iloc[np.lexsort((-self.table["mean"], -self.table[by]))]


def monte_carlo(
    scores: Scores,
    metrics: Metrics,
    draws: int = 5000,
    seed: int = 0,
    *,
    noise: str = "se",
    listeners: float | None = None,
    where: Where = None,
    progress: Progress = quiet,
) -> Ranking:
    """``noise`` is "se", "sd", "listeners" or "stimuli". ``listeners`` tries another size of jury."""
    check_draws(draws, seed)
    data = join(scores, metrics, where)
    check_limit(draws * len(data.x), MAX_RHOS, "draws times metrics", "Ask for fewer draws.")
    source = make_noise(data, noise, listeners)
    rho, observed = _turned_rho(data, source, noise)
    tally = Tally(rho.scale, draws, source.block, rho.dtype)
    for block in source.blocks(draws, seed, progress):
        tally.add(rho(block), len(block))
    summary = tally.columns()
    table = data.table({"direction": direction(observed), "spearman": observed, **summary})
    settings = {"draws": draws, "seed": seed, "noise": noise, "listeners": listeners, "where": dict(where or {})}
    return Ranking(table, settings, (*data.notes, *source.notes, *fewer_stimuli(data.names, data.n, summary["p05"])))


def rho_draws(
    scores: Scores,
    metrics: Metrics,
    names: Sequence[str],
    draws: int = 5000,
    seed: int = 0,
    *,
    noise: str = "se",
    listeners: float | None = None,
    where: Where = None,
    progress: Progress = quiet,
) -> pd.DataFrame:
    """Draws by metrics: for a few metrics, every rho that ``monte_carlo`` summarises under the same arguments."""
    check_draws(draws, seed)
    check_limit(draws * len(names), MAX_KEPT_RHOS, "draws times metrics to keep", "Name fewer metrics.")
    data = join(scores, metrics, where).only(list(names))
    source = make_noise(data, noise, listeners)
    rho, _ = _turned_rho(data, source, noise)
    found, start = np.empty((len(data.x), draws)), 0
    for block in source.blocks(draws, seed, progress):
        for rows, values in rho(block):
            found[rows, start : start + len(block)] = values
        start += len(block)
    return pd.DataFrame((found.T * rho.scale).round(14), columns=data.names)


def _turned_rho(data: Joined, source: Noise, noise: str) -> tuple[Rho | ResampledRho, np.ndarray]:
    """What measures a block of draws, with each metric turned by its direction; and the plain, signed rho."""
    rho = Rho(data.x, like=source.draw(1, (0, 0))[0] if source.steady else None)
    observed = rho.observed(data.y).round(14)
    turn = direction(observed)[:, None].astype(np.float32)
    rho.ranks *= turn
    return ResampledRho(data.x * turn, data.y) if noise == "stimuli" else rho, observed
