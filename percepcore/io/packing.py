"""A table as a study keeps it: plain CSV of the columns in use, and choices that leave nothing to guess."""

import io
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from percepcore.data import DataError
from percepcore.io.assemble.stimuli import number_listeners
from percepcore.io.choices import LAYOUTS, ROLES, Choices
from percepcore.io.delimited import split
from percepcore.io.export import FORMULA_START
from percepcore.io.numbers import read_numbers
from percepcore.io.table import Table

ROW = "Row in the file"
DAMAGED = "A table of this study is damaged. Open an earlier copy, or upload the table again."


def pack(table: Table, plan: Choices) -> tuple[bytes, dict[str, Any]]:
    table, used = number_listeners(table, plan), plan.columns
    names = [name for name in table.names if name in used]
    # A number such as -3 is no formula.
    risky = pc.match_substring_regex(table.words, r"^[=+\-@]")
    risky = pc.and_(risky, pc.invert(pc.match_substring_regex(table.words, r"^[+-][\d.,]+([eE][+-]?\d+)?$")))
    words = pc.if_else(risky, pc.binary_join_element_wise("'", table.words, ""), table.words)
    cells = words.take(table.block(names).ravel(order="F"))
    columns = [pa.array(table.rows), *(cells.slice(start, len(table)) for start in range(0, len(cells), len(table)))]
    file = io.BytesIO()
    pyarrow.csv.write_csv(pa.table(columns, names=[ROW, *(FORMULA_START.sub("'", name) for name in names)]), file)
    roles = {role: list(plan[role]) for role in ROLES if role in plan.roles}
    where = {name: list(kept) for name, kept in plan.where.items()}
    choices = {**asdict(plan), "missing": list(plan.missing or ()), "roles": roles, "where": where}
    units = {name: unit for name, unit in table.units.items() if name in used}
    return file.getvalue(), {**choices, "notes": list(table.notes), "units": units}


def unpack(csv: bytes, stored: Mapping[str, Any]) -> tuple[Table, Choices]:
    """Raises ``DataError`` whatever is wrong with either, since a user may have edited them."""
    try:
        given = dict(stored)
        notes, units, roles = tuple(map(str, given.pop("notes"))), dict(given.pop("units")), given.pop("roles")
        plan = Choices().change(**given, **roles)
        grid = split(csv.decode("utf-8-sig").encode(), ",")
        codes = grid.codes[grid.codes.any(axis=1)]
        names = tuple(grid.words.take(codes[0, 1:]).to_pylist())
        numbers = read_numbers(grid.words, plan.decimal)
        rows = numbers.values[codes[1:, 0]]
        sound = len(rows) and np.isfinite(rows).all() and plan.columns <= set(names) and plan.decimal is not None
        if not sound or not all(plan[role] for role in LAYOUTS[str(plan.layout)].needs):
            raise DataError(DAMAGED)
    except (ValueError, KeyError, TypeError, IndexError) as error:
        raise DataError(DAMAGED) from error
    cells, units = np.asfortranarray(codes[1:, 1:]), {str(name): str(unit) for name, unit in units.items()}
    return Table(names, cells, rows.astype(int), grid.words, numbers, plan.header or 0, units, notes), plan
