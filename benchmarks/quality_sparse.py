"""How good the recipes and the verdict are. Run ``python -m benchmarks.quality_sparse [recipes verdicts real]``.

The seeds here differ from those that the default recipe was tuned on.
"""

import sys
import warnings
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np
from sklearn.linear_model import LassoCV
from sklearn.model_selection import KFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import percepcore as pc
from benchmarks.harness import REFERENCE
from benchmarks.simulated_sparse import NOISE, SCENARIOS, THREE_TERMS, as_metrics, as_study

STUDIES, UNSEEN, VERDICTS = 40, 300, 200
Draw = Callable[[int], tuple[np.ndarray, np.ndarray]]


def cases() -> Iterator[tuple[str, int, Draw]]:
    """A name, the stimuli to fit, and a way to draw those and some unseen ones."""
    for scenario in SCENARIOS:
        yield scenario.name, scenario.stimuli, partial(scenario.draw, unseen=UNSEEN)
    if not REFERENCE.is_dir():
        return
    aligned = pc.data.align(*singing_voice())
    stem = f"{REFERENCE}/visqol-bands/training_mat_tcdaudio14_aacvopus15"
    visqol = np.loadtxt(f"{stem}_fvnsims.txt", delimiter=","), np.loadtxt(f"{stem}_moslqs.txt")
    for name, (x, y), sizes in [
        ("singing-voice", (aligned.x, aligned.y), (20, 100)),
        ("visqol-bands", visqol, (16, 60)),
    ]:
        for size in sizes:
            yield f"{name}, {size} × {x.shape[1]}", size, partial(_reordered, x, y / y.std())


def recipes() -> None:
    print("| Studies | RMSE: default | paper | LassoCV | Terms: default | paper | LassoCV | 90% intervals cover |")
    print("|---|--:|--:|--:|--:|--:|--:|--:|")
    rows = []
    for name, size, draw in cases():
        found = np.mean([_compare(*draw(seed), size) for seed in range(STUDIES)], axis=0)
        rows.append([*np.sqrt(found[:3]), *found[3:]])
        print(
            "| {} | {:.2f} | {:.2f} | {:.2f} | {:.1f} | {:.1f} | {:.1f} | {:.0%} |".format(name, *rows[-1]), flush=True
        )
    table = np.array(rows)
    for peer, column in (("the paper's recipe", 1), ("LassoCV", 2)):
        error, terms = (np.exp(np.log(table[:, first] / table[:, first + column]).mean()) for first in (0, 3))
        print(f"\nAgainst {peer}: {error:.2f} times the RMSE, with {terms:.2f} times the terms (geometric means).")


def verdicts() -> None:
    print("| Studies, 16 × 141 | Called reliable | The paper's recipe returns a model |\n|---|--:|--:|")
    scenarios = {"Pure noise": NOISE, "Pure noise, collinear metrics": replace(NOISE, shared=0.96)}
    for shared in (0.96, 0.9, 0.8):
        scenarios[f"3 terms, 10% noise, metrics {shared:.0%} latent"] = replace(THREE_TERMS, shared=shared)
    for name, scenario in scenarios.items():
        studies = [scenario.study(seed) for seed in range(VERDICTS)]
        reliable = np.mean([pc.validate_sparse(*study, shuffles=99, resamples=0).reliable for study in studies])
        returned = np.mean([bool(pc.fit_sparse(*study, recipe="paper").terms) for study in studies])
        print(f"| {name} | {reliable:.1%} | {returned:.1%} |", flush=True)


def real() -> None:
    print("| Held-out R² (terms) | alpha 1 | alpha 0.66 | alpha 0.33 |\n|---|--:|--:|--:|")
    for name, study in (("car-hvac", car_hvac()), ("singing-voice", singing_voice())):
        for recipe in ("refit", "paper"):
            found = [pc.validate_sparse(*study, alpha, recipe=recipe, resamples=0) for alpha in (1, 0.66, 0.33)]
            print(f"| {name}, {recipe} |", *(f"{each.r2:.2f} ({len(each.model.terms)}) |" for each in found))


def car_hvac() -> tuple[pc.Scores, pc.Metrics]:
    folder = REFERENCE / "car-hvac"
    return pc.score(pc.read_test(folder / "JLT_CE_data.csv")), pc.audio_metrics(folder / "audio", pascals=True, jobs=1)


def singing_voice() -> tuple[pc.Scores, pc.Metrics]:
    file = REFERENCE / "singing-voice" / "gensvs_eval_data.csv"
    return pc.score(pc.read_test(file)), pc.read_metrics(file)


def _reordered(x: np.ndarray, y: np.ndarray, seed: int) -> tuple[np.ndarray, np.ndarray]:
    order = np.random.default_rng(seed).permutation(len(y))
    return x[order], y[order]


def _compare(x: np.ndarray, y: np.ndarray, size: int) -> list[float]:
    """Three mean squared errors on the unseen stimuli, three counts of terms, and the default's coverage."""
    study, new, truth = as_study(x[:size], y[:size]), as_metrics(x[size:]), y[size:]
    default, paper = pc.validate_sparse(*study, shuffles=0, resamples=0).model, pc.fit_sparse(*study, recipe="paper")
    with warnings.catch_warnings(action="ignore"):
        lasso = make_pipeline(StandardScaler(), LassoCV(cv=KFold(8, shuffle=True, random_state=0)))
        lasso.fit(x[:size], y[:size])
    table = default.assess(new)
    predictions = (table["prediction"], paper.predict(new), lasso.predict(x[size:]))
    terms = (len(default.terms), len(paper.terms), np.count_nonzero(lasso[-1].coef_))
    covered = np.mean((table["low"] <= truth) & (truth <= table["high"]))
    return [*(np.mean((each - truth) ** 2) for each in predictions), *terms, covered]


if __name__ == "__main__":
    for name in sys.argv[1:] or ("recipes", "verdicts", "real"):
        print(f"\n## {name.capitalize()}\n")
        {"recipes": recipes, "verdicts": verdicts, "real": real}[name]()
