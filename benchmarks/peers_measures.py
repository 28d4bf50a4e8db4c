"""The measures as a script would compute them with SciPy: rivals in the benchmarks, and oracles in the tests."""

import warnings

import numpy as np
from scipy import optimize, special, stats


def table(x, y, ci95):
    """One metric's default row."""
    kept = ~np.isnan(x)
    x, y, ci95 = x[kept], y[kept], ci95[kept]
    line = stats.linregress(x, y)
    errors = np.abs(y - line.intercept - line.slope * x)
    rmse, rmse_star = (np.sqrt(e @ e / (len(x) - 2)) for e in (errors, np.maximum(errors - ci95, 0)))
    return rmse, rmse_star, stats.pearsonr(x, y).statistic, stats.spearmanr(x, y).statistic


def cubic(x, y, points=50):
    """The squared error of the best cubic that is monotone at so many points, in either direction."""
    t, grid = 2 * (x - x.min()) / np.ptp(x) - 1, np.linspace(-1, 1, points)
    basis, slopes = np.vander(t, 4), np.vander(grid, 4)[:, [1, 2, 3, 0]] * [3, 2, 1, 0]
    fits = (
        optimize.minimize(
            lambda b: np.sum((basis @ b - y) ** 2) / len(y),
            [0, 0, 0, y.mean()],
            jac=lambda b: 2 * basis.T @ (basis @ b - y) / len(y),
            constraints=optimize.LinearConstraint(sign * slopes, 0),
            method="SLSQP",
            tol=1e-12,
        )
        for sign in (1, -1)
    )
    return min(fit.fun for fit in fits) * len(y)


def logistic(x, y, starts=((1, 0),)):
    """The squared error of the best four-parameter logistic from these starts: (steepness, centre) in SDs."""

    def curve(z, base, height, steepness, centre):
        return base + height * special.expit(steepness * (z - centre))

    z, errors = stats.zscore(x), [np.sum((y - y.mean()) ** 2)]
    sign = np.sign(z @ y)
    with warnings.catch_warnings(action="ignore"):
        for steepness, centre in starts:
            found = optimize.leastsq(lambda p: curve(z, *p) - y, [y.min(), np.ptp(y), sign * steepness, centre])[0]
            errors.append(np.sum((curve(z, *found) - y) ** 2))
    return min(errors)


def monte_carlo(x, y, se, draws, seed=0):
    """Vectorised: ``rankdata``, one matrix product, ``quantile``. ``x`` is stimuli by metrics, without gaps."""

    def unit_ranks(rows):
        ranks = stats.rankdata(rows, axis=1) - (len(y) + 1) / 2
        return ranks / np.linalg.norm(ranks, axis=1, keepdims=True)

    metrics = unit_ranks(x.T)
    metrics *= np.sign(metrics @ unit_ranks(y[None]).T)
    rho = unit_ranks(y + np.random.default_rng(seed).standard_normal((draws, len(y))) * se) @ metrics.T
    best = np.bincount(rho.argmax(axis=1), minlength=len(metrics)) / draws
    return rho.min(axis=0), np.quantile(rho, 0.05, axis=0), rho.mean(axis=0), rho.max(axis=0), best


def areas(x, y, se):
    """Krasula's two AUCs, for scores that share one standard error."""
    first, second = np.triu_indices(len(y), 1)
    dx, dy = x[first] - x[second], y[first] - y[second]
    differ = np.abs(dy) > stats.norm.ppf(0.975) * se * np.sqrt(2)
    right = (dx * np.sign(dy))[differ]
    sets = (np.abs(dx[differ]), np.abs(dx[~differ])), (right, -right)
    return [stats.mannwhitneyu(a, b).statistic / len(a) / len(b) for a, b in sets]
