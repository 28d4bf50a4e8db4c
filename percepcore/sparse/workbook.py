"""A model as a workbook whose live formulas give the same predictions, for colleagues who have only a spreadsheet."""

import io
from functools import reduce

import numpy as np
import pandas as pd
from xlsxwriter.format import Format
from xlsxwriter.utility import xl_rowcol_to_cell as cell
from xlsxwriter.worksheet import Worksheet

from percepcore.data import Metrics
from percepcore.data.limits import check_limit
from percepcore.data.transforms import TRANSFORMS
from percepcore.io.export import add_sheet, workbook
from percepcore.sparse.model import Model
from percepcore.sparse.terms import Input, Part

MAX_COLUMNS, MAX_CELLS = 16_000, 1_000_000
SPARE_ROWS = 10
RESULTS = ("Stimulus", "Prediction", "90% interval from", "90% interval to", "Values outside the range seen")
# Rows of the Predict sheet, and of the Model sheet.
LOW, HIGH, HEADER = 1, 2, 3
INTERCEPT, HALF_WIDTH, FIRST_TERM = 1, 2, 5


def model_workbook(model: Model, metrics: Metrics | pd.DataFrame | None = None) -> bytes:
    """The Predict sheet has a row for each stimulus of ``metrics``, or else one at the means, and spare rows."""
    inputs = model.typical if metrics is None else model.read(metrics)
    width, fix = len(model.inputs) + len(model.terms), "Use fewer terms or stimuli, or download the model file."
    check_limit(width, MAX_COLUMNS, "columns in the workbook", fix)
    check_limit(width * len(inputs), MAX_CELLS, "cells in the workbook", fix)
    file = io.BytesIO()
    with workbook(file) as book:
        bold = book.add_format({"bold": True, "text_wrap": True})
        entry = book.add_format({"bg_color": "#FFF6DD", "border": 1, "border_color": "#DDDDDD"})
        _predictions(add_sheet(book, "Predict"), model, inputs, bold, entry)
        _coefficients(add_sheet(book, "Model"), model, bold)
    return file.getvalue()


def _coefficients(sheet: Worksheet, model: Model, bold: Format) -> None:
    sheet.set_column(0, 2, 34)
    sheet.write(0, 0, f"{model.name}: {model.score_label}", bold)
    sheet.write_row(INTERCEPT, 0, ["Intercept", model.intercept])
    sheet.write_row(HALF_WIDTH, 0, ["Half width of the 90% interval", model.held_out and model.held_out.half_width])
    sheet.write_row(FIRST_TERM - 1, 0, ["Term", "Coefficient", "Mean"], bold)
    for row, term in enumerate(model.terms, FIRST_TERM):
        sheet.write_row(row, 0, [term.name, term.coefficient, term.mean])
    sheet.write_column(FIRST_TERM + len(model.terms) + 1, 0, [f"{key}: {value}" for key, value in model.audio.items()])


def _predictions(sheet: Worksheet, model: Model, inputs: pd.DataFrame, bold: Format, entry: Format) -> None:
    """Columns: the results, the inputs, then each term times its coefficient. Each formula carries its value too."""
    columns = {name: column for column, name in enumerate(model.inputs, len(RESULTS))}
    first_term = len(RESULTS) + len(columns)
    sheet.set_column(0, first_term + len(model.terms), 18)
    sheet.freeze_panes(HEADER + 1, 2)
    sheet.write(0, 0, " ".join(["Type values in the shaded cells.", *model.cautions]))
    sheet.write_column(LOW, 0, ["Lowest seen", "Highest seen"])
    headers = [f"{name} ({seen.unit})" if seen.unit else name for name, seen in model.inputs.items()]
    sheet.write_row(HEADER, 0, [*RESULTS, *headers, *(f"Adds: {term.name}" for term in model.terms)], bold)
    for name, seen in model.inputs.items():
        sheet.write_column(LOW, columns[name], seen.levels or (seen.low, seen.high))

    results = model.assess(inputs)[["prediction", "low", "high"]].assign(beyond=model.beyond(inputs).sum(axis=1))
    adds = model.shares(inputs) + [term.coefficient * term.mean for term in model.terms]
    known = np.hstack([results.to_numpy(float), adds.to_numpy(float)])
    for place in range(len(inputs) + SPARE_ROWS):
        row, filled = HEADER + 1 + place, place < len(inputs)
        sheet.write(row, 0, str(inputs.index[place]) if filled else None, entry)
        for (name, seen), value in zip(
            model.inputs.items(), inputs.to_numpy()[min(place, len(inputs) - 1)], strict=True
        ):
            shown = None if not filled or np.isnan(value) else seen.words(value) if seen.levels else value
            sheet.write(row, columns[name], shown, entry)
        places = [*range(1, len(RESULTS)), *range(first_term, first_term + len(model.terms))]
        values = known[place] if filled else np.full(len(places), np.nan)
        for column, formula, value in zip(places, _formulas(model, columns, row), values, strict=True):
            sheet.write_formula(row, column, formula, None, "" if np.isnan(value) else value)


def _formulas(model: Model, columns: dict[str, int], row: int) -> list[str]:
    """One row's results and terms. A missing or undefined value gives an empty cell, never a number."""
    first_term, count = len(RESULTS) + len(columns), len(model.terms)
    terms = []
    for place, term in enumerate(model.terms, FIRST_TERM):
        parts = [_part(part, model.inputs[part.input], row, columns[part.input]) for part in term.parts]
        value = "*".join(parts)
        if term.had_gaps:
            blank = ",".join(f"ISBLANK({cell(row, columns[part.input])})" for part in term.parts)
            value = f"IF(OR({blank}),{_fixed(place, 2)},{value})"
        terms.append(f'=IFERROR({_fixed(place, 1)}*{value},"")')
    prediction, half_width = cell(row, 1), _fixed(HALF_WIDTH, 1)
    total = _fixed(INTERCEPT, 1)
    beyond = "0"
    if count:
        adds = f"{cell(row, first_term)}:{cell(row, first_term + count - 1)}"
        given, low, high = (f"{cell(r, len(RESULTS))}:{cell(r, first_term - 1)}" for r in (row, LOW, HIGH))
        total = f'IF(AND(COUNT({adds})={count},COUNTA({given})>0),{total}+SUM({adds}),"")'
        beyond = f"SUMPRODUCT(ISNUMBER({given})*ISNUMBER({low})*(({given}<{low})+({given}>{high})))"
    ends = [f'=IF(COUNT({prediction},{half_width})=2,{prediction}{sign}{half_width},"")' for sign in "-+"]
    return [f"={total}", *ends, f'=IF(COUNTA({cell(row, 0)})+COUNT({prediction})>0,{beyond},"")', *terms]


def _part(part: Part, seen: Input, row: int, column: int) -> str:
    given = cell(row, column)
    if seen.levels:
        low, high = (f"LOWER(TRIM({given}))=LOWER({cell(level, column)})" for level in (LOW, HIGH))
        value = f"IF(OR({low},{given}=-1),-1,IF(OR({high},{given}=1),1,NA()))"
    else:
        value = f"IF(ISNUMBER({given}),{given},NA())"
    value = reduce(lambda inner, key: f"({TRANSFORMS[key].formula.format(inner)})", part.transforms, value)
    return value if (part.middle, part.half_range) == (0, 1) else f"(({value}-({part.middle!r}))/{part.half_range!r})"


def _fixed(row: int, column: int) -> str:
    return f"Model!{cell(row, column, True, True)}"
