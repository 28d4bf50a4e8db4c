"""percepcore: from a listening test to a model you can defend. See docs/api.md."""

from percepcore.data import DataError, Metrics, Pairs, Ratings, Scores, Summary

__version__ = "0.1.0"

__all__ = [
    "DataError",
    "Metrics",
    "Pairs",
    "Ratings",
    "Scores",
    "Summary",
]
