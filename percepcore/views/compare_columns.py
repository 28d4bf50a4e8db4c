"""The headers and one-line meanings of the measures' tables."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from percepcore.measures.comparison import ERRORS, MEASURES, merit
from percepcore.measures.ranking import RULES
from percepcore.views.blocks import Table

BOUND = "One end of the 95% interval."
COLUMNS = {
    "place": ("Place", "In the order of the chosen measure."),
    "group": ("Group", "The stimuli that this row rests on."),
    "n": ("Stimuli", "How many stimuli have both a score and this metric."),
    "rmse": (MEASURES["rmse"], "The typical error, in the scores' units. Less is better."),
    "rmse_star": (MEASURES["rmse_star"], "The same, counting only what lies outside each score's 95% interval."),
    "pearson": (MEASURES["pearson"], "How near the points lie to a line. Negative if the metric falls as scores rise."),
    "spearman": (MEASURES["spearman"], "How well the metric orders the stimuli, whatever the curve."),
    "max": ("Max. rho", "Monte Carlo: the strength of rho in the most favourable draw."),
    "min": ("Min. rho", "Monte Carlo: the strength of rho in the least favourable draw."),
    "p05": ("5th percentile", "Monte Carlo: rho is at least this strong in 95% of the draws."),
    "mean": ("Mean rho", "Monte Carlo: the strength of rho over all draws."),
    "p_best": ("Chance of being best", "The share of draws that this metric wins. Ties share the credit."),
    "direction": ("Direction", "Whether the metric rises or falls as the scores rise."),
    "tied": ("Tied for best", "The leader, and the metrics that the data cannot tell from it."),
    "passes": ("Beats luck", "Above what the best of all these metrics reaches against shuffled scores."),
    "p_value": ("p against the leader", "Corrected for the number of metrics. Under 0.05, the metric is behind."),
    "kendall": ("Kendall's tau", "Pairs of stimuli in the right order, less those in the wrong order, as a share."),
    "outlier_ratio": ("Outlier ratio", "The share of predictions outside their score's 95% interval."),
    "outlier_ratio_low": ("Outlier ratio, from", BOUND),
    "outlier_ratio_high": ("Outlier ratio, to", BOUND),
    "rmse_low": ("RMSE, from", BOUND),
    "rmse_high": ("RMSE, to", BOUND),
    "pearson_low": ("r, from", BOUND),
    "pearson_high": ("r, to", BOUND),
    "auc_different": ("AUC different/similar", "Does it tell pairs that differ from pairs that do not? 0.5 is chance."),
    "auc_better": ("AUC better/worse", "Of a pair that differs, does it tell which scored higher? 0.5 is chance."),
    "undefined": ("Undefined, with", "Why this metric has no numbers."),
}
HEADERS = {key: header for key, (header, _) in COLUMNS.items()}
CONTESTED = (*MEASURES, *RULES, *ERRORS, "kendall", "auc_different", "auc_better", "p_best")


def winners(measure: pd.Series) -> pd.Index:
    merits = merit(measure)
    return measure.index[merits == np.fmax.reduce(merits)]


def metric_table(title: str, rows: pd.DataFrame, columns: Iterable[str], caption: str, marked: bool = True) -> Table:
    """Those of ``columns`` that say something, under their headers. ``marked`` marks the best of each measure."""
    keys = [key for key in columns if key in rows and rows[key].notna().any()]
    keys += ["undefined"] if (rows["undefined"] != "").any() else []
    best = {HEADERS[key]: winners(rows[key]).tolist() for key in keys if marked and key in CONTESTED}
    frame = rows[keys].set_axis([HEADERS[key] for key in keys], axis=1).rename_axis("Metric")
    return Table(title, frame, caption, best, dict(COLUMNS.values()))
