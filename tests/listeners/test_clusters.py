import numpy as np
import pytest
from scipy import stats
from sklearn.decomposition import PCA
from sklearn.mixture import GaussianMixture

from percepcore.data import DataError, Pairs
from percepcore.listeners import cluster_listeners
from percepcore.listeners.cells import cells_of
from percepcore.listeners.mixture import fit_mixtures
from percepcore.listeners.profiles import Profiles
from tests.listeners.juries import choices, one_taste, rated, ratings, two_tastes


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def test_the_mixture_equals_scikit_learn(rng):
    values = rated(two_tastes(rng, spread=2), rng, offsets=0)
    profiles = Profiles(cells_of(ratings(values)), np.ones(values.size), np.ones(40, dtype=bool), floor=1e-9, fixed=0)
    mixture = fit_mixtures(profiles, np.array([[0], [39]]))
    peer = GaussianMixture(2, covariance_type="spherical", means_init=values[[0, 39]], reg_covar=0, tol=1e-9)
    peer.fit(values)
    np.testing.assert_allclose(mixture.centres[:, 0], peer.means_, atol=1e-6)
    np.testing.assert_allclose(mixture.variances[:, 0], peer.covariances_, atol=1e-6)
    assert mixture.memberships(profiles)[1] == pytest.approx(40 * peer.score(values))


def test_coherence_and_the_map_equal_their_definitions(rng):
    values = rated(two_tastes(rng), rng, noise=np.repeat([0.8, 0.3], [28, 12])[:, None])
    clusters = cluster_listeners(ratings(values))
    assert clusters.labels.tolist() == [1] * 28 + [2] * 12
    expected = [np.corrcoef(part)[np.triu_indices(len(part), 1)].mean() for part in (values[:28], values[28:])]
    np.testing.assert_allclose(clusters.table["coherence"], expected)
    assert clusters.most_coherent == 2
    peer = PCA(2).fit(standard := stats.zscore(values, axis=1))
    np.testing.assert_allclose(clusters.map.abs(), np.abs(peer.transform(standard)), atol=1e-8)
    np.testing.assert_allclose(clusters.explained, peer.explained_variance_ratio_)


def test_panels_given_different_stimuli_are_not_tastes(rng):
    tastes = np.sort(one_taste(rng, spread=1.5))
    values = rated(tastes, rng)
    values[:20, :6] = values[20:, -6:] = np.nan
    assert cluster_listeners(ratings(values)).labels.nunique() == 1

    table = choices(tastes, rng).table
    low, high = (side(table["a"].cat.codes, table["b"].cat.codes) for side in (np.minimum, np.maximum))
    given = np.where(table["listener"].cat.codes < 20, low >= 6, high < 10)
    assert cluster_listeners(Pairs(table[given])).labels.nunique() == 1


def test_flat_and_brief_listeners_make_no_cluster(rng):
    values = rated(one_taste(rng), rng)
    values[:5], values[5:8, 2:], values[8, 5:] = 3, np.nan, np.nan
    assert cluster_listeners(ratings(values)).labels.tolist() == [1] * 40

    table = choices(one_taste(rng), rng).table
    early = (table["listener"].cat.codes < 6) & (rng.random(len(table)) < 0.9)
    assert cluster_listeners(Pairs(table[~early])).labels.tolist() == [1] * 40


def test_three_tastes_and_a_crowd(rng):
    three = cluster_listeners(choices(two_tastes(rng, (20, 12, 8), spread=1.5), rng))
    assert three.labels.tolist() == [1] * 20 + [2] * 12 + [3] * 8
    crowd = cluster_listeners(ratings(rated(two_tastes(rng, (3000, 1000), spread=2), rng)))
    assert crowd.table["listeners"].tolist() == [3000, 1000]
    assert "drawn at random" in crowd.notes[0]


def test_a_thin_crowd_is_not_said_to_share_one_taste(rng):
    thin = cluster_listeners(ratings(rated(two_tastes(rng, (70, 30), 300), rng, share=0.04)))
    assert thin.labels.nunique() == 1
    assert "could miss a second taste" in thin.notes[0]
    assert cluster_listeners(ratings(rated(one_taste(rng), rng))).notes == ()


def test_a_number_of_clusters_can_be_asked_for(rng):
    test = choices(one_taste(rng), rng)
    assert cluster_listeners(test, 2).labels.nunique() == 2
    assert "Clusters need 8 listeners" in cluster_listeners(choices(one_taste(rng, 5), rng), 2).notes[0]
    with pytest.raises(DataError, match="from 1 to 6"):
        cluster_listeners(test, 7)
