"""The charts and tables about stimuli: their scores, the answers behind them, and which ones differ."""

import numpy as np
import pandas as pd

from percepcore.data import DataError, Pairs, Ratings, Scores, count, listing
from percepcore.figures.listeners import MOST_SQUARES, differences_chart, probability_chart
from percepcore.figures.scores import boxes_chart, ranked, scores_chart
from percepcore.listeners import Effect, Merits, pairwise_p_values, probability_matrix
from percepcore.listeners.boxes import boxes_of
from percepcore.listeners.effect import LEVEL, TESTS, one_way_anova
from percepcore.study.cache import remember
from percepcore.views.blocks import Chart, Parts, Table
from percepcore.views.listeners_findings import Findings

BOX = {
    "lowerfence": "Lower whisker",
    "q1": "Lower quartile",
    "median": "Median",
    "q3": "Upper quartile",
    "upperfence": "Upper whisker",
}
ANOVA = {"sum_sq": "Sum of squares", "df": "Degrees of freedom", "mean_sq": "Mean square", "f": "F", "p_value": "p"}

_boxes, _p_values, _anova = remember(boxes_of), remember(pairwise_p_values), remember(one_way_anova)


def p_text(p_value: float) -> str:
    return "p < 0.001" if p_value < 0.001 else f"p = {p_value:.{3 if p_value < 0.1 else 2}f}"


def by_rank(scores: Scores) -> pd.Index:
    return ranked(scores, len(scores.table)).index.rename("Stimulus")


def score_parts(found: Findings) -> Parts:
    scores, everyone = found.scores, found.everyone if found.excluded else None
    counted = "Choices" if isinstance(scores.test, Pairs) and scores.test.anonymous else "Listeners"
    headers = {"score": scores.label, "ci95": "95% interval (±)", "se": "Standard error", "n": counted}
    if not isinstance(scores, Merits):
        headers["sd"] = "Standard deviation"
    table = scores.table[list(headers)].rename(columns=headers).reindex(by_rank(scores)).dropna(axis=1, how="all")
    caption = "Bars are 95% intervals." if scores.table["ci95"].notna().any() else "The test gives no intervals."
    if isinstance(scores, Merits):
        share = "84%" if scores.settings["method"] == "thurstone" else "73%"
        caption += f" Higher means chosen more often: a stimulus that leads another by 1 is chosen {share} of the time."
    series = None
    if everyone:
        series = {"Listeners kept": scores, "All listeners": everyone}
        table["With all listeners"] = everyone.table["score"]
        table["Change"] = table[scores.label] - table["With all listeners"]
    yield Chart("Scores", scores_chart(scores, series), caption)
    yield Table("Table of scores", table, "Every other page uses these scores.")


def answer_parts(found: Findings) -> Parts:
    scores, test = found.scores, found.scores.test
    if isinstance(test, Ratings):
        boxes = _boxes(scores)
        caption = "A box holds the middle half of the listeners. Circles are listeners far from the rest."
        yield Chart("Ratings of each stimulus", boxes_chart(scores, boxes, not test.anonymous), caption)
        yield Table("Quartiles", boxes.table.rename(columns=BOX).reindex(by_rank(scores)))
    elif isinstance(test, Pairs) and isinstance(scores, Merits):
        names = ranked(scores, MOST_SQUARES).index
        shares = probability_matrix(test).loc[names, names]
        caption = "How often the row's stimulus was chosen over the column's. A tie counts half."
        yield Chart("Probability matrix", probability_chart(shares), caption + _part_shown(names, scores))
        yield Table("Shares of choices", shares.rename_axis("Chosen stimulus"), _part_shown(names, scores))
        fit = {"Deviance": [scores.deviance], "Degrees of freedom": [scores.df], "p": [scores.fit_p_value]}
        yield Table("Does one scale explain the choices?", pd.DataFrame(fit), _fit_sentence(scores))


def _part_shown(names: pd.Index, scores: Scores) -> str:
    total = len(scores.table)
    return f" {len(names):,} of {total:,} stimuli are shown, evenly spaced by rank." if len(names) < total else ""


def _fit_sentence(scores: Merits) -> str:
    if np.isnan(scores.fit_p_value):
        return "There are too few pairs, or too few choices for each, to tell."
    if scores.fit_p_value > LEVEL:
        return f"Yes: the choices depart from the scale no more than chance would ({p_text(scores.fit_p_value)})."
    return (
        f"Not fully ({p_text(scores.fit_p_value)}), which is common: listeners may attend to different things in "
        "different pairs. The merit values still sum the choices up."
    )


def difference_parts(found: Findings) -> Parts:
    if isinstance(found.effect, Effect):
        yield _anova_table(found, found.effect)
    try:
        p_values = _p_values(found.scores)
    except DataError as error:
        yield str(error)
        return
    order, shown = by_rank(found.scores), ranked(found.scores, MOST_SQUARES).index
    p_values = p_values.loc[order, order.rename(None)]
    alike = (p_values > LEVEL).astype(float).where(p_values.notna())
    close, names = alike.to_numpy() == 1, order.to_numpy()
    caption = (
        f"{close.sum() // 2:,} of {count(alike.count().sum() // 2, 'pair')} are too close to tell apart, which "
        "does not show that they are equal. Of those that differ, at most about 1 in 20 does so by chance."
    )
    if found.excluded:
        caption += " This counts only the listeners kept: if they were picked for agreeing, it flatters."
    chart = differences_chart(alike.loc[shown, shown])
    yield Chart("Which stimuli cannot be told apart?", chart, caption + _part_shown(shown, found.scores))
    table = {
        found.scores.label: found.scores.table["score"],
        "Differs from": (alike == 0).sum(axis=1),
        "Too close to": close.sum(axis=1),
        "Those too close": [listing(names[row], 12) for row in close],
    }
    yield Table("Stimuli too close to tell apart", pd.DataFrame(table, order))


def _anova_table(found: Findings, effect: Effect) -> Table:
    rows = {"between": "Between stimuli", "within": "Within stimuli"}
    table = effect.anova.rename(rows)
    if found.excluded and found.scores.test and len(found.scores.table) > 1:
        kept = _anova(found.scores.test).rename({key: f"{row}, listeners kept" for key, row in rows.items()})
        table = pd.concat([table, kept])
    caption = f"The verdict ({p_text(effect.p_value)}) comes from {TESTS[effect.settings['test']]}."
    if effect.settings["test"] != "anova":
        caption += (
            " The ANOVA is the paper's test. It takes every answer as independent, and once those who agree are "
            "picked out, even coin flips pass it. So the verdict always counts all listeners."
        )
    return Table("One-way ANOVA", table.rename(columns=ANOVA).rename_axis("Source"), caption)
