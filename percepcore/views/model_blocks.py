"""A verdict's charts and tables, tab by tab."""

from collections.abc import Callable, Mapping

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from percepcore.data import listing
from percepcore.figures.compare import prediction_chart
from percepcore.figures.model import bars_chart, error_chart, path_chart
from percepcore.figures.predict import predictions_chart
from percepcore.sparse import Model, Verdict
from percepcore.sparse.stability import AS_GOOD, LEAST_LIKENESS
from percepcore.views import model_words as words
from percepcore.views.blocks import Chart, Table

MOST_BARS, MOST_STIMULI = 12, 40
STAND_INS = "Stand-ins"
Blocks = list[Chart | Table]


def held_out(verdict: Verdict) -> Blocks:
    label = verdict.model.score_label
    rows = {
        "model": "This recipe",
        "single": f"The best single metric ({verdict.best_single})",
        "mean": "The mean score alone",
        "noise": "The jury’s own noise",
    }
    baselines = verdict.baselines.loc[list(rows)].dropna().rename(index=rows).rename_axis("Prediction from")
    headers = {"score": label, "ci95": "95% interval (±)", "held_out": "Held-out prediction", "fitted": "Fitted value"}
    return [
        Chart(
            "Held-out predictions",
            _against_scores(verdict, "held_out", "Held-out prediction"),
            "Each stimulus is predicted by a model that was chosen and fitted without it. Bars are 95% intervals.",
        ),
        Table(
            "Beside the baselines",
            baselines.set_axis(["Held-out RMSE", "Held-out R²"], axis=1),
            f"Shuffle test: {words.shuffle_result(verdict)}. Each fold picks its terms, and its single metric, "
            "afresh. So these two rows can differ even when the final model is that one metric."
            + " No model can be expected to beat the jury’s own noise."
            * (rows["noise"] in baselines.index),
            meanings={
                "Held-out RMSE": "The typical miss, in the units of the scores.",
                "Held-out R²": "The share of the scores' variance that is explained. 1 is perfect; 0 or less, useless.",
            },
        ),
        Table("Predictions of the rated stimuli", verdict.predictions.rename(columns=headers).rename_axis("Stimulus")),
    ]


def equation(verdict: Verdict) -> Blocks:
    model = verdict.model
    coefficients = pd.concat([pd.Series({"(Intercept)": model.intercept}), model.coefficients]).rename_axis("Term")
    return [
        Table("Equation", coefficients.to_frame("Coefficient"), words.equation(model)),
        *([_stand_ins(verdict), _guidance(model, verdict.reliable)] if model.terms else []),
        Chart(
            "Fitted values",
            _against_scores(verdict, "fitted", "Fitted value"),
            "The equation on the stimuli that it was fitted to, as the paper shows it. This flatters a model.",
        ),
    ]


def steadiness(verdict: Verdict) -> Blocks:
    table = verdict.frequencies.rename_axis("Term").set_axis(["Chosen", "It or a stand-in"], axis=1)
    if table.empty:
        return [Table("How often each term is chosen", table, "No term was chosen in any resample.")]
    inside = table.index.isin(verdict.model.coefficients.index)
    table = table.assign(**{"In the model": inside}).sort_values("In the model", ascending=False, kind="stable")
    top = table.head(MOST_BARS)
    series = {"Chosen": top["Chosen"], "It or a stand-in": top["It or a stand-in"].where(top["In the model"])}
    return [
        Chart(
            "How often each term is chosen",
            bars_chart(series, "Share of resamples", "Term", tickformat=".0%", hoverformat=".0%", range=[0, 1]),
            "The whole selection is run again, each time without a fifth of the stimuli. The model’s terms come first.",
        ),
        Table("Selection frequencies", table),
    ]


def search(verdict: Verdict) -> Blocks:
    fit, model = verdict.fit, verdict.model
    refit = model.settings["recipe"] == "refit" and model.settings["alpha"] > 0
    best_of_size = fit.curve.sort_values(["terms", "chosen", "rmse"], ascending=[True, False, True])
    headers = {"penalty": "Lambda", "terms": "Terms", "rmse": "Cross-validated RMSE", "chosen": "Chosen"}
    shown: Blocks = [
        Chart(
            "Error against the number of terms",
            error_chart(best_of_size.drop_duplicates("terms"), "terms", model.score_label),
            "Terms are chosen afresh in each fold. The lowest point was picked from this curve, so it is a little "
            "kinder than the verdict’s held-out error.",
        ),
        Chart(
            "Coefficient path",
            path_chart(fit.path, set(model.coefficients.index), model.penalty),
            "Terms enter as the penalty weakens." + " The chosen ones are then refitted without it." * refit,
        ),
    ]
    if not refit:
        shown.append(Chart("Cross-validation curve", error_chart(fit.curve, "penalty", model.score_label)))
    shown.append(Table("Steps of the path", fit.curve[list(headers)].rename(columns=headers)))
    if len(fit.left_out):
        shown.append(Table("Terms left out of the pool", fit.left_out.rename_axis("Term").to_frame("Reason")))
    return shown


TABS: dict[str, Callable[[Verdict], Blocks]] = {
    "Verdict": held_out,
    "Equation and guidance": equation,
    "Steadiness": steadiness,
    "Path": search,
}


def alphas(verdicts: Mapping[float, Verdict]) -> Blocks:
    named = {f"Alpha {alpha:g}": verdict for alpha, verdict in verdicts.items()}
    first = next(iter(named.values()))
    scores = first.predictions["score"].head(MOST_STIMULI)
    bars = {name: v.predictions["held_out"].head(MOST_STIMULI).to_frame("prediction") for name, v in named.items()}
    summary = pd.DataFrame(
        [(len(v.model.terms), v.r2, v.rmse, v.p_value, v.reliable) for v in named.values()],
        pd.Index(named, name="Model"),
        ["Terms", "Held-out R²", "Held-out RMSE", "Shuffle test p", "Reliable"],
    )
    coefficients = pd.DataFrame({name: verdict.model.coefficients for name, verdict in named.items()})
    coefficients.loc["(Intercept)"] = [verdict.model.intercept for verdict in named.values()]
    return [
        Table("The paper’s three alphas", summary, "Alpha 1 is the lasso. Lower alphas let similar terms in together."),
        Chart(
            "Held-out predictions by alpha",
            predictions_chart(bars, scores.to_frame()[[]], first.model.score_label, scores),
            f"The first {MOST_STIMULI} stimuli." * (len(first.predictions) > MOST_STIMULI),
        ),
        Table("Coefficients by alpha", coefficients.rename_axis("Term")),
    ]


def _against_scores(verdict: Verdict, column: str, title: str) -> go.Figure:
    table = verdict.predictions
    return prediction_chart(table["score"], table[column], table["ci95"], table.index, verdict.model.score_label, title)


def _stand_ins(verdict: Verdict) -> Table:
    swaps = verdict.stand_ins.set_axis(["Term", "Stand-in", "Correlation", "Fitted RMSE, relative"], axis=1)
    rule = (
        f"A stand-in correlates with a term by at least {LEAST_LIKENESS}, and in its place raises the fitted error by "
        f"at most {AS_GOOD - 1:.0%}. These scores cannot tell the two apart."
    )
    return Table(STAND_INS, swaps, rule if len(swaps) else f"No term has a stand-in. {rule}")


def _guidance(model: Model, reliable: bool) -> Table:
    rows = []
    said: list[str] = []
    for name, start, end, effect in model.guidance().itertuples():
        change = f"from {model.inputs[name].words(start)} to {model.inputs[name].words(end)}"
        rows.append((name, change, effect))
        if np.isfinite(effect) and len(said) < 3:
            sense = f" ({model.high_means})" if model.high_means and effect > 0 else ""
            verb = "raises" if effect > 0 else "lowers"
            said.append(f"Taking {listing([name])} {change} {verb} the score by {abs(effect):.3g}{sense}.")
    said.append(
        "Each change spans the middle half of your stimuli, with the rest at their means. Metrics that move together "
        "may not be yours to change one at a time."
        if reliable
        else "The model is not reliable, so do not design by this."
    )
    frame = pd.DataFrame(rows, columns=["Metric or factor", "Realistic change", "Change in the score"])
    return Table("Design guidance", frame.set_index("Metric or factor"), " ".join(said))
