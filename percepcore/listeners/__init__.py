"""From listeners' answers to scores: means, merit values, screening, clusters and the stimulus effect."""

from percepcore.listeners.clusters import Clusters, cluster_listeners
from percepcore.listeners.differences import pairwise_p_values
from percepcore.listeners.effect import Effect, stimulus_effect
from percepcore.listeners.errors import can_resample, error_variance, resample_scores
from percepcore.listeners.merit import Merits
from percepcore.listeners.scoring import score
from percepcore.listeners.screening import Screening, screen_listeners
from percepcore.listeners.tally import probability_matrix
from percepcore.listeners.warming import warm_up

__all__ = [
    "Clusters",
    "Effect",
    "Merits",
    "Screening",
    "can_resample",
    "cluster_listeners",
    "error_variance",
    "pairwise_p_values",
    "probability_matrix",
    "resample_scores",
    "score",
    "screen_listeners",
    "stimulus_effect",
    "warm_up",
]
