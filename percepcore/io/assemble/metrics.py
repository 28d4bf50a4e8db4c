"""Metrics in any layout."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from percepcore.data import DataError, Metrics, listing, quote
from percepcore.data.limits import MAX_METRICS, check_limit
from percepcore.io.assemble.stimuli import first_rows, index_of, info_of, named_rows, stimuli_of
from percepcore.io.choices import LAYOUTS, Choices
from percepcore.io.grid import check_size
from percepcore.io.table import Table


def metric_columns(table: Table, plan: Choices) -> Metrics:
    _check_count(len(plan["metrics"]))
    # Beside a test, the table's own notes are told with the test.
    table = replace(table, notes=()) if LAYOUTS[str(plan.layout)].is_test else table
    table, values, notes = _named(table, plan["stimulus"], plan["metrics"])
    stimuli = stimuli_of(table, plan)
    rows = _one_each(table, stimuli, values, plan["metrics"])
    frame = pd.DataFrame(values[rows], index_of(stimuli), pd.Index(plan["metrics"], dtype="str"))
    units = {name: unit for name, unit in table.units.items() if name in frame}
    return Metrics(frame, units, info=info_of(table, plan, stimuli), notes=tuple(notes))


def metric_values(table: Table, plan: Choices) -> Metrics:
    used, notes = named_rows(table, plan["metric"], np.ones(len(table), dtype=bool), "metric")
    table, values, notes = _named(table.take(used).noting(*notes), plan["stimulus"], plan["value"])
    stimuli, names = stimuli_of(table, plan), table.labels(plan["metric"])
    _check_count(len(names.categories))
    check_size(len(stimuli.categories), len(names.categories))
    if table.count([*plan["stimulus"], *plan["metric"]]) < len(table):
        _one_each(table, table.labels([*plan["stimulus"], *plan["metric"]]), values, plan["value"])
    cells = np.full((len(stimuli.categories), len(names.categories)), np.nan)
    cells[stimuli.codes, names.codes] = values[:, 0]
    frame = pd.DataFrame(cells, index_of(stimuli), names.categories)
    return Metrics(frame, info=info_of(table, plan, stimuli), notes=tuple(notes))


def metric_rows(table: Table, plan: Choices) -> Metrics:
    table, values, notes = _named(table, plan["metric"], plan["value"], "metric")
    names = table.labels(plan["metric"])
    _check_count(len(names.categories))
    rows = _one_each(table, names, values, plan["value"])
    stimuli = pd.Index(plan["value"], dtype="str", name="stimulus")
    return Metrics(pd.DataFrame(values[rows].T, stimuli, names.categories), notes=tuple(notes))


def _check_count(found: int) -> None:
    check_limit(found, MAX_METRICS, "metrics", "Keep only those that could matter.")


def _named(
    table: Table, key: Sequence[str], columns: Sequence[str], what: str = "stimulus"
) -> tuple[Table, np.ndarray, list[str]]:
    used, notes = named_rows(table, key, np.ones(len(table), dtype=bool), what)
    if not used.any():
        raise DataError(f"No row names a {what} in {listing(key)}. Choose another column.")
    table = table.take(used)
    values = table.values(columns)
    gaps = np.isnan(values)
    if gaps.any():
        row, column = np.argwhere(gaps)[0]
        gappy = listing(np.array(columns, dtype=object)[gaps.any(axis=0)])
        notes.append(f"There are gaps in {gappy}, {gaps.sum():,} in all. {table.place(row, columns[column])}.")
    return table, values, [*table.notes, *notes]


def _one_each(table: Table, labels: pd.Categorical, values: np.ndarray, columns: Sequence[str]) -> np.ndarray:
    """The first row of each name. A name may come again only with the same values."""
    rows = first_rows(labels)
    if len(rows) < len(table):
        first = values[rows[labels.codes]]
        differs = (values != first) & ~(np.isnan(values) & np.isnan(first))
        if differs.any():
            row, column = np.argwhere(differs)[0]
            raise DataError(
                f"Rows {table.rows[rows[labels.codes[row]]]} and {table.rows[row]} give {quote(labels[row])} two "
                f"values of {quote(columns[column])}. Delete one, filter the rows, or add the column that tells them "
                "apart to the stimulus columns."
            )
    return rows
