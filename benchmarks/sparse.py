"""Sparse models beside R's glmnet and scikit-learn, on the same simulated data."""

import shutil
import subprocess
import tempfile
import warnings
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from sklearn.linear_model import ElasticNetCV
from sklearn.preprocessing import scale

from benchmarks.harness import Row, cpu
from benchmarks.simulated_sparse import Scenario, as_metrics, as_study
from percepcore.sparse import fit_sparse, model_from_json, model_to_json, model_workbook, validate_sparse

# The same term limit and folds as ours. Several fits a timing, since R's clock ticks in milliseconds.
GLMNET = """
suppressMessages(library(glmnet)); given <- commandArgs(TRUE)
data <- matrix(readBin(given[1], "double", file.size(given[1]) / 8), as.integer(given[2]), byrow = TRUE)
x <- data[, -1]; y <- data[, 1]
fit <- function() suppressWarnings(cv.glmnet(x, y, alpha = as.numeric(given[3]), nfolds = 8, dfmax = 10))
invisible(fit()); cat(min(replicate(4, sum(system.time(for (i in 1:3) fit())[1:2]))) / 3)
"""


def glmnet(x: np.ndarray, y: np.ndarray, alpha: float) -> float | None:
    """CPU seconds of one ``cv.glmnet``, or None without R or the package."""
    if not shutil.which("Rscript"):
        return None
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "data"
        np.column_stack([y, x]).tofile(file)
        command = ["Rscript", "-e", GLMNET, str(file), str(len(y)), str(alpha)]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
    return None if done.returncode else float(done.stdout)


def elastic_net_cv(x: np.ndarray, y: np.ndarray, alpha: float) -> float:
    with warnings.catch_warnings(action="ignore"):
        return cpu(lambda: ElasticNetCV(l1_ratio=alpha, cv=8).fit(scale(x), scale(y)), warm=False)


def run() -> Iterator[Row]:
    for stimuli, metrics, alpha, target in [
        (16, 141, 1.0, 10),
        (16, 141, 0.33, 10),
        (240, 2_000, 1.0, 10),
        (240, 2_000, 0.33, 10),
        (160, 141, 1.0, 2),
        (50, 20_000, 1.0, 2),
        (5_000, 100, 1.0, 2),
    ]:
        x, y = Scenario("", stimuli, metrics).draw(seed=7)
        case = f"Cross-validated fit, paper recipe, {stimuli:,} × {metrics:,}, alpha {alpha:g}"
        ours = cpu(partial(fit_sparse, *as_study(x, y), alpha, recipe="paper"))
        peer = glmnet(x, y, alpha)
        yield Row(case, ours, "cv.glmnet", peer, target, "" if peer else "R's glmnet is absent")
        if stimuli == 16:
            yield Row(case, ours, "ElasticNetCV", elastic_net_cv(x, y, alpha), 15)

    for stimuli, metrics in [(16, 141), (160, 141), (250, 2_000), (50, 20_000)]:
        x, y = Scenario("", stimuli, metrics).draw(seed=8)
        study, size, small = as_study(x, y), f"{stimuli:,} × {metrics:,}", metrics < 1_000
        yield Row(f"Fit, default recipe, {size}", cpu(partial(fit_sparse, *study)), "cv.glmnet", glmnet(x, y, 1.0), 2)
        ours = cpu(partial(validate_sparse, *study), warm=small)
        peer = ("30 ElasticNetCV fits", 30 * elastic_net_cv(x, y, 1.0), 1) if small else ()
        yield Row(f"Whole verdict (outer loop, 499 shuffles, 100 resamples), {size}", ours, *peer)

    model = validate_sparse(*Scenario("").study(seed=8)).model
    for stimuli in (16, 160, 20_000):
        new = as_metrics(Scenario("", stimuli).draw(seed=9)[0])
        yield Row(f"Predict with intervals, {stimuli:,} stimuli", cpu(partial(model.assess, new), 0.3))
        yield Row(f"Workbook with formulas, {stimuli:,} stimuli", cpu(partial(model_workbook, model, new), 0.3, False))
    yield Row("Write and open a model file", cpu(lambda: model_from_json(model_to_json(model)), 0.3))
