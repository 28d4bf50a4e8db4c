"""The page "Compare measures": which metric fits the scores best, by each measure."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from percepcore import measures
from percepcore.data import DataError, Metrics, Progress, Scores, count, part, quiet, quote
from percepcore.figures.compare_leaders import leaderboard_chart, places_chart
from percepcore.measures.comparison import ERRORS, EXTRAS, MEASURES, merit
from percepcore.measures.join import Where
from percepcore.measures.significance import SHUFFLES, tie_test
from percepcore.study.cache import remember
from percepcore.study.study import Study
from percepcore.views.blocks import Chart, Section, Table
from percepcore.views.compare_basis import (
    LEADERS,
    Basis,
    basis_of,
    compare,
    group_leaders,
    group_remarks,
    warnings_on,
    with_luck,
)
from percepcore.views.compare_closer import closer_look
from percepcore.views.compare_columns import metric_table, winners
from percepcore.views.ranking import draws_sentence
from percepcore.views.titles import TITLES

MAPPING_NAMES = {"linear": "Straight line", "none": "None: as given", "cubic": "Monotone cubic", "logistic": "Logistic"}
PAPER = ("rmse", "rmse_star", "pearson", "spearman", "max", "min")
"""The columns of Pearce's Table 1."""
MORE = {
    "intervals": ("Intervals of r and RMSE", ("pearson_low", "pearson_high", "rmse_low", "rmse_high")),
    "outliers": ("Outlier ratio", ("outlier_ratio", "outlier_ratio_low", "outlier_ratio_high")),
    "kendall": ("Kendall's tau", ("kendall",)),
    "auc": ("Krasula's two AUCs", ("auc_different", "auc_better")),
    "tests": ("Tests against the leader and luck", ("p_value", "passes")),
}
OUTLOOKS = {
    "pearson": ("Pearson's r", "asks only for a straight line, of any slope and offset"),
    "rmse": ("RMSE", "counts the size of each error, on whichever stimuli a metric has"),
    "rmse_star": ("RMSE*", "forgives errors within the scores' intervals"),
    "spearman": ("Spearman's rho", "looks only at the order, so it forgives a curve"),
    "p05": ("Monte Carlo's 5th percentile", "forgives a curve, and also orders that the jury left unsettled"),
}
"""Why a measure may choose another metric than the rest."""
LINES = 7


@dataclass(frozen=True, eq=False)
class Findings:
    basis: Basis
    comparison: measures.Comparison
    by: str
    ties: pd.DataFrame
    luck_by: str
    luck: pd.DataFrame
    ceiling: float
    ranking: measures.Ranking | None
    groups: dict[str, pd.DataFrame]
    """Each group's table, best first."""
    notes: list[str]

    @cached_property
    def rows(self) -> pd.DataFrame:
        """Everything about each metric, best first."""
        ranked = self.comparison.ranked(self.by)
        drawn = [self.ranking.table[["min", "p05", "max"]]] if self.ranking else []
        rows = pd.concat([ranked, self.ties, self.luck, *drawn], axis=1)
        flags = {name: rows[name].eq(True) for name in ("tied", "passes")}
        return rows.assign(place=np.arange(1, len(rows) + 1), **flags)

    @property
    def ranked(self) -> pd.Index:
        return self.rows.index[self.rows["undefined"] == ""]


def findings(basis: Basis, progress: Progress = quiet) -> Findings:
    scores, metrics, mapping = basis.scores, basis.metrics, basis.comparing.mapping
    extras = tuple(extra for extra in EXTRAS if extra in basis.comparing.extras)
    comparison = compare(scores, metrics, mapping, extras=extras, where=None, progress=part(progress, 0, 0.3))
    by = basis.comparing.by if comparison.table[basis.comparing.by].notna().any() else "pearson"
    ties = _ties(scores, metrics, mapping, extras, by, progress=part(progress, 0.3, 0.4))
    # A fitted curve flatters r, but leaves rho as it is.
    luck_by = "pearson" if by != "spearman" and mapping in ("none", "linear") else "spearman"
    luck = basis.luck(luck_by, None, part(progress, 0.4, 0.5))
    ranking = basis.ranking(None, part(progress, 0.5, 0.8)) if scores.table["se"].notna().any() else None

    def in_group(where: Where, progress: Progress) -> pd.DataFrame:
        rows = compare(scores, metrics, mapping, where=where, progress=part(progress, 0, 0.7)).ranked(by)
        if rows[by].isna().all():
            raise DataError(f"Its stimuli give no {MEASURES[by]} under this mapping.")
        return with_luck(rows, basis.luck(luck_by, where, part(progress, 0.7, 1)))

    groups, left_out = basis.by_group(in_group, part(progress, 0.8, 1))
    notes = [*basis.notes, *comparison.notes, *left_out, *group_remarks(groups)]
    ceiling = _ceiling(scores, comparison.data.stimuli)
    return Findings(basis, comparison, by, ties, luck_by, luck, ceiling, ranking, groups, notes)


@remember
def _ties(
    scores: Scores, metrics: Metrics, mapping: str, extras: tuple[str, ...], by: str, *, progress: Progress
) -> pd.DataFrame:
    return measures.tied_for_best(compare(scores, metrics, mapping, extras=extras, where=None), by, progress=progress)


_ceiling = remember(measures.noise_ceiling)


def answer(found: Findings) -> str:
    leader, tied = found.rows.iloc[0], found.ties.index[found.ties["tied"]][1:]
    value = f"{leader[found.by]:.3g}" if found.by in ERRORS else f"{leader[found.by]:.2f}"
    fit = f"{MEASURES[found.by]} = {value}"
    stimuli = len(found.comparison.data.rows)
    first = f"with {fit}" if len(found.ties) == 1 else f"best ({fit}){_rivals(tied, stimuli)}"
    warnings = warnings_on(leader, stimuli, found.luck)
    return " ".join([f"{quote(leader.name)} fits the scores {first}.", *warnings, *group_leaders(found.groups)])


def leaderboard(found: Findings) -> Chart:
    rows, by = found.rows.iloc[: min(LEADERS, len(found.ties))], found.by
    sign = np.where(rows[by] < 0, -1, 1)
    ends = rows.reindex(columns=[f"{by}_low", f"{by}_high"]).to_numpy() * sign[:, None]
    low, high = np.sort(ends).T
    luck = rows["line"] if by == found.luck_by else np.nan
    leaders = pd.DataFrame({"value": rows[by] * sign, "low": low, "high": high, "tied": rows["tied"], "luck": luck})
    title = f"{MEASURES[by]} (less is better)" if by in ERRORS else f"Strength of {MEASURES[by]}"
    caption = (
        f"Luck line: against shuffled scores, the best of {count(len(found.luck), 'metric')} reaches "
        f"{MEASURES[found.luck_by]} of {found.luck['line'].min():.2f} one time in 20."
    )
    if np.isfinite(found.ceiling):
        caption += (
            f" Noise ceiling: with scores as noisy as these, a perfect metric can expect r of {found.ceiling:.2f}."
        )
    if np.isfinite(low).any():
        caption += " Bars are 95% intervals."
    if not rows["tied"].is_monotonic_decreasing:
        caption += " A metric much like the leader can be told from it by a smaller gap than one that errs elsewhere."
    return Chart(
        "The leading metrics", leaderboard_chart(leaders, title, found.ceiling if by == "pearson" else np.nan), caption
    )


def table(found: Findings) -> Table:
    more = [column for key, (_, columns) in MORE.items() if key in found.basis.comparing.extras for column in columns]
    place = ["place"] if len(found.rows) > LEADERS else []
    caption = f"The best of each measure is marked. {_mapping_sentence(found)}"
    if found.ranking:
        caption += f" Max. and Min. rho are by Monte Carlo. {draws_sentence(found.basis)}"
    return metric_table("Goodness of fit", found.rows, [*place, "n", *PAPER, "tied", *more], caption)


def places(found: Findings) -> Chart:
    """Each measure's winner is drawn, and then as many of the leaders as can be told apart."""
    keys = [key for key in OUTLOOKS if key in found.rows and found.rows[key].notna().any()]
    merits = pd.DataFrame({OUTLOOKS[key][0]: merit(found.rows[key]) for key in keys}, found.rows.index)
    placed = merits.rank(method="min", ascending=False)
    shown = list(dict.fromkeys([found.ranked[0], *placed.idxmin(), *found.ranked[:LINES]]))[:LINES]
    return Chart("How each measure ranks the leaders", places_chart(placed.loc[shown]), _disagreement(found, keys))


def by_group(found: Findings) -> list[Table]:
    if not found.groups:
        return []
    sizes = found.basis.groupings[found.basis.comparing.group_by].value_counts()
    columns = {f"All {len(found.comparison.data.rows):,} stimuli": found.rows[found.by]}
    columns |= {f"{group} ({sizes[group]:,})": rows[found.by] for group, rows in found.groups.items()}
    frame = pd.DataFrame(columns).loc[found.ranked].rename_axis("Metric")
    best = {header: winners(values).tolist() for header, values in columns.items()}
    # Every group's winner comes to the top, where it is seen.
    first = frame.index.isin([names[0] for names in best.values() if names])
    title = f"{MEASURES[found.by]} by {quote(found.basis.comparing.group_by)}"
    caption = "Each group is fitted on its own; its number of stimuli is in brackets. The groups' winners come first."
    return [Table(title, pd.concat([frame[first], frame[~first]]), caption, best)]


def section(study: Study, progress: Progress = quiet) -> Section:
    found = findings(basis_of(study), progress)
    closer = closer_look(found.basis, found.ranked)
    blocks: list[Chart | Table] = [leaderboard(found), table(found), *by_group(found), places(found)]
    blocks += [*closer.charts, closer.transforms]
    return Section(TITLES["compare"], answer(found), blocks, [*found.notes, closer.shape], _method(found))


def _rivals(tied: pd.Index, stimuli: int) -> str:
    if len(tied) == 0:
        return ", clearly ahead of the rest"
    if len(tied) > LEADERS:
        return f", but {stimuli:,} stimuli are too few to rule out {len(tied):,} others"
    others = f"{quote(tied[0])} is" if len(tied) == 1 else f"{len(tied):,} others are"
    return f"; {others} too close to separate, and might lead on other stimuli"


def _disagreement(found: Findings, keys: list[str]) -> str:
    leader = found.ranked[0]
    chosen = {key: winners(found.rows[key]) for key in keys}
    agree = [OUTLOOKS[key][0] for key in keys if leader in chosen[key]]
    if len(agree) == len(keys):
        return f"Every measure puts {quote(leader)} first."
    named = " and ".join(filter(None, [", ".join(agree[:-1]), agree[-1]]))
    said = [f"The measures disagree. {quote(leader)} comes first by {named}."]
    for key in keys:
        if leader not in chosen[key]:
            said.append(f"{OUTLOOKS[key][0]} {OUTLOOKS[key][1]}: it prefers {quote(chosen[key][0])}.")
    return " ".join(said)


def _mapping_sentence(found: Findings) -> str:
    mapping, d = found.comparison.settings["mapping"], found.comparison.settings["d"]
    how = "Metrics are taken as given" if mapping == "none" else f"Each metric has its own {mapping} mapping"
    return f"{how}, so RMSE allows for d = {d} fitted parameters."


def _method(found: Findings) -> str:
    test = tie_test(found.by, found.comparison.settings["mapping"])
    return (
        f"Against the scores of {len(found.comparison.data.rows):,} stimuli, the metrics ({len(found.luck):,}) were "
        f"ranked by {MEASURES[found.by]}, with measures as in Pearce et al. (2016). {_mapping_sentence(found)} "
        f"Each was compared with the leader by {test}, "
        f"two-sided at 5% with Holm's correction. The luck line is the 95th percentile of the best "
        f"{MEASURES[found.luck_by]} over {SHUFFLES} shuffles of the scores (seed {found.basis.drawing.seed})."
        + (f" {draws_sentence(found.basis)}" if found.ranking else "")
    )
