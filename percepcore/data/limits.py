"""The stated limits. Each is above real use, and input past it is refused before the work starts."""

from percepcore.data.text import DataError

MAX_ANSWERS = 2_000_000
MAX_METRICS = 20_000


def check_limit(found: float, limit: float, what: str, fix: str) -> None:
    """``what`` names the thing counted and where: "ratings in “test.csv”"."""
    if found > limit:
        raise DataError(f"There are {found:,.0f} {what}, and the limit is {limit:,.0f}. {fix}")
