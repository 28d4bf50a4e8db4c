"""Any generated test, written in any layout and dialect, reads back equal: with no choices given, and once saved."""

import csv
import io
import os
from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import percepcore as pc
from percepcore.io.source import Source
from tests.io.dialects import Dialect, Word, write
from tests.io.tables import rows, wins

EXAMPLES = int(os.environ.get("PERCEPCORE_EXAMPLES", "15"))
quick = settings(
    max_examples=EXAMPLES,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)

NAMES = [
    *("fan", "car2", "car20", "Lüfter groß", "café", "04", "4", "010", "NA", "None", "1e3", "proto 7", "a.wav"),
    *("-6 dB", "=1+1", "x, y", "p; q", 'the "loud" one', "it's", "1.5 kHz", "50%+", "C1", "reference", "µ-law"),
]
JURIES = [
    ["L1", "L2", "L3", "L4", "L5"],
    ["Listener 1", "Listener 2", "Listener 3", "Listener 4", "Listener 5"],
    ["subject_01", "subject_02", "subject_03", "subject_04", "subject_05"],
    ["1", "2", "3", "4", "5"],
]
SCALES = [(1, 5, 0), (0, 100, 0), (0, 10, 1), (-3, 3, 0), (0, 1, 3), (-4, 0, 2)]
TITLES = [(), (("Listening test, round 2",),), (("Test", "Fans"), ("Date", "2024-01-02"), ()), ((), ())]

stimuli = st.lists(st.sampled_from(NAMES), min_size=3, max_size=6, unique=True)
seeds = st.integers(0, 2**32 - 1).map(np.random.default_rng)
dialects = st.builds(
    Dialect,
    container=st.sampled_from(["text"] * 4 + ["xlsx", "ods"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    separator=st.sampled_from(",;\t|"),
    decimal=st.sampled_from(".,"),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    case=st.sampled_from(["", "upper", "title"]),
    gap=st.sampled_from(["", "NA", "n/a", "-", "#N/A"]),
    padding=st.sampled_from(["", " "]),
    titles=st.sampled_from(TITLES),
    blank_rows=st.lists(st.integers(0, 30), max_size=2).map(tuple),
    blank_columns=st.integers(0, 1),
)


def words(text):
    return [Word(word) for word in text.split()]


def both_ways(table, dialect, read, part):
    """As the API reads it, and as a saved study gives it back."""
    data = write(table, dialect)
    found = read(io.BytesIO(data))
    source = Source.from_file("table", data, holds=part, numbered=False)
    saved = Source.unpack(*source.pack())
    assert saved.pack() == source.pack()
    return found, getattr(saved, part)


@pytest.mark.parametrize("layout", ["long", "listener_columns", "stimulus_columns", "votes"])
@quick
@given(stimuli, st.sampled_from(JURIES), st.integers(3, 5), st.sampled_from(SCALES), seeds, dialects)
def test_ratings(layout, names, jury, size, scale, rng, dialect):
    jury = jury[:size]
    values = np.round(rng.uniform(*scale[:2], (len(names), size)), scale[2]).astype(object)
    values[rng.integers(len(names)), rng.integers(size)] = None
    cells = [(who, name, values[i, j]) for j, who in enumerate(jury) for i, name in enumerate(names)]
    slots = range(size)
    table = {
        "long": [words("listener stimulus rating"), *cells],
        "listener_columns": [
            [Word("stimulus"), *jury],
            *([name, *row] for name, row in zip(names, values, strict=True)),
        ],
        "stimulus_columns": [
            [Word("listener"), *names],
            *([who, *row] for who, row in zip(jury, values.T, strict=True)),
        ],
        "votes": [
            [Word("file"), *(Word(f"vote_{n}") for n in slots), *(Word(f"rater_{n}") for n in slots)],
            *([name, *np.roll(values[i], i), *np.roll(jury, i).tolist()] for i, name in enumerate(names)),
        ],
    }[layout]
    for test in both_ways(table, dialect, pc.read_test, "test"):
        assert rows(test) == sorted(cell for cell in cells if cell[2] is not None)


@pytest.mark.parametrize("layout", ["choices", "sides", "winners", "tallies", "matrix", "pair_columns"])
@quick
@given(stimuli, st.sampled_from(JURIES), seeds, dialects)
def test_pairs(layout, names, jury, rng, dialect):
    pairs = list(combinations(names, 2))
    made = [(who, a, b, bool(rng.integers(2))) for who in jury for a, b in pairs]
    won = Counter((a, b) if first else (b, a) for _, a, b, first in made)
    signs = np.reshape([2.0 * first - 1 for *_, first in made], (len(jury), -1)).tolist()
    table = {
        "choices": [words("listener a b chosen"), *((who, a, b, a if first else b) for who, a, b, first in made)],
        "sides": [words("subject left right choice"), *((*row, "left" if first else "right") for *row, first in made)],
        "winners": [words("loser winner"), *((b, a) if first else (a, b) for _, a, b, first in made)],
        "tallies": [words("a b wins_a wins_b"), *((a, b, float(won[a, b]), float(won[b, a])) for a, b in pairs)],
        "matrix": [["", *names], *([a, *(None if a == b else float(won[a, b]) for b in names)] for a in names)],
        "pair_columns": [
            [Word("id"), *map(":".join, pairs)],
            *([who, *row] for who, row in zip(jury, signs, strict=True)),
        ],
    }[layout]
    for test in both_ways(table, dialect, pc.read_test, "test"):
        assert wins(test) == {">".join(pair): times for pair, times in won.items()}


@quick
@given(stimuli, st.sets(st.sampled_from(["sd", "se", "ci95", "n"])), seeds, dialects)
def test_summaries(names, spreads, rng, dialect):
    sd = np.round(rng.uniform(0.2, 0.9, len(names)), 2)
    columns = {"score": np.round(rng.uniform(1, 5, len(names)), 4), "sd": sd, "se": sd / 4, "ci95": sd / 2}
    columns["n"] = np.full(len(names), 16.0)
    used = ["score", *sorted(spreads)]
    body = np.column_stack([columns[name] for name in used])
    header = words(" ".join(["sound", "mean", *used[1:]]))
    table = [header, *([name, *row] for name, row in zip(names, body.tolist(), strict=True))]
    for test in both_ways(table, dialect, pc.read_test, "test"):
        assert test.stimuli.tolist() == names
        np.testing.assert_array_equal(test.table[used], body)


@pytest.mark.parametrize("layout", ["metrics", "metric_values", "metric_rows"])
@quick
@given(stimuli, seeds, dialects)
def test_metrics(layout, names, rng, dialect):
    metrics = ["Loudness (sone)", "N5", "x, z", "Schärfe"]
    numbers = rng.normal(size=(len(names), 4)) * [1, 1e4, 1e-7, 30]
    values = np.array([[float(f"{value:.9g}") for value in row] for row in numbers], dtype=object)
    values[rng.integers(len(names)), rng.integers(4)] = None
    table = {
        "metrics": [[Word("stimulus"), *metrics], *([name, *row] for name, row in zip(names, values, strict=True))],
        "metric_values": [
            words("stimulus metric value"),
            *((name, metric, values[i, j]) for i, name in enumerate(names) for j, metric in enumerate(metrics)),
        ],
        "metric_rows": [[Word("metric"), *names], *([name, *row] for name, row in zip(metrics, values.T, strict=True))],
    }[layout]
    for found in both_ways(table, dialect, pc.read_metrics, "metrics"):
        assert (found.table.index.tolist(), found.table.columns.tolist()) == (names, metrics)
        np.testing.assert_array_equal(found.table, values.astype(float))
