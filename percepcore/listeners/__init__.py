"""From listeners' answers to scores: means, merit values, screening, clusters and the stimulus effect."""

from percepcore.listeners.errors import can_resample, error_variance, resample_scores
from percepcore.listeners.merit import Merits
from percepcore.listeners.scoring import score
from percepcore.listeners.tally import probability_matrix

__all__ = ["Merits", "can_resample", "error_variance", "probability_matrix", "resample_scores", "score"]
