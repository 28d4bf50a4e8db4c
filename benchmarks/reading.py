"""Reading files, beside pandas, which only parses: it finds no header, layout or roles, and checks nothing."""

import io
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import pandas as pd

import percepcore as pc
from benchmarks.harness import Row, cpu
from percepcore.io.export import to_excel

WITHIN_THREE_TIMES = 1 / 3


def ratings(rows: int, listeners: int = 500, fine: bool = False) -> pd.DataFrame:
    rng, row = np.random.default_rng(0), np.arange(rows)
    return pd.DataFrame(
        {
            "listener": np.char.add("listener_", (row % listeners).astype(str)),
            "stimulus": np.char.add("clip_", (row // listeners).astype(str)),
            "rating": rng.uniform(0, 100, rows).round(6) if fine else rng.integers(1, 6, rows),
        }
    ).sample(frac=1, random_state=0)


def webmushra(rows: int) -> pd.DataFrame:
    rng, row = np.random.default_rng(0), np.arange(rows)
    return pd.DataFrame(
        {
            "session_test_id": "codecs",
            "age": 20 + row // 200 % 40,
            "session_uuid": np.char.add("5f0c-77aa-", (row // 200).astype(str)),
            "trial_id": np.char.add("item", (row // 8 % 25).astype(str)),
            "rating_stimulus": np.char.add("C", (row % 8).astype(str)),
            "rating_score": rng.integers(0, 101, rows),
            "rating_time": rng.integers(5_000, 90_000, rows // 8).repeat(8),
            "rating_comment": "",
        }
    )


def choices(rows: int) -> pd.DataFrame:
    rng, names = np.random.default_rng(0), np.char.add("sound_", np.arange(100).astype(str))
    a = rng.integers(0, 100, rows)
    b = (a + rng.integers(1, 100, rows)) % 100
    chosen = np.where(rng.random(rows) < 0.5, a, b)
    listeners = np.char.add("L", (np.arange(rows) // 500).astype(str))
    return pd.DataFrame({"listener": listeners, "a": names[a], "b": names[b], "chosen": names[chosen]})


def metrics(stimuli: int, count: int) -> pd.DataFrame:
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(stimuli, count)).round(6)).add_prefix("band_")
    return table.rename(index="clip_{}".format).reset_index(names="stimulus")


def _row(case: str, read: Callable, table: pd.DataFrame, target: float | None = None, **dialect: str) -> Row:
    data = table.to_csv(index=False, **dialect).encode()
    peer = partial(pd.read_csv, **dialect)
    ours, theirs = (cpu(lambda job=job: job(io.BytesIO(data)), warm=False) for job in (read, peer))
    return Row(case, ours, "pandas.read_csv", theirs, target)


def run() -> Iterator[Row]:
    yield _row("4,800 choices", pc.read_test, choices(4_800))
    yield _row("16 × 141 metrics", pc.read_metrics, metrics(16, 141))
    yield _row("1,000,000 ratings from 1 to 5", pc.read_test, ratings(10**6), WITHIN_THREE_TIMES)
    sliders = ratings(10**6, fine=True)
    yield _row("1,000,000 slider ratings, all different", pc.read_test, sliders, WITHIN_THREE_TIMES)
    yield _row("The same with decimal commas", pc.read_test, sliders, WITHIN_THREE_TIMES, sep=";", decimal=",")
    yield _row("1,000,000 rows from webMUSHRA", pc.read_test, webmushra(10**6), WITHIN_THREE_TIMES)
    yield _row("1,000,000 choices", pc.read_test, choices(10**6), WITHIN_THREE_TIMES)
    yield _row("2,000,000 ratings (the limit)", pc.read_test, ratings(2 * 10**6), WITHIN_THREE_TIMES)
    yield _row("100 × 20,000 metrics (the limit)", pc.read_metrics, metrics(100, 20_000))
    book = to_excel([("Ratings", ratings(30_000))])
    ours, theirs = (cpu(lambda job=job: job(io.BytesIO(book)), warm=False) for job in (pc.read_test, pd.read_excel))
    yield Row("30,000 ratings in a workbook", ours, "pandas.read_excel", theirs, 2)
