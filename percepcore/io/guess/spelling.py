"""Spell out cells that hold a number in words, or two values in one."""

import re
from dataclasses import replace

import numpy as np

from percepcore.data import listing, quote
from percepcore.io.choices import Choices
from percepcore.io.numbers import WORD
from percepcore.io.table import Table, categorical
from percepcore.io.vocabulary import A_MEAN, SCALES, meaning, pair_in, plain

SAMPLE_ROWS, MOST_COLUMNS = 50, 500
NUMBER = r"([+\-−]?\d+(?:[.,]\d+)?)"
WITH_MARGIN = re.compile(rf"{NUMBER} *(?:±|\+/?-|\() *{NUMBER}\)?")
BOUNDS = re.compile(rf"[\[(]? *{NUMBER} *(?:[;–]|, |(?<=\d)-| - | to ) *{NUMBER} *[\])]?")
MARGIN = re.compile(r"\s*[(±]\s*±?\s*((?:95 ?% )?(?:sd|sem?|std|ci))\)?$", re.IGNORECASE)


def spelled_out(table: Table, choices: Choices) -> Table:
    top = table.codes[:SAMPLE_ROWS]
    worded = table.numbers.kinds[top] == WORD
    words = {
        table.names[column]: table.text(top[worded[:, column], column])
        for column in np.flatnonzero(worded.any(axis=0))[:MOST_COLUMNS]
    }
    for name, cells in words.items():
        if all(map(WITH_MARGIN.fullmatch, cells)):
            table = _split_margin(table, name)
        elif meaning(name) == "ci" and all(map(BOUNDS.fullmatch, cells)):
            table = _split(table, name, BOUNDS, ("Lower bound", "Upper bound"))
        elif meaning(name) == "pair" and all(map(pair_in, cells)) and not {"a", "b"} & set(map(meaning, table.names)):
            labels = table.labels([name])
            sides = zip(*(pair_in(pair) or ("", "") for pair in [*labels.categories, ""]), strict=True)
            for side, names in zip(("First stimulus", "Second stimulus"), sides, strict=True):
                table = table.with_column(side, categorical(labels.codes, names))
    return _scale_points(table, words, choices)


def _split_margin(table: Table, name: str) -> Table:
    """ "3.2 ± 0.4". Unless the header says what follows the sign, the user is asked later."""
    told = MARGIN.search(name)
    stem = name[: told.start()] if told else name
    if told and stem and stem not in table.names:
        table, name = replace(table, names=tuple(stem if other == name else other for other in table.names)), stem
    return _split(table, name, WITH_MARGIN, (name, f"{stem} {told[1] if told else '±'}"))


def _split(table: Table, name: str, pattern: re.Pattern[str], into: tuple[str, str]) -> Table:
    labels = table.labels([name])
    if (set(into) - {name}) & set(table.names):
        return table
    parts = [found.groups() if (found := pattern.fullmatch(cell)) else (cell, "") for cell in [*labels.categories, ""]]
    for column, cells in zip(into, zip(*parts, strict=True), strict=True):
        table = table.with_column(column, categorical(labels.codes, cells))
    return table


def _scale_points(table: Table, words: dict[str, list[str]], choices: Choices) -> Table:
    """The standard scales' words. One column of them, unless it is called a rating, only describes the stimuli."""
    points = {name: [plain(cell) for cell in cells] for name, cells in words.items()}
    for scale in SCALES:
        names = [name for name, cells in points.items() if sum(cell in scale for cell in cells) > len(cells) / 2]
        if len(names) == 1 and not (A_MEAN.search(plain(names[0])) or meaning(names[0]) == "rating"):
            names = [name for name in names if name in choices["rating"]]
        for name in names:
            labels = table.labels([name])
            cells = [str(scale.index(plain(cell)) + 1) if plain(cell) in scale else cell for cell in labels.categories]
            table = table.with_column(name, categorical(labels.codes, [*cells, ""]))
        if names:
            table = table.noting(f"In {listing(names, 2)}, {quote(scale[0])} counts as 1 and {quote(scale[-1])} as 5.")
    return table
