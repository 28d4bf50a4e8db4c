"""The controls that "Compare measures" and "Monte Carlo ranking" share."""

from typing import Any

from percepcore.data import digest
from percepcore.ui import show, state
from percepcore.ui.controls import Controls
from percepcore.views.blocks import Table
from percepcore.views.compare_basis import LEADERS, Basis, Comparing, searched


def group_by(basis: Basis) -> None:
    if basis.groupings.shape[1]:
        columns = {"": "No groups", **{name: name for name in basis.groupings}}
        help = "Adds results for each kind of stimulus, such as each programme or type of system."
        Controls(Comparing).choice("group_by", "Group by", columns, help)


def inspect(metric: Any) -> None:
    state.choose(Comparing, inspected=metric)


def searchable(tables: list[Table], on_select: Any = inspect) -> None:
    """Tables by metric, under one search box if they are long."""
    search = ""
    if len(tables[0].frame) > LEADERS:
        help = "Shows only the metrics whose names hold this text."
        search = Controls(Comparing).text("search", "Find a metric", help, icon=":material/search:", width=320)
    for position, table in enumerate(tables):
        item = searched(table, search)
        show.table(item, key=rows_key(str(position), item), on_select=on_select)


def rows_key(name: str, table: Table) -> str:
    """A selected row is known only by its position, so the selection must not outlive the rows' order."""
    return f"{name}.{digest(table.frame.index[: table.most_rows])}"
