"""Goodness of fit and Monte Carlo ranking, beside SciPy and pymccorrelation."""

import tracemalloc
from collections.abc import Iterator
from functools import partial
from importlib.util import find_spec

import numpy as np
from scipy import stats

import percepcore.measures as pc
from benchmarks import peers_measures as peers
from benchmarks.harness import Row, cpu
from tests.measures.made import pool

BUDGET = 0.4


def run() -> Iterator[Row]:
    yield from _tables()
    yield from _monte_carlo()
    yield from _others()
    yield _memory()


def _looped(case, ours, peer, each, scores, metrics, target=2, sample=60) -> Row:
    """The peer's loop is timed on a sample of the metrics, and scaled up."""
    x, y = metrics.table.to_numpy().T, scores.table["score"].to_numpy()
    sample = x[:sample]
    seconds = cpu(lambda: [each(values, y) for values in sample], BUDGET) * len(x) / len(sample)
    remark = f"peer scaled from {len(sample)} metrics" if len(sample) < len(x) else ""
    return Row(f"{case}, {len(y):,} × {len(x):,}", cpu(ours, BUDGET), peer, seconds, target, remark)


def _tables() -> Iterator[Row]:
    for n, m, gaps, target in [(16, 141, 0, 2), (160, 1410, 0, 2), (240, 10_000, 0, 30), (240, 10_000, 0.05, 30)]:
        data = pool(1, n, m, gaps)
        row = partial(peers.table, ci95=np.full(n, 0.6))
        case = "compare" + (", 5% gaps" if gaps else "")
        yield _looped(case, partial(pc.compare, *data), "loop over scipy.stats", row, *data, target)
    for n, m in [(16, 141), (240, 1000)]:
        data = pool(2, n, m)
        for mapping, peer in [("cubic", "SLSQP"), ("logistic", "leastsq, one start")]:
            ours, each = partial(pc.compare, *data, mapping), getattr(peers, mapping)
            yield _looped(f"compare, {mapping}", ours, f"loop over scipy.optimize ({peer})", each, *data, 5)
        ours = partial(pc.compare, *data, extras=["kendall"])
        yield _looped("compare with Kendall's tau", ours, "loop over kendalltau", stats.kendalltau, *data)
        ours = partial(pc.compare, *data, extras=["auc"])
        yield _looped("compare with both AUCs", ours, "loop over mannwhitneyu", partial(peers.areas, se=0.3), *data)


def _monte_carlo() -> Iterator[Row]:
    for n, m, target in [(12, 3, 2), (16, 141, 2), (160, 1410, 2), (240, 1000, 5), (100, 10_000, 5), (2000, 500, 2)]:
        scores, metrics = pool(3, n, m)
        x, y, se = metrics.table.to_numpy(), *scores.table[["score", "se"]].to_numpy().T
        case = f"monte_carlo, 5,000 draws, {n:,} × {m:,}"
        ours = cpu(partial(pc.monte_carlo, scores, metrics))
        yield Row(case, ours, "vectorised SciPy", cpu(partial(peers.monte_carlo, x, y, se, 5000)), target)
        if target == 5 and find_spec("pymccorrelation"):
            from pymccorrelation import pymccorrelation

            one = partial(pymccorrelation, x[:, 0], y, dx=np.zeros(n), dy=se, Nperturb=500, coeff="spearmanr")
            yield Row(
                case, ours, "pymccorrelation", cpu(one, BUDGET) * 10 * m, 1000, "peer scaled from 1 metric, 500 draws"
            )
    data = pool(4, 240, 1000, gaps=0.05)

    def with_gaps(x, y):
        return peers.monte_carlo(x[~np.isnan(x), None], y[~np.isnan(x)], 0.3, 5000)

    ours = partial(pc.monte_carlo, *data)
    yield _looped("monte_carlo, 5% gaps", ours, "vectorised SciPy for each metric", with_gaps, *data, sample=3)


def _others() -> Iterator[Row]:
    for n, m in [(16, 141), (160, 1410), (500, 20_000)]:
        scores, metrics = data = pool(5, n, m)
        leaders, comparison = list(metrics.table.columns[:12]), pc.compare(*data)
        rhos = pc.rho_draws(*data, leaders)
        jobs = {
            "compare": partial(pc.compare, *data),
            "tied_for_best": partial(pc.tied_for_best, comparison),
            "luck_line": partial(pc.luck_line, *data),
            "noise_ceiling": partial(pc.noise_ceiling, scores),
            "straighten": partial(pc.straighten, *data, "0"),
            "monte_carlo": partial(pc.monte_carlo, *data),
            "monte_carlo, resampling stimuli, 500 draws": partial(pc.monte_carlo, *data, 500, noise="stimuli"),
            "rho_draws of 12": partial(pc.rho_draws, *data, leaders),
            "head_to_head of 12": partial(pc.head_to_head, rhos),
            "settling": partial(pc.settling, rhos["0"]),
            "rank_ranges": partial(pc.rank_ranges, *data),
        }
        for name, job in jobs.items():
            yield Row(f"{name}, {n:,} × {m:,}", cpu(job, 0.1, warm=n < 100))


def _memory() -> Row:
    data = pool(6, 100, 10_000)
    tracemalloc.start()
    seconds = cpu(partial(pc.monte_carlo, *data, 100_000), 0.1, warm=False)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return Row("monte_carlo, 100,000 draws, 100 × 10,000", seconds, remark=f"peak {peak / 1e6:.0f} MB; target 1,000")
