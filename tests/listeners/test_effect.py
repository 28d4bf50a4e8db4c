import itertools

import numpy as np
import pytest
from scipy import stats

from percepcore.data import DataError, Summary
from percepcore.listeners import effect, pairwise_p_values, score, stimulus_effect
from tests.listeners.juries import choices, counts, one_taste, rated, ratings


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def test_the_anova_equals_scipy_from_ratings_and_from_their_summary(rng):
    values = rated(one_taste(rng, 15, 6, 0.3), rng, share=0.8)
    expected = stats.f_oneway(*values.T, nan_policy="omit")
    for test in (ratings(values), Summary(score(ratings(values)).table)):
        assert stimulus_effect(test).anova.loc["between", ["f", "p_value"]].tolist() == pytest.approx(list(expected))
    assert stimulus_effect(ratings(values, anonymous=True)).p_value == pytest.approx(expected.pvalue)


def test_the_verdict_equals_every_shuffle_within_listeners(rng):
    values = rated(one_taste(rng, 4, 3, 0.7), rng)
    every = [np.var(np.sum(rows, axis=0)) for rows in itertools.product(*map(itertools.permutations, values))]
    exact = np.mean(np.array(every) >= values.sum(axis=0).var() - 1e-9)
    assert stimulus_effect(ratings(values), draws=100_000).p_value == pytest.approx(exact, abs=0.005)


def test_the_verdict_sees_through_offsets_that_blind_the_anova(rng):
    effect = stimulus_effect(ratings(rated(np.tile(np.linspace(0, 1.5, 8), (20, 1)), rng, offsets=10)))
    assert effect.p_value == 1 / 2000
    assert effect.anova.loc["between", "p_value"] > 0.9


def test_each_design_of_pairs_gets_a_test_that_suits_it(rng):
    tastes = one_taste(rng)
    designs = {"shuffle": choices(tastes, rng), "reverse": choices(tastes, rng, 30), "counts": choices(tastes[:1], rng)}
    for kind, test in designs.items():
        effect = stimulus_effect(test)
        assert (effect.settings["test"], effect.differ) == (kind, True)
    assert stimulus_effect(counts([[0, 7], [3, 0]])).p_value == pytest.approx(stats.chisquare([7, 3]).pvalue)


def test_a_large_test_says_that_it_made_fewer_draws(rng, monkeypatch):
    monkeypatch.setattr(effect, "MOST_SHUFFLED", 1000)
    found = stimulus_effect(ratings(rated(one_taste(rng), rng)))
    assert found.p_value == 1 / 200
    assert "cannot fall below 0.005" in found.notes[0]


def test_equal_answers_do_not_differ_and_no_spread_cannot_be_tested():
    assert stimulus_effect(ratings(np.full((5, 4), 0.1))).p_value == 1
    for test in (ratings([[1, 2, 3]]), Summary(score(ratings([[1, 2, 3]])).table[["score"]])):
        with pytest.raises(DataError, match="cannot be tested"):
            stimulus_effect(test)


def test_pairs_of_stimuli_get_paired_t_tests_corrected_for_false_discoveries(rng):
    values = rated(one_taste(rng, 12, 3, 0.5), rng)
    found = pairwise_p_values(score(ratings(values))).to_numpy()[np.triu_indices(3, 1)]
    raw = np.sort(stats.ttest_rel(values[:, [0, 0, 1]], values[:, [1, 2, 2]]).pvalue)
    np.testing.assert_allclose(np.sort(found), np.minimum.accumulate((raw * 3 / [1, 2, 3])[::-1])[::-1])


def test_merit_values_are_compared_with_their_correlated_errors():
    p_value = pairwise_p_values(score(counts([[0, 7], [3, 0]]))).iloc[0, 1]
    assert p_value == pytest.approx(2 * stats.norm.sf(0.8473 / 0.6901), abs=1e-4)


def test_stimuli_without_spread_get_the_sign_test():
    p_values = pairwise_p_values(score(ratings(np.tile([5.0, 5, 1], (6, 1)))))
    assert p_values.loc["S0", ["S1", "S2"]].tolist() == pytest.approx([1, 1.5 * stats.binomtest(6, 6).pvalue])
