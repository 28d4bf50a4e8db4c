"""Move every control of every page, and take every download, on awkward studies. Nothing may go wrong."""

import os
import random
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from percepcore.examples import jury_example
from percepcore.study.study import Study
from percepcore.views.titles import TITLES
from tests.browser.driver import Server
from tests.client import Client
from tests.studies import ratings_and_metrics, study_of

SEED = os.environ.get("PERCEPCORE_TEST_SEED", "0")
SIDEBAR = ("New, empty study", "Example:")
LEAVING = ("Remove", "Delete everything", "Send the shortlist", *SIDEBAR)


def no_spread():
    ratings, metrics = ratings_and_metrics(8, listeners=5, metrics=3)
    return study_of(ratings.assign(rating=ratings["stimulus"].str[-1].astype(int) // 2), metrics)


def all_equal():
    ratings, metrics = ratings_and_metrics(6, listeners=4, metrics=2)
    return study_of(ratings.assign(rating=3), metrics)


def gaps():
    ratings, metrics = ratings_and_metrics(12, listeners=9, metrics=8)
    holes = np.random.default_rng(0).random((12, 8)) < np.linspace(0, 0.9, 8)
    metrics.iloc[:, 2:] = metrics.iloc[:, 2:].mask(holes)
    return study_of(ratings.sample(frac=0.6, random_state=0), metrics.iloc[1:].assign(flat=1.5))


def one_always_wins():
    _, metrics = ratings_and_metrics(5, listeners=1, metrics=3)
    a, b = (metrics["stimulus"].to_numpy()[side] for side in np.triu_indices(5, 1))
    return study_of(pd.concat(pd.DataFrame({"listener": who, "A": a, "B": b, "chosen": a}) for who in "pqr"), metrics)


def means_alone():
    ratings, metrics = ratings_and_metrics(7, listeners=3, metrics=1)
    return study_of(ratings.groupby("stimulus", as_index=False).agg(mean=("rating", "mean")), metrics)


STUDIES = {
    "3 stimuli": lambda: study_of(*ratings_and_metrics(3, listeners=4, metrics=3)),
    "one listener": lambda: study_of(*ratings_and_metrics(9, listeners=1, metrics=4)),
    "no spread": no_spread,
    "all equal": all_equal,
    "gaps": gaps,
    "5,000 metrics": lambda: study_of(*ratings_and_metrics(8, listeners=4, metrics=5000)),
    "one always wins": one_always_wins,
    "means alone": means_alone,
    "sounds": lambda: replace(jury_example(), simulated=False),
    "nothing": Study,
}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("home")) as server:
        yield server


def moves(client, page, rng):
    """What is left to do: first the controls in view, then the other tabs, last what empties or leaves the page."""
    for control in client.controls():
        if control.kind == "tab_container":
            yield from ((1, title, control, {"string_value": title}) for title in control.options)
        elif control.kind == "download_button":
            yield 0, control.proto.id.rpartition("-")[2], control, None
        elif (value := control.move(rng)) and (page == "share" or not control.label.startswith(SIDEBAR)):
            yield 2 * control.label.startswith(LEAVING), control.label, control, value


@pytest.mark.parametrize("name", STUDIES)
def test_no_control_breaks_a_page(server, name):
    study, rng = STUDIES[name](), random.Random(f"{SEED} {name}")
    for page in TITLES:
        with Client(server, study) as client:
            client.open(page)
            done = set()
            while todo := [move for move in moves(client, page, rng) if (move[1], move[2].label) not in done]:
                _, what, control, value = min(todo, key=lambda move: move[0])
                done.add((what, control.label))
                if (name, what) == ("5,000 metrics", "Most terms allowed"):
                    # With 30, each later verdict by the paper's recipe takes half a minute.
                    value = {"double_array_value": {"data": [3]}}
                print(page, what, value)
                if value is None:
                    assert client.download(control)
                else:
                    client.set(control, value)
                    assert client.texts("answer") or client.texts("problem")
                if control.label.startswith("Send the shortlist"):
                    break
