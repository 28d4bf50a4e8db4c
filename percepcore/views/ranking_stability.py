"""How far a Monte Carlo ranking can be trusted. Each part is a list of blocks, or a sentence on why there are none."""

import numpy as np
import pandas as pd

from percepcore import measures
from percepcore.data import Progress, part, quote
from percepcore.figures import ranking as figures
from percepcore.measures.noise import jury_size, noises_for
from percepcore.measures.ranking import RULES
from percepcore.measures.stability import MAX_RANKED
from percepcore.measures.tally import TIE
from percepcore.study.cache import remember
from percepcore.views.blocks import Chart, Parts, Table
from percepcore.views.compare_basis import Basis, monte_carlo

CLEAR = 0.95
"""The share of draws that makes a lead clear."""
JURIES = (0.5, 1, 2, 4, 8)
"""As multiples of the real one."""
JURY_LINES = 4

_rank_ranges = remember(measures.rank_ranges)


def lead_sentence(rows: pd.DataFrame) -> str:
    """On the first of a ranked table. Metrics that give the very same order share their wins, and count as one."""
    twins, rival = _twins(rows), rival_in(rows)
    same = f"{quote(twins[1])} gives" if len(twins) == 2 else f"{len(twins) - 1:,} others give"
    who = "It wins" if len(twins) == 1 else f"{same} the same order, and together they win"
    wins = f"{who} {_percent(rows['p_best'][twins].sum())} of the draws"
    if rival is None:
        return f"{wins}, a clear lead."
    nearest = f"The nearest rival, {quote(rival)}, wins {_percent(rows['p_best'][rival])}."
    return f"{wins}, too few for a clear lead. {nearest}"


def rival_in(rows: pd.DataFrame) -> str | None:
    """The metric that most often beats the first of a ranked table, unless the first has a clear lead."""
    others = rows["p_best"].drop(_twins(rows))
    return others.idxmax() if others.sum() > 1 - CLEAR else None


def head_to_head(rhos: pd.DataFrame) -> Parts:
    if rhos.shape[1] < 2:
        return ["A head-to-head needs two metrics."]
    chances = measures.head_to_head(rhos)
    caption = "The share of draws in which the row's metric has the stronger rho. A tie counts half; 50% is even."
    return [
        Chart("Head to head", figures.head_to_head_chart(chances), caption),
        Table("Chance that the row beats the column", chances.rename_axis("Metric")),
    ]


def rank_ranges(basis: Basis, progress: Progress) -> Parts:
    if basis.drawing.noise == "stimuli":
        return ["Resampling stimuli leaves their scores as they are, so their ranks do not move."]
    if len(basis.groupings) > MAX_RANKED:
        return [f"Ranges of ranks are given for up to {MAX_RANKED:,} stimuli."]
    ranges = _rank_ranges(basis.scores, basis.metrics, **basis.draw_settings, progress=progress)
    caption = (
        f"The jury settled the rank of {(ranges['low'] == ranges['high']).sum():,} of {len(ranges):,} stimuli. Each "
        "bar holds 95% of a stimulus's draws: where bars overlap, a metric should not be blamed for another order."
    )
    frame = ranges.set_axis([basis.scores.label, "Rank", "Rank, from", "Rank, to"], axis=1).rename_axis("Stimulus")
    return [Chart("Each stimulus's range of ranks", figures.rank_ranges_chart(ranges), caption), Table("Ranks", frame)]


def settling(rhos: pd.DataFrame) -> Parts:
    path = measures.settling(rhos.iloc[:, 0]).set_axis(["Minimum", "5th percentile"], axis=1).rename_axis("Draws")
    early = path.index[path.index >= len(rhos) / 50][0]
    low, steady = (path.loc[early] - path.iloc[-1]).abs()
    caption = (
        f"From {early:,} to {len(rhos):,} draws, the minimum of {quote(rhos.columns[0])} fell by {low:.3f}, and its "
        f"5th percentile moved by {steady:.3f}. A minimum can only fall as draws are added; a percentile settles."
    )
    return [
        Chart("The leader's rho as draws are added", figures.settling_chart(path), caption),
        Table("By number of draws", path),
    ]


def can_resize(basis: Basis) -> bool:
    return "se" in noises_for(basis.scores) and jury_size(basis.scores) > 0


def other_jury(basis: Basis, progress: Progress) -> Parts:
    if not can_resize(basis):
        return ["To try another size of jury, the scores need a spread and a number of listeners."]
    now, wanted = jury_size(basis.scores), basis.drawing.listeners
    sizes = sorted({wanted, *(max(2, round(now * times)) for times in JURIES)})
    draws, seed, results = basis.drawing.draws, basis.drawing.seed, {}
    for step, size in enumerate(sizes):
        share = part(progress, step / len(sizes), (step + 1) / len(sizes))
        results[size] = monte_carlo(basis.scores, basis.metrics, draws, seed, listeners=size, progress=share)
    rows = results[wanted].ranked(basis.drawing.rule)
    chances = pd.DataFrame({size: result.table["p_best"] for size, result in results.items()}).dropna()
    shown = list(dict.fromkeys([rows.index[0], *chances.max(axis=1).nlargest(JURY_LINES).index]))[:JURY_LINES]
    chances = chances.loc[shown].T.rename_axis(index="Listeners", columns=None)
    caption = (
        f"With {wanted:,} listeners instead of {now:,g}, {quote(rows.index[0])} would lead. {lead_sentence(rows)} "
        "This scales the standard errors and takes today's scores as the truth, so it is a hopeful guess: a real "
        "jury would also move the scores."
    )
    return [
        Chart("With another size of jury", figures.jury_chart(chances), caption),
        Table("Chance of being best", chances),
    ]


def _twins(rows: pd.DataFrame) -> pd.Index:
    found = rows[[*RULES, "p_best"]].to_numpy()
    return rows.index[(np.abs(found - found[0]) <= TIE).all(axis=1)]


def _percent(share: float) -> str:
    """Rounded down, so that nothing short of certain reads as 100%."""
    return f"{np.floor(100 * share + 1e-9):.0f}%"
