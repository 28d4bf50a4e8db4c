"""The bundled studies. All are simulated, and say so."""

from percepcore.examples.jury import jury_example
from percepcore.examples.ranking import ranking_example

EXAMPLES = {
    "Example: a jury, sounds and a model": jury_example,
    "Example: three models to rank": ranking_example,
}

__all__ = ["EXAMPLES", "jury_example", "ranking_example"]
