"""The report as one HTML file that needs no network."""

import datetime
import json
from collections.abc import Sequence
from typing import Any

import jinja2
import pandas as pd
from plotly.offline import get_plotlyjs

from percepcore.io.export import flatten
from percepcore.report.contents import SIMULATED, provenance
from percepcore.study.study import Study
from percepcore.views.blocks import Chart, Section, Table, number_format

# What fits a printed page or two. The workbook holds the rest.
MOST_ROWS, MOST_COLUMNS = 40, 12
GRID = {"gridcolor": "#E4E6EA", "linecolor": "#8A8F98"}

TEMPLATES = jinja2.Environment(loader=jinja2.PackageLoader("percepcore.report", "."), autoescape=True)


def to_html(study: Study, found: Sequence[Section]) -> bytes:
    return (
        TEMPLATES.get_template("report.html")
        .render(
            title=study.title,
            simulated=SIMULATED if study.simulated else "",
            date=datetime.date.today().isoformat(),
            sections=[(section, [_block(block) for block in section.blocks]) for section in found],
            provenance=[_table(table, len(table.frame)) for table in provenance(study)],
            plotly=get_plotlyjs(),
        )
        .encode()
    )


def _block(block: Chart | Table) -> dict[str, Any]:
    if isinstance(block, Table):
        return _table(block, min(block.most_rows, MOST_ROWS))
    figure = json.loads(block.figure.to_json())
    figure["layout"].setdefault("template", {}).setdefault("layout", {}).update(xaxis=GRID, yaxis=GRID)
    return {"title": block.title, "caption": block.caption, "figure": figure}


def _table(table: Table, most_rows: int) -> dict[str, Any]:
    frame = table.frame.iloc[:most_rows, :MOST_COLUMNS]
    columns = [_cells(values, frame.index.isin(table.best.get(name, ()))) for name, values in flatten(frame).items()]
    caption = table.caption
    if frame.shape != table.frame.shape:
        caption += " The first part is shown; the workbook holds all {:,} rows and {:,} columns.".format(
            *table.frame.shape
        )
    rows = list(zip(*columns, strict=True))
    return {"title": table.title, "caption": caption, "headers": list(flatten(frame).columns), "rows": rows}


def _cells(values: pd.Series, best: Sequence[bool]) -> list[tuple[str, str]]:
    """Each cell's text and CSS classes."""
    if pd.api.types.is_bool_dtype(values):
        values = values.map({True: "yes", False: "no"})
    pattern = number_format(values) if pd.api.types.is_float_dtype(values) else "%s"
    kind = "number" if pd.api.types.is_numeric_dtype(values) else "text"
    return [
        ("–" if gap else pattern % (value,), f"{kind} best" if marked else kind)
        for value, gap, marked in zip(values, values.isna(), best, strict=True)
    ]
