"""The page "Monte Carlo ranking": which metrics order the stimuli best, however the jury's noise falls."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from percepcore import measures
from percepcore.data import Progress, part, quiet, quote
from percepcore.figures.ranking import distributions_chart, groups_chart
from percepcore.measures.join import Where
from percepcore.measures.ranking import RULES
from percepcore.study.cache import remember
from percepcore.study.study import Study
from percepcore.views import ranking_stability as stability
from percepcore.views.blocks import Chart, Section, Table
from percepcore.views.compare_basis import (
    LEADERS,
    Basis,
    basis_of,
    group_leaders,
    group_remarks,
    warnings_on,
    with_luck,
)
from percepcore.views.compare_columns import metric_table
from percepcore.views.titles import TITLES

NOISE_NAMES = {
    "se": "Standard error",
    "sd": "SD of the ratings (as printed)",
    "listeners": "Resample listeners",
    "stimuli": "Resample stimuli",
}
NOISE_STEPS = {
    "se": "shifts every score at random by its standard error",
    "sd": "shifts every score at random by the standard deviation of its ratings",
    "listeners": "scores a new jury, picked at random from the real listeners",
    "stimuli": "picks a new set of stimuli at random from the real ones",
}
RULE_NAMES = {"p05": "5th percentile", "min": "Minimum (minimax)", "mean": "Mean", "max": "Maximum (best case)"}
SHOWN = ("min", "p05", "mean", "max", "p_best", "direction", "passes", "n")
DIRECTIONS = {1: "Rises", -1: "Falls"}
THESE_STIMULI = (
    "A clear lead means that another jury would choose the same metric for these stimuli. On other stimuli another "
    "might lead: “Compare measures” tests that, and so does the noise “Resample stimuli”."
)
NO_SPREAD = (
    "These scores have no spread, so the jury's own uncertainty cannot be simulated: for that, upload the raw answers, "
    "or a summary with SD and n. Resampling the stimuli still works."
)

rho_draws = remember(measures.rho_draws)


@dataclass(frozen=True, eq=False)
class Outcome:
    """For all the stimuli, or one group."""

    ranking: measures.Ranking
    luck: pd.DataFrame
    rule: str

    @cached_property
    def rows(self) -> pd.DataFrame:
        """Best first."""
        rows = with_luck(self.ranking.ranked(self.rule), self.luck)
        return rows.assign(place=np.arange(1, len(rows) + 1), direction=rows["direction"].map(DIRECTIONS))

    @property
    def ranked(self) -> pd.Index:
        return self.rows.index[: len(self.luck)]


@dataclass(frozen=True, eq=False)
class Findings:
    basis: Basis
    pooled: Outcome
    groups: dict[str, Outcome]
    rhos: pd.DataFrame
    """The leaders' draws."""
    notes: list[str]

    @property
    def outcomes(self) -> list[tuple[str, Outcome]]:
        return [*self.groups.items(), ("All stimuli", self.pooled)]


def findings(basis: Basis, progress: Progress = quiet) -> Findings:
    def outcome(where: Where, progress: Progress) -> Outcome:
        ranking = basis.ranking(where, part(progress, 0, 0.8))
        return Outcome(ranking, basis.luck("spearman", where, part(progress, 0.8, 1)), basis.drawing.rule)

    split = 0.9 if basis.groups is None else 0.45
    pooled = outcome(None, part(progress, 0, split))
    groups, left_out = basis.by_group(outcome, part(progress, split, 0.9))
    leaders, rival = pooled.ranked[:LEADERS].tolist(), stability.rival_in(pooled.rows)
    if rival is not None and rival not in leaders:
        leaders[-1] = rival
    rhos = rho_draws(
        basis.scores, basis.metrics, sorted(leaders), **basis.draw_settings, progress=part(progress, 0.9, 1)
    )
    remarks = group_remarks({group: each.rows for group, each in groups.items()})
    if rival is None and len(leaders) > 1 and basis.drawing.noise != "stimuli":
        remarks.append(THESE_STIMULI)
    return Findings(basis, pooled, groups, rhos[leaders], [*basis.notes, *pooled.ranking.notes, *left_out, *remarks])


def answer(found: Findings) -> str:
    rows, rule = found.pooled.rows, found.pooled.rule
    leader = rows.iloc[0]
    said = [NO_SPREAD] if found.basis.scores.table[["se", "sd"]].isna().all(axis=None) else []
    value = f"{RULES[rule]} of rho: {leader[rule]:.2f}"
    if len(found.pooled.ranked) == 1:
        said.append(f"{quote(leader.name)} is the only metric to rank ({value}).")
    else:
        said += [f"{quote(leader.name)} orders the stimuli best ({value}).", stability.lead_sentence(rows)]
    said += warnings_on(leader, len(found.basis.groupings), found.pooled.luck)
    return " ".join([*said, *group_leaders({group: each.rows for group, each in found.groups.items()})])


def distributions(found: Findings) -> Chart:
    figure = distributions_chart(found.rhos, found.pooled.rows.loc[found.rhos.columns])
    return Chart("Rho over the draws", figure, f"{draws_sentence(found.basis)} Further right is better.")


def by_group(found: Findings) -> Chart:
    """Every group's winner is drawn first, then every runner-up."""
    outcomes, rule = found.outcomes, found.pooled.rule
    places = pd.concat([each.rows["place"].iloc[: min(LEADERS, len(each.luck))] for _, each in outcomes])
    shown = places.sort_values(kind="stable").index.unique()[:LEADERS]
    values = pd.concat([each.rows[rule].reindex(shown).rename(group) for group, each in outcomes], axis=1)
    caption = "Each group is ranked on its own. Further right is better; a wide spread means a metric suits only some."
    return Chart("The leaders in each group", groups_chart(values, f"{RULES[rule].capitalize()} of rho"), caption)


def shortlist(found: Findings) -> Table:
    """The leaders for each group, and for all the stimuli."""
    size, rule = found.basis.drawing.size, found.pooled.rule
    rows = pd.concat([each.rows.loc[each.ranked[:size]].assign(group=group) for group, each in found.outcomes])
    caption = f"In the order of the {RULES[rule]}."
    if rule in ("min", "max"):
        caption += " It rests on one draw, so another seed may change this order; the 5th percentile is steadier."
    columns = [*(["group", "place"] if found.groups else []), *SHOWN]
    return metric_table("Shortlist", rows, columns, caption, marked=not found.groups)


def table(found: Findings) -> Table:
    return metric_table("All metrics", found.pooled.rows, ["place", *SHOWN, "spearman"], "The best of each is marked.")


def section(study: Study, progress: Progress = quiet) -> Section:
    basis = basis_of(study)
    found = findings(basis, part(progress, 0, 0.3))
    parts = [
        *stability.head_to_head(found.rhos),
        *stability.rank_ranges(basis, part(progress, 0.3, 0.4)),
        *stability.settling(found.rhos),
        *stability.other_jury(basis, part(progress, 0.4, 1)),
    ]
    blocks = [
        *([by_group(found)] if found.groups else []),
        distributions(found),
        shortlist(found),
        *(each for each in parts if not isinstance(each, str)),
        table(found),
    ]
    method = (
        f"Metrics were ranked by the {RULES[basis.drawing.rule]} of Monte Carlo Spearman's rho (Pearce et al., 2016). "
        f"{draws_sentence(basis)} All metrics met the same draws, each on the stimuli that it has, with rho turned by "
        "its direction."
    )
    return Section(TITLES["ranking"], answer(found), blocks, found.notes, method)


def draws_sentence(basis: Basis) -> str:
    drawing = basis.drawing
    joint = (
        ", with the scores' errors correlated" if drawing.noise == "se" and basis.scores.covariance is not None else ""
    )
    return f"Each of {drawing.draws:,} draws (seed {drawing.seed}) {NOISE_STEPS[drawing.noise]}{joint}."
