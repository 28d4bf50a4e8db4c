"""What "Compare measures" and "Monte Carlo ranking" both start from: the choices, the data and its groups."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from percepcore import measures
from percepcore.data import DataError, Metrics, Progress, Scores, align, count, part, quote
from percepcore.measures.comparison import MEASURES
from percepcore.measures.join import FEWEST, Where, fewer_stimuli
from percepcore.measures.mappings import MAPPINGS
from percepcore.measures.noise import noises_for
from percepcore.measures.ranking import RULES
from percepcore.study.cache import remember
from percepcore.study.reading import metrics_of
from percepcore.study.scoring import scores_of
from percepcore.study.study import Settings, Study
from percepcore.views.blocks import Table

LEADERS = 12
"""How many metrics a chart shows."""
TABLE_ROWS = 25
MOST_GROUPS, NAMED_GROUPS = 30, 3
LIMITS = {"draws": (100, 100_000), "seed": (0, 10**9), "size": (1, 50), "listeners": (2, 10_000)}


@dataclass(frozen=True)
class Comparing(Settings):
    KEY = "compare"
    mapping: str = "linear"
    by: str = "pearson"
    extras: tuple[str, ...] = ()
    group_by: str = ""
    search: str = ""
    inspected: str = ""


@dataclass(frozen=True)
class Drawing(Settings):
    KEY = "ranking"
    noise: str = "se"
    rule: str = "p05"
    draws: int = 5000
    seed: int = 0
    size: int = 5
    """Of the shortlist."""
    listeners: int = 40
    """In the what-if."""


compare = remember(measures.compare)
monte_carlo = remember(measures.monte_carlo)
luck_line = remember(measures.luck_line)


@dataclass(frozen=True, eq=False)
class Basis:
    """The choices here all fit the data: a stored one that does not has given way to one that does."""

    scores: Scores
    metrics: Metrics
    groupings: pd.DataFrame
    """By stimulus, the descriptive columns that form groups."""
    comparing: Comparing
    drawing: Drawing

    @property
    def groups(self) -> pd.Series | None:
        return self.groupings[self.comparing.group_by] if self.comparing.group_by else None

    @property
    def draw_settings(self) -> dict[str, Any]:
        return {"draws": self.drawing.draws, "seed": self.drawing.seed, "noise": self.drawing.noise}

    @property
    def notes(self) -> list[str]:
        excluded = self.scores.settings.get("exclude", ())
        left_out = f"The scores leave out {count(len(excluded), 'listener')}." if excluded else ""
        return list(filter(None, [self.metrics.audio.get("caveat"), *self.metrics.notes, left_out]))

    def ranking(self, where: Where, progress: Progress) -> measures.Ranking:
        return monte_carlo(self.scores, self.metrics, **self.draw_settings, where=where, progress=progress)

    def luck(self, by: str, where: Where, progress: Progress) -> pd.DataFrame:
        return luck_line(self.scores, self.metrics, by, self.drawing.seed, where=where, progress=progress)

    def by_group[T](
        self, analyse: Callable[[Where, Progress], T], progress: Progress
    ) -> tuple[dict[str, T], list[str]]:
        """Each group's result, and a note for each group that has none."""
        found, notes = {}, []
        levels = [] if self.groups is None else sorted(self.groups.dropna().unique())
        for step, level in enumerate(levels):
            share = part(progress, step / len(levels), (step + 1) / len(levels))
            try:
                found[level] = analyse({self.comparing.group_by: level}, share)
            except DataError as error:
                notes.append(f"No result for {quote(level)}. {error}")
        if self.groups is not None and (loose := int(self.groups.isna().sum())):
            notes.append(f"In no group, and so only in the pooled result: {count(loose, 'stimulus', 'stimuli')}.")
        return found, notes


def basis_of(study: Study) -> Basis:
    scores, metrics = scores_of(study), metrics_of(study)
    groupings, comparing, drawing = _groupings(scores, metrics), study.get(Comparing), study.get(Drawing)
    comparing = _fitted(comparing, mapping=MAPPINGS, by=measures_for(scores), group_by=["", *groupings])
    drawing = _fitted(drawing, noise=noises_for(scores), rule=RULES)
    within: dict[str, Any] = {name: min(max(getattr(drawing, name), low), high) for name, (low, high) in LIMITS.items()}
    return Basis(scores, metrics, groupings, comparing, replace(drawing, **within))


def measures_for(scores: Scores) -> dict[str, str]:
    return {key: name for key, name in MEASURES.items() if key != "rmse_star" or scores.table["ci95"].notna().any()}


def warnings_on(leader: pd.Series, stimuli: int, luck: pd.DataFrame) -> list[str]:
    """What must be said of a winner, from its row of a result's table."""
    said = []
    if leader["n"] < stimuli:
        said.append(f"It has values for only {leader['n']:,} of the {stimuli:,} stimuli.")
    if not luck["passes"].any():
        said.append("But no metric passes the luck line: shuffled scores often fit as well.")
    elif not luck.loc[leader.name, "passes"]:
        said.append("But it does not pass the luck line.")
    return said


def group_leaders(ranked: Mapping[str, pd.DataFrame]) -> list[str]:
    """From each group's table, best first. Groups are small, so luck goes far in them."""
    lucky = [group for group, rows in ranked.items() if not rows["passes"].iloc[0]]
    if len(ranked) > NAMED_GROUPS:
        leaders = count(len({rows.index[0] for rows in ranked.values()}), "leader")
        doubt = f"; in {count(len(lucky), 'group')} the lead could be luck" if lucky else ""
        return [f"The {len(ranked)} groups have {leaders} between them{doubt}."]
    return [
        f"In the group {quote(group)}, {quote(rows.index[0])} leads{', which could be luck' * (group in lucky)}."
        for group, rows in ranked.items()
    ]


def with_luck(rows: pd.DataFrame, luck: pd.DataFrame) -> pd.DataFrame:
    return rows.assign(passes=luck["passes"].reindex(rows.index, fill_value=False))


def group_remarks(ranked: Mapping[str, pd.DataFrame]) -> list[str]:
    defined = {group: rows["n"][rows["undefined"] == ""] for group, rows in ranked.items()}
    remarks = {group: fewer_stimuli(n.index, n.to_numpy(), -np.arange(len(n))) for group, n in defined.items()}
    return [f"In the group {quote(group)}: {remark}" for group, found in remarks.items() for remark in found]


def searched(table: Table, search: str) -> Table:
    """Only the metrics whose names hold the text are shown. They come first in a download, which keeps them all."""
    if not search.strip() or len(table.frame) <= LEADERS:
        return replace(table, most_rows=TABLE_ROWS)
    found = table.frame.index.str.contains(search.strip(), case=False, regex=False)
    frame = pd.concat([table.frame[found], table.frame[~found]])
    caption = f"{count(int(found.sum()), 'metric')} found for {quote(search.strip())}."
    return replace(table, frame=frame, caption=caption, most_rows=min(int(found.sum()), TABLE_ROWS))


def _fitted(chosen: Any, **options: Collection[str]) -> Any:
    """As a control does: the stored value, else the default, else the first."""
    tried = {name: (getattr(chosen, name), getattr(type(chosen), name), *among) for name, among in options.items()}
    return replace(chosen, **{name: next(v for v in values if v in options[name]) for name, values in tried.items()})


@remember
def _groupings(scores: Scores, metrics: Metrics) -> pd.DataFrame:
    info = align(scores, metrics).info
    info = info.where(info != "")
    sizes = {name: values.value_counts() for name, values in info.items()}
    return info[[name for name, size in sizes.items() if 1 < len(size) <= MOST_GROUPS and size.median() >= FEWEST]]
