import numpy as np
import pandas as pd
import pytest

from percepcore.data import DataError, Metrics, Scores, align
from percepcore.data.names import match
from percepcore.data.transforms import with_transforms


def scores(*names, **more):
    return Scores(pd.DataFrame({"score": np.arange(len(names), dtype=float)}, list(names)), **more)


def metrics(**more):
    return Metrics(pd.DataFrame({"m": more.pop("values")}), **more)


def test_names_join_without_case_spaces_or_extension_and_never_by_prefix_or_order():
    joined = align(
        scores("car2", "Car3 ", "car4", "car5"), metrics(values={"CAR4.wav": 4.0, "car20": 20, "car3": 3, "car5": 5})
    )
    assert joined.stimuli.tolist() == ["Car3 ", "car4", "car5"]
    assert joined.x[:, 0].tolist() == [3, 4, 5]
    assert joined.y.tolist() == [1, 2, 3]
    assert "“car2”" in joined.notes[0]
    assert "“car20”" in joined.notes[1]


def test_an_exact_name_wins_and_an_ambiguous_one_matches_nothing():
    assert match(pd.Index(["a", "A"]), pd.Index(["A", "a"])).tolist() == [1, 0]
    assert match(pd.Index(["ab"]), pd.Index(["AB", "Ab"])).tolist() == [-1]
    assert match(pd.Index(["ab", "Ab"]), pd.Index(["AB"])).tolist() == [-1, -1]


@pytest.mark.parametrize(("known", "message"), [("xyz", "No stimulus name matches"), ("abz", "only 2 stimuli")])
def test_too_few_matches_name_the_cause(known, message):
    with pytest.raises(DataError, match=message):
        align(scores(*"abc"), metrics(values=dict.fromkeys(known, 1.0)))


def test_pooled_scores_get_the_mean_of_their_members_or_a_gap():
    members = pd.Series({"a1": "A", "a2": "A", "b1": "B", "b2": "B", "c1": "C", "c2": "C"})
    table = pd.DataFrame({"m": [1, 3, 5, 9, 2, np.nan], "k": 1.0}, members.index)
    joined = align(scores(*"ABC", members=members), Metrics(table))
    np.testing.assert_array_equal(joined.x[:, 0], [2, 7, np.nan])


def test_descriptions_come_from_both_sides():
    theirs = pd.DataFrame({"system": ["z", "y"]}, ["C.wav", "B.wav"])
    mine = pd.DataFrame({"take": list("123")}, list("abc"))
    joined = align(scores(*"abc", info=mine), metrics(values=dict.fromkeys("abc", 1.0), info=theirs))
    assert joined.info.fillna("").to_dict("list") == {"take": ["1", "2", "3"], "system": ["", "y", "z"]}


def test_a_transform_is_a_gap_where_it_is_not_defined():
    added = with_transforms(metrics(values={"a": np.e, "b": 0.0}), [("m", "log"), ("gone", "log")])
    np.testing.assert_array_equal(added.table["ln(m)"], [1, np.nan])
    assert added.derived == {"ln(m)": ("m", "log")}
