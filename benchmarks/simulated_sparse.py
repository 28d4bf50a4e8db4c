"""Simulated studies with a known truth, for the sparse models' benchmarks and tests."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from percepcore.data import Metrics, Scores


@dataclass(frozen=True)
class Scenario:
    name: str
    stimuli: int = 16
    metrics: int = 141
    true_terms: int = 3
    """With none, the scores follow the first two latent factors, or are pure noise if ``noise`` is 1."""
    noise: float = 0.1
    """The share of the scores' variance."""
    shared: float = 0.8
    """The share of each metric's variance that comes from six latent factors."""
    bands: bool = False
    """Neighbouring metrics correlate, as band levels do, and there are no latent factors."""

    def draw(self, seed: int, unseen: int = 0) -> tuple[np.ndarray, np.ndarray]:
        """Metrics and scores, for the study's stimuli and then ``unseen`` more."""
        rng = np.random.default_rng(seed)
        count = self.stimuli + unseen
        if self.bands:
            mixing = np.linalg.cholesky(self.shared ** np.abs(np.subtract.outer(*[np.arange(self.metrics)] * 2))).T
        else:
            loadings = rng.normal(size=(6, self.metrics))
            loadings *= np.sqrt(self.shared) / np.linalg.norm(loadings, axis=0)
            mixing = np.vstack([loadings, np.sqrt(1 - self.shared) * np.eye(self.metrics)])
        true = rng.choice(self.metrics, self.true_terms, replace=False)
        weights = mixing[:, true] @ (rng.uniform(0.5, 1, self.true_terms) * rng.choice([-1, 1], self.true_terms))
        if not self.true_terms:
            weights[:2] = 1
        sources = rng.normal(size=(count, len(mixing)))
        signal = sources @ weights / np.linalg.norm(weights)
        return sources @ mixing, np.sqrt(1 - self.noise) * signal + np.sqrt(self.noise) * rng.normal(size=count)

    def study(self, seed: int) -> tuple[Scores, Metrics]:
        return as_study(*self.draw(seed))


def as_metrics(x: np.ndarray) -> Metrics:
    names = pd.Index([f"s{i}" for i in range(len(x))], name="stimulus")
    return Metrics(pd.DataFrame(x, names, [f"m{j}" for j in range(x.shape[1])]))


def as_study(x: np.ndarray, y: np.ndarray) -> tuple[Scores, Metrics]:
    metrics = as_metrics(x)
    table = pd.DataFrame({"score": y}, metrics.table.index).reindex(columns=["score", "se", "ci95", "n", "sd"])
    return Scores(table), metrics


NOISE = Scenario("Pure noise, 16 × 141", true_terms=0, noise=1.0, shared=0.0)
THREE_TERMS = Scenario("3 terms, 16 × 141")
SCENARIOS = [
    THREE_TERMS,
    Scenario("1 term, 16 × 141", true_terms=1),
    Scenario("3 terms, 30% noise, 16 × 141", noise=0.3),
    Scenario("3 terms, very collinear, 20 × 141", 20, shared=0.97),
    Scenario("2 terms among bands, 20 × 60", 20, 60, 2, shared=0.9, bands=True),
    Scenario("No true term, 2 latent causes, 24 × 141", 24, true_terms=0),
    Scenario("2 terms, 12 × 8", 12, 8, 2),
    Scenario("3 independent terms, 30 × 100", 30, 100, shared=0.0),
    Scenario("5 terms, 60 × 300", 60, 300, 5, 0.2),
    Scenario("8 terms, 150 × 40", 150, 40, 8, 0.3, 0.6),
]
