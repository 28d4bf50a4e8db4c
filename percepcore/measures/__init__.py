"""How well each metric follows the scores: goodness of fit, significance, and Monte Carlo ranking."""

from percepcore.measures.comparison import Comparison, compare
from percepcore.measures.ranking import Ranking, monte_carlo, rho_draws
from percepcore.measures.significance import luck_line, noise_ceiling, tied_for_best
from percepcore.measures.stability import head_to_head, rank_ranges, settling
from percepcore.measures.straightening import Straightening, straighten
from percepcore.measures.warming import warm_up

__all__ = [
    "Comparison",
    "Ranking",
    "Straightening",
    "compare",
    "head_to_head",
    "luck_line",
    "monte_carlo",
    "noise_ceiling",
    "rank_ranges",
    "rho_draws",
    "settling",
    "straighten",
    "tied_for_best",
    "warm_up",
]
