"""Studies for the pages "Compare measures" and "Monte Carlo ranking"."""

from functools import cache

import numpy as np
import pandas as pd

from percepcore.io.source import Source
from percepcore.study.study import Material, Study

MARKUP = "![x](http://localhost/x.png) <b>%{y}"


def study_from(scores, metrics, **settings):
    """``scores`` and ``metrics`` map columns to values. A ``listener`` column makes the scores ratings."""
    scores, metrics = pd.DataFrame(scores), pd.DataFrame(metrics)
    names = [f"s{i}" for i in range(len(metrics))]
    sources = (
        Source.from_frame("scores", scores.assign(stimulus=names * (len(scores) // len(names))), holds="test"),
        Source.from_frame("metrics", pd.concat([pd.Series(names, name="stimulus"), metrics], axis=1), layout="metrics"),
    )
    return Study(rated=Material(sources), settings=settings)


def singing_voice(reference):
    data = (reference / "singing-voice" / "gensvs_eval_data.csv").read_bytes()
    return Study(rated=Material((Source.from_file("gensvs_eval_data.csv", data),)))


@cache
def awkward():
    rng = np.random.default_rng(0)
    y = np.linspace(1.1, 4.9, 12)
    summary, good = {"mean": y, "sd": 0.5, "n": 10}, {"good": y + rng.normal(size=12) / 3}
    gone = {"mapping": "x", "by": "x", "group_by": "x", "inspected": "x", "extras": ["x"], "search": "("}
    return {
        "three stimuli": study_from(
            {"mean": [1.5, 2.5, 2.7], "sd": 0.5, "n": 9},
            {"a": [1.5, 2, 3], "b": [3, 1.5, 2]},
            compare={"mapping": "cubic", "by": "rmse", "extras": ["kendall", "auc", "intervals", "outliers", "tests"]},
        ),
        "one listener": study_from({"listener": "Ann", "rating": y}, good),
        "only means": study_from({"mean": y}, good | {"other": np.sin(y)}, compare={"by": "rmse_star"}),
        "no spread": study_from(summary | {"sd": 0.0}, good | {"twin": good["good"] * 2}),
        "gaps and constants": study_from(
            summary,
            {
                "kind": ["a"] * 5 + [MARKUP] * 5 + ["b", ""],
                MARKUP: np.where(y < 2.4, y * 2, np.nan),
                "flat": 1.5,
                "two levels": (y > 3) + 0.5,
                **good,
            },
            compare={"group_by": "kind", "mapping": "logistic"},
            ranking={"noise": "stimuli", "draws": 200},
        ),
        "5,000 metrics": study_from(
            summary,
            {f"m{i}": values for i, values in enumerate(rng.normal(size=(5000, 12)))},
            compare={"search": "no such"},
            ranking={"draws": 200},
        ),
        "stale settings": study_from(
            summary, good, compare=gone, ranking={"noise": "listeners", "rule": "x", "draws": 0, "size": 0}
        ),
    }
