"""The public readers. docs/files.md lists the layouts and the choices."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import IO, Any

import pandas as pd

from percepcore.data import DataError, Metrics, Test, listing, quote
from percepcore.data.limits import check_limit
from percepcore.io.choices import Choices
from percepcore.io.grid import MAX_BYTES
from percepcore.io.join import join_metrics
from percepcore.io.source import Source

type Readable = str | os.PathLike[str] | IO[Any] | pd.DataFrame


def read_test(source: Readable, **choices: Any) -> Test:
    """The ratings, paired comparisons or summary in a file, an open file or a DataFrame.

    The layout is recognised, and any guess can be overridden: ``stimulus=``, ``listener=``, ``rating=``, ``where=``,
    ``sheet=``, ``layout=`` and more. Where the table is ambiguous, the ``DataError`` names the argument to give.
    """
    found = _open(source, Choices(holds="test", numbered=False).change(**choices), lambda sheet: sheet.test is not None)
    if found.test is None:
        raise DataError(f"{quote(found.label)} is read as metrics, so it holds no test. Choose another layout=.")
    return found.test


def read_metrics(source: Readable | Sequence[Readable], **choices: Any) -> Metrics:
    """The metrics in a table, or in several, which are joined by stimulus. Ratings, scores and ids are passed over."""
    if isinstance(source, list | tuple):
        return join_metrics([(_name(one), read_metrics(one, **choices)) for one in source])
    found = _open(source, Choices(holds="metrics").change(**choices), _has_metrics)
    if found.metrics is None or not _has_metrics(found):
        why = "".join(f" {note}" for note in found.table.notes)
        raise DataError(
            f"{quote(found.label)} holds no metrics. A metric is a column of numbers with one value for each stimulus, "
            f"and is not a rating or an id.{why} To use one of {listing(found.table.names, 12)}, name it with metrics=."
        )
    return found.metrics


def _has_metrics(source: Source) -> bool:
    return source.metrics is not None and source.metrics.table.shape[1] > 0


def _open(given: Any, choices: Choices, holds: Callable[[Source], bool]) -> Source:
    """Of a workbook's sheets, the one that holds what is wanted."""
    source = Source(_name(given), _content(given), choices)
    if choices.sheet is not None or len(source.sheets) < 2:
        return source
    fitting = [sheet for sheet in source.each_sheet() if _fits(sheet, holds)]
    # Read with no expectation, a sheet of scores does not pass for metrics, nor the reverse.
    plainly = [sheet for sheet in fitting if _fits(sheet.choose(holds=None), holds)] if len(fitting) > 1 else []
    return found[0] if len(found := plainly or fitting) == 1 else source


def _fits(sheet: Source, holds: Callable[[Source], bool]) -> bool:
    """A sheet of numbers that has a fault or raises a question counts too: it may be the one that is meant."""
    try:
        return holds(sheet)
    except DataError:
        return sheet.has_numbers


def _name(source: Any) -> str:
    name = source if isinstance(source, str | os.PathLike) else None
    if name is None and not isinstance(source, pd.DataFrame):
        name = getattr(source, "name", None)
    return Path(name).name if isinstance(name, str | os.PathLike) else "The table"


def _content(source: Any) -> bytes | pd.DataFrame:
    if isinstance(source, pd.DataFrame | bytes):
        return source
    if hasattr(source, "read"):
        content = source.read(MAX_BYTES + 1)
        return content.encode() if isinstance(content, str) else content
    if not isinstance(source, str | os.PathLike):
        raise DataError(f"A table is a path, an open file or a DataFrame, not {quote(type(source).__name__)}.")
    try:
        path = Path(source).expanduser()
        check_limit(path.stat().st_size / 1e6, MAX_BYTES / 1e6, f"MB in {quote(path.name)}", "Split the file.")
        return path.read_bytes()
    except OSError as error:
        raise DataError(f"{quote(source)} cannot be opened: {error.strerror}. Check the path.") from error
