"""percepcore: from a listening test to a model you can defend. See docs/api.md."""

from percepcore.audio import audio_metrics, fluctuation_strength, loudness, loudness_over_time, roughness, tones
from percepcore.data import DataError, Metrics, Pairs, Ratings, Scores, Summary
from percepcore.io import read_metrics, read_test
from percepcore.listeners import cluster_listeners, score, screen_listeners, stimulus_effect
from percepcore.measures import compare, monte_carlo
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
    "fit_sparse",
    "fluctuation_strength",
    "load_model",
    "loudness",
    "loudness_over_time",
    "model_workbook",
    "monte_carlo",
    "read_metrics",
    "read_test",
    "roughness",
    "save_model",
    "score",
    "screen_listeners",
    "stimulus_effect",
    "tones",
    "validate_sparse",
]
