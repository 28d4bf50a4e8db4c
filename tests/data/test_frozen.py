import numpy as np
import pandas as pd
import pytest

from percepcore.data import Metrics, digest
from percepcore.study.cache import remember


@remember
def total(metrics, progress=None):
    return metrics.table.to_numpy().sum()


@pytest.mark.parametrize("row", [0, 31_337, 59_999])
def test_one_corrected_cell_of_a_large_table_changes_the_cached_result(row):
    table = pd.DataFrame(np.ones((60_000, 10)))
    corrected = table.copy()
    corrected.iloc[row, 3] = 2.0
    assert total(Metrics(table)) == 600_000
    assert total(Metrics(corrected)) == 600_001


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (pd.Series([1.0], name="a"), pd.Series([1.0], name="b")),
        (pd.Categorical(["a"], ["a", "b"]), pd.Categorical(["a"], ["b", "a"])),
        (pd.DataFrame({"x": [1.0]}, ["04"]), pd.DataFrame({"x": [1.0]}, ["4"])),
        (pd.DataFrame({"x": ["a"], "y": [1]}), pd.DataFrame({"x": ["b"], "y": [1]})),
        (np.zeros((2, 3)), np.zeros((3, 2))),
        (("ab", "c"), ("a", "bc")),
        ((("a",), "b"), (("a", "b"),)),
        (1, True),
        ({"a": None}, {"a": "None"}),
    ],
)
def test_different_content_has_a_different_digest(one, other):
    assert digest(one) != digest(other)


def test_equal_content_has_one_digest_however_it_lies_in_memory():
    values = np.arange(6.0).reshape(2, 3)
    assert digest(pd.DataFrame(values)) == digest(pd.DataFrame(np.asfortranarray(values)))


def test_progress_is_no_part_of_the_key_and_hears_nothing_on_a_hit():
    heard = []
    metrics = Metrics(pd.DataFrame([[123.25]]))
    assert total(metrics, progress=heard.append) == total(metrics, progress=lambda done: heard.append(done))
    assert heard == [0.0]
