"""The bundled studies. All are simulated, and say so."""

from collections.abc import Callable

from percepcore.examples.jury import jury_example
from percepcore.examples.ranking import ranking_example
from percepcore.study.study import Study

EXAMPLES: dict[str, Callable[[], Study]] = {
    "Example: a jury, sounds and a model": jury_example,
    "Example: three models to rank": ranking_example,
}

__all__ = ["EXAMPLES", "jury_example", "ranking_example"]
