import itertools
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from percepcore.data import DataError
from percepcore.listeners import screen_listeners
from tests.listeners.juries import choices, one_taste, pairs, rated, ratings


def flagged(test, word=""):
    table = screen_listeners(test).table
    return list(table.index[table["flagged"] & table["reason"].str.contains(word)])


def mushra(values, conditions=("reference", "anchor70", "codec")):
    """From listeners by trials by conditions."""
    test = ratings(values.reshape(len(values), -1))
    return replace(test, info=pd.DataFrame({"condition": conditions * values.shape[1]}, test.stimuli))


@pytest.fixture
def careful():
    return np.tile([100.0, 50, 70], (12, 20, 1))


def test_the_hidden_reference_may_be_missed_on_15_percent_of_items(careful):
    careful[0, :3, 0], careful[1, :4, 0], careful[2, :, 0] = 60, 89, 90
    table = screen_listeners(mushra(careful)).table
    assert flagged(mushra(careful)) == ["L1"]
    assert table.loc["L1", "reason"] == "Rated the hidden reference below 90 on 4 of 20 items (MUSHRA)."


def test_an_anchor_that_fools_over_a_quarter_counts_against_nobody(careful):
    careful[:4, :5, 1] = 95
    careful[9:, 10:14, 1] = 91
    assert flagged(mushra(careful), "mid anchor") == ["L9", "L10", "L11"]


def test_mushra_is_not_applicable_without_a_reference_or_on_another_scale(careful):
    for test, why in ((mushra(careful, ("a", "b", "c")), "no condition"), (mushra(careful / 20), "not 0 to 100")):
        rule = screen_listeners(test).rules.loc["MUSHRA hidden reference"]
        assert not rule["applies"]
        assert why in rule["obstacle"]
        assert flagged(test) == []


@pytest.mark.parametrize("seed", range(5))
def test_bt500_equals_the_rule_written_out_and_ignores_unanimous_stimuli(seed):
    rng = np.random.default_rng(seed)
    values = rated(one_taste(rng, 24, 60), rng, offsets=0.1)
    values[0] += rng.choice([-1.8, 1.8], 60)
    kurtosis = stats.kurtosis(values, fisher=False)
    z = stats.zscore(values, ddof=1) / np.where((kurtosis >= 2) & (kurtosis <= 4), 2, np.sqrt(20))
    p, q = (z >= 1).sum(axis=1), (z <= -1).sum(axis=1)
    expected = [f"L{who}" for who in np.flatnonzero(((p + q) / 60 > 0.05) & (abs(p - q) < 0.3 * (p + q)))]
    assert expected
    assert flagged(ratings(values)) == expected
    assert flagged(ratings(np.hstack([values, np.full((24, 5), 0.1)]))) == expected


def test_unanimous_stimuli_flag_nobody():
    assert flagged(ratings(np.tile([5.0, 1, 3, 4], (15, 1)))) == []
    assert flagged(ratings(np.full((15, 4), 5.0))) == []


def test_one_value_throughout_is_flagged_and_leaving_early_is_not():
    rng = np.random.default_rng(0)
    values = rated(one_taste(rng, 10, 12), rng)
    values[0], values[1, 1:] = 0.1, np.nan
    result = screen_listeners(ratings(values))
    assert result.table.loc["L0", "reason"].startswith("Gave the rating 0.1 throughout.")
    assert not result.table.loc["L1", "flagged"]
    assert "“L1”" in result.notes[0]
    assert result.table["agreement"].isna().tolist() == [True, True] + [False] * 8
    expected = stats.pearsonr(values[5], np.nanmean(np.delete(values, 5, axis=0), axis=0)).statistic
    assert result.table.loc["L5", "agreement"] == pytest.approx(expected)


def test_spread_on_repeats():
    table = screen_listeners(ratings([[[1, 2], [3, 3]], [[3, 2], [np.nan, np.nan]]])).table
    np.testing.assert_allclose(table["repeat_sd"], [1, np.nan])


@pytest.mark.parametrize("size", [7, 8])
def test_triads_and_agreement_equal_kendalls_formulas(size):
    rng = np.random.default_rng(size)
    test = choices(one_taste(rng, 9, size), rng)
    table, beats = test.table, np.zeros((9, size, size))
    listener, a, b = (table[name].cat.codes for name in ("listener", "a", "b"))
    beats[listener, a, b], beats[listener, b, a] = table["wins_a"], table["wins_b"]
    triads = size * (size - 1) * (2 * size - 1) / 12 - (beats.sum(axis=2) ** 2).sum(axis=1) / 2
    result, jury = screen_listeners(test), beats.sum(axis=0)
    np.testing.assert_array_equal(result.table["triads"], triads)
    np.testing.assert_allclose(result.table["zeta"], 1 - triads / {7: 14, 8: 20}[size])
    assert result.kendall_u == pytest.approx(2 * (jury * (jury - 1) / 2).sum() / (36 * size * (size - 1) / 2) - 1)


def test_triads_with_gaps_repeats_and_ties_equal_a_count_of_every_triple():
    rng = np.random.default_rng(0)
    test = choices(np.zeros((5, 8)), rng, each=45)
    found = screen_listeners(test).table
    for name, rows in test.table.groupby("listener"):
        lead = np.zeros((8, 8))
        np.add.at(lead, (rows["a"].cat.codes, rows["b"].cat.codes), rows["wins_a"] - rows["wins_b"])
        sign = np.sign(lead - lead.T)
        turns = np.array([[sign[i, j], sign[j, k], sign[k, i]] for i, j, k in itertools.combinations(range(8), 3)])
        assert found.loc[name, "triples"] == turns.all(axis=1).sum()
        assert found.loc[name, "triads"] == (abs(turns.sum(axis=1)) == 3).sum()


def test_agreement_on_repeated_pairs():
    test = pairs([0, 0, 0, 1], [0, 1, 0, 0], [1, 0, 1, 1], [1, 0, 0, 1])
    np.testing.assert_allclose(screen_listeners(test).table["repeat_agreement"], [1 / 3, np.nan])


def test_one_side_throughout_is_flagged_unless_the_file_lists_winners_first():
    rng = np.random.default_rng(0)
    test = choices(one_taste(rng, 10, 6), rng)
    won = test.table["wins_a"].where(test.table["listener"] != "L3", 1.0)
    assert flagged(replace(test, table=test.table.assign(wins_a=won, wins_b=1 - won))) == ["L3"]
    assert flagged(replace(test, table=test.table.assign(wins_a=1.0, wins_b=0.0))) == []


def test_another_taste_is_no_fault():
    rng = np.random.default_rng(0)
    tastes = one_taste(rng, spread=1.5)
    tastes[0], tastes[1] = -tastes[0], 0
    assert flagged(choices(tastes, rng), "guessed") == ["L1"]


def test_unknown_listeners_are_refused():
    with pytest.raises(DataError, match="does not say who"):
        screen_listeners(ratings([[1, 2], [3, 4]], anonymous=True))
