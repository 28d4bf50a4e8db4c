"""The frozen types that every analysis takes, and the rules that join them."""

from percepcore.data.align import Aligned, align
from percepcore.data.frozen import Frozen, digest
from percepcore.data.progress import Progress, part, quiet
from percepcore.data.text import DataError, count, listing, quote
from percepcore.data.types import Metrics, Pairs, Ratings, Scores, Summary, Test

__all__ = [
    "Aligned",
    "DataError",
    "Frozen",
    "Metrics",
    "Pairs",
    "Progress",
    "Ratings",
    "Scores",
    "Summary",
    "Test",
    "align",
    "count",
    "digest",
    "listing",
    "part",
    "quiet",
    "quote",
]
