"""A table and choices that leave nothing open, to typed data. Nothing here guesses."""

from collections.abc import Callable

from percepcore.data import Metrics, Test
from percepcore.io.assemble import metrics, pairs, ratings
from percepcore.io.assemble.stimuli import number_listeners
from percepcore.io.choices import LAYOUTS, Choices
from percepcore.io.table import Table

TESTS: dict[str, Callable[[Table, Choices], Test]] = {
    "long": ratings.long,
    "listener_columns": ratings.listener_columns,
    "stimulus_columns": ratings.stimulus_columns,
    "votes": ratings.votes,
    "summary": ratings.summary,
    "choices": pairs.choices,
    "winners": pairs.winners,
    "tallies": pairs.tallies,
    "matrix": pairs.matrix,
    "pair_columns": pairs.pair_columns,
}
METRICS = {"metric_values": metrics.metric_values, "metric_rows": metrics.metric_rows}


def assemble_test(table: Table, plan: Choices) -> Test | None:
    if not LAYOUTS[str(plan.layout)].is_test:
        return None
    return TESTS[str(plan.layout)](number_listeners(table, plan).where(plan.where), plan)


def assemble_metrics(table: Table, plan: Choices) -> Metrics | None:
    """A table that only describes the stimuli gives no columns of metrics, but its ``info``."""
    if LAYOUTS[str(plan.layout)].is_test and not plan["metrics"]:
        return None
    return METRICS.get(str(plan.layout), metrics.metric_columns)(table.where(plan.where), plan)
