"""The charts and tables about listeners: who is flagged, who is excluded, and who shares a taste."""

import numpy as np
import pandas as pd

from percepcore.data import count
from percepcore.figures.listeners import map_chart, screening_chart
from percepcore.figures.scores import scores_chart
from percepcore.listeners.answers import among
from percepcore.views.blocks import Chart, Parts, Table
from percepcore.views.listeners_findings import Findings
from percepcore.views.listeners_scores import by_rank

UNKNOWN = "Screening and clusters need the raw answers, with a column that says which listener gave each."
COLUMNS = {
    "agreement": ("Agreement", "Correlation with the mean of the others: 1 is the same taste, 0 no relation."),
    "zeta": ("Consistency", "Kendall's zeta: 1 if no choices run in a circle, 0 if as many as possible do."),
    "triads": ("Circular triads", "Triples with A chosen over B, B over C, and yet C over A."),
    "triples": ("Triples judged", "Triples of stimuli with all three pairs decided."),
    "repeat_agreement": ("Same on repeats", "How often two answers to the same pair were the same."),
    "offset": ("Offset", "How much higher than the others this listener rates, in the scale's units."),
    "repeat_sd": ("Spread on repeats", "Standard deviation of repeated ratings of the same stimulus."),
    "answers": ("Answers", "How many ratings or choices this listener gave."),
}
COHERENCE = {"Coherence": "About the mean correlation between two members: 1 is full agreement, 0 none."}


def listener_parts(found: Findings) -> Parts:
    if not found.jury:
        yield UNKNOWN
        return
    screening, clusters = found.jury.screening, found.jury.clusters
    table = screening.table.sort_values(["flagged", "agreement"], ascending=[False, True])
    out = among(table.index, found.excluded)
    status = np.select([out, table["flagged"]], ["Excluded", "Flagged"], "Included")
    reasons = found.reasons()
    measured = {header: table[name] for name, (header, _) in COLUMNS.items() if name in table}
    frame = pd.DataFrame({"Status": status, **measured, "Cluster": clusters.labels, "Reason": reasons}, table.index)
    caption = "Low agreement alone flags nobody: another taste is no fault."
    if not np.isnan(screening.kendall_u):
        caption += f" The jury's agreement (Kendall's u) is {screening.kendall_u:.2f}: 1 is unanimous, 0 is chance."
    column, title = ("zeta", "Consistency (Kendall's zeta)") if "zeta" in table else ("offset", "Offset (rating units)")
    if table[column].isna().all():
        column, title = "answers", "Answers given"
    frame = frame.dropna(axis=1, how="all").rename_axis("Listener")
    if len(marked := frame.loc[frame["Status"] != "Included", ["Status", "Reason"]]):
        yield Table("Flagged and excluded listeners", marked, "A flag excludes nobody: that is your choice.")
    if table["agreement"].notna().any():
        yield Chart("Who stands out?", screening_chart(table, column, title), "Each point is a listener.")
    fewer = found.without_flagged().excluded
    if len(fewer) > len(found.excluded) and (rest := found.scores_without(fewer)):
        chart = scores_chart(found.scores, {"Scores now": found.scores, "Without the flagged": rest})
        yield Chart("Would excluding the flagged matter?", chart, "Bars are 95% intervals.")
    yield Table("All listeners", frame, caption, meanings=dict(COLUMNS.values()))
    outcomes = [
        f"{count(rule.flagged, 'listener')} flagged" if rule.applies else f"Not applicable: {rule.obstacle}"
        for rule in screening.rules.itertuples()
    ]
    yield Table("Screening rules", pd.DataFrame({"Outcome": outcomes}, screening.rules.index.rename("Rule")))
    yield from screening.notes


def cluster_parts(found: Findings) -> Parts:
    if not found.jury:
        yield UNKNOWN
        return
    clusters = found.jury.clusters
    labels, several = clusters.labels, len(clusters.table) > 1
    yield from clusters.notes
    caption = "Listeners who stand close together have a similar taste."
    if not several:
        caption += " They form one cluster, which is normal: there is no sign of distinct tastes."
    yield Chart("Map of the listeners", map_chart(clusters), caption)
    table = clusters.table.rename(columns=str.capitalize).rename_axis("Cluster")
    table["Flagged"] = found.jury.screening.table["flagged"].groupby(labels).sum()
    best = {"Coherence": [f"Cluster {clusters.most_coherent}"]} if several else {}
    yield Table("Clusters", table.rename(lambda label: f"Cluster {label}"), best=best, meanings=COHERENCE)
    if not several:
        return
    series = {}
    for label in table.index:
        if scores := found.scores_without(labels.index[labels != label].tolist()):
            series[f"Cluster {label}"] = scores
        else:
            yield f"Cluster {label} has no scores of its own: its comparisons do not link all the stimuli."
    if series:
        order = found.everyone or found.scores
        yield Chart("Scores by cluster", scores_chart(order, series), "Bars are 95% intervals.")
        sides = {
            name + suffix: scores.table[column]
            for name, scores in series.items()
            for column, suffix in (("score", ""), ("ci95", ": 95% interval (±)"))
        }
        yield Table("Table of scores by cluster", pd.DataFrame(sides).reindex(by_rank(order)))
