"""percepcore: from a listening test to a model you can defend. See docs/api.md."""

from percepcore.audio import (
    audio_metrics,
    fluctuation_strength,
    loudness,
    loudness_over_time,
    roughness,
    specific_loudness_over_time,
    tones,
)
from percepcore.data import DataError, Metrics, Pairs, Ratings, Scores, Summary
from percepcore.io import read_metrics, read_test
from percepcore.listeners import (
    cluster_listeners,
    error_variance,
    pairwise_p_values,
    probability_matrix,
    resample_scores,
    score,
    screen_listeners,
    stimulus_effect,
)
from percepcore.measures import (
    compare,
    head_to_head,
    luck_line,
    monte_carlo,
    noise_ceiling,
    rank_ranges,
    rho_draws,
    settling,
    straighten,
    tied_for_best,
)
from percepcore.sparse import Model, fit_sparse, load_model, model_workbook, save_model, validate_sparse

__version__ = "0.1.0"

__all__ = [
    "DataError",
    "Metrics",
    "Model",
    "Pairs",
    "Ratings",
    "Scores",
    "Summary",
    "audio_metrics",
    "cluster_listeners",
    "compare",
    "error_variance",
    "fit_sparse",
    "fluctuation_strength",
    "head_to_head",
    "load_model",
    "loudness",
    "loudness_over_time",
    "luck_line",
    "model_workbook",
    "monte_carlo",
    "noise_ceiling",
    "pairwise_p_values",
    "probability_matrix",
    "rank_ranges",
    "read_metrics",
    "read_test",
    "resample_scores",
    "rho_draws",
    "roughness",
    "save_model",
    "score",
    "screen_listeners",
    "settling",
    "specific_loudness_over_time",
    "stimulus_effect",
    "straighten",
    "tied_for_best",
    "tones",
    "validate_sparse",
]
