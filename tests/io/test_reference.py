"""Real files, against the answers that their collectors or other programs gave."""

import numpy as np
import pandas as pd
import pytest

import percepcore as pc


def wins_of(test):
    table = test.table
    return (
        table.groupby("a", observed=False)["wins_a"].sum() + table.groupby("b", observed=False)["wins_b"].sum()
    ).to_dict()


@pytest.mark.parametrize(("ratings", "metrics"), [("gensvs_eval_data",) * 2, ("dcr_test_ratings", "all_metrics_df")])
def test_singing_voice(reference, ratings, metrics):
    folder = reference / "singing-voice"
    test, table = pc.read_test(folder / f"{ratings}.csv"), pc.read_metrics(folder / f"{metrics}.csv").table
    means = test.table.groupby("stimulus")["rating"].mean()
    expected = pd.read_csv(folder / "expected_correlations_scipy.csv").query("subset == 'all'").set_index("metric")
    assert (len(test.table), len(test.listeners), "model_name" in test.info) == (3000, 30, True)
    assert sorted(table.columns) == sorted(expected.index)
    np.testing.assert_allclose(means, pd.read_csv(folder / f"{ratings}.csv")["DMOS"], atol=1e-12)
    found = table.corrwith(means.set_axis(means.index.astype(str)))
    np.testing.assert_allclose(found[expected.index], expected["pearson"], atol=1e-9)


def test_singing_voice_filtered(reference):
    path = reference / "singing-voice" / "gensvs_eval_data.csv"
    where = {"model_type": "generative"}
    assert len(pc.read_test(path, where=where).stimuli) == len(pc.read_metrics(path, where=where).table) == 100


def test_car_hvac(reference):
    table = pc.read_test(reference / "car-hvac" / "JLT_CE_data.csv").table
    phon = pc.read_metrics(reference / "car-hvac" / "derived_mosqito_left_first_second.csv").table["loudness_phon"]
    assert table.loc["carHVAC1"].tolist() == [27.8966, 21.2693, 3.9496, 15.4824 / 2, 29]
    assert set(table["n"]) == {29}
    assert table["score"].corr(phon) == pytest.approx(0.967, abs=5e-4)


def test_environmental_sounds(reference):
    folder = reference / "environmental-sounds"
    choices, matrix = pc.read_test(folder / "choices_long.csv"), pc.read_test(folder / "count_matrix.csv")
    assert (len(choices.listeners), len(choices.table), matrix.anonymous) == (74, 74 * 66, True)
    assert (
        wins_of(choices)
        == wins_of(matrix)
        == pd.read_csv(folder / "count_matrix.csv", index_col=0).sum(axis=1).to_dict()
    )
    assert pc.read_metrics(folder / "predictors.csv").table.isna().sum().to_dict()["prominence"] == 4


@pytest.mark.parametrize("name", ["choices_long.csv", "preference_wide.csv"])
def test_reproduction_modes(reference, name):
    folder = reference / "reproduction-modes"
    with pytest.raises(pc.DataError, match=r"“progmat”.*where="):
        pc.read_test(folder / name)
    for (time, programme), expected in pd.read_csv(folder / "expected_bt_R.csv").groupby(["time", "progmat"]):
        where = {"progmat": None} if time == "ALL" else {"time": time, "progmat": programme}
        test = pc.read_test(folder / name, where=where)
        assert wins_of(test) == expected.set_index("stimulus")["wins"].to_dict()
    assert "04" in test.listeners


def test_visqol_bands(reference):
    bands, scores = (next((reference / "visqol-bands").glob(f"*{end}.txt")) for end in ("fvnsims", "moslqs"))
    table = pc.read_metrics(bands, by_row_order=True).table
    assert table.shape == (120, 32)
    found = table.mean(axis=1).corr(pc.read_test(scores, by_row_order=True).table["score"])
    assert found == pytest.approx(0.956, abs=5e-4)


def test_timbre_transfer(reference):
    test = pc.read_test(reference / "webmushra" / "timbre-transfer" / "listening_test_results.csv")
    means = test.table.groupby("stimulus")["rating"].mean()
    assert (len(test.listeners), len(test.stimuli)) == (17, 24)
    found = [means[means.index.str.endswith(f"_single / {condition}")].mean() for condition in ("C1", "C2")]
    assert found == pytest.approx([3.632, 1.809], abs=5e-4)


def test_phase_abx(reference):
    test = pc.read_test(reference / "webmushra" / "phase-abx" / "paired_comparison.csv")
    families = test.info["Trial family"][test.table["stimulus"]].to_numpy()
    correct = test.table["rating"].groupby(families).agg(["sum", "size"])
    assert correct.loc[["square_a", "pnoise"]].to_numpy().tolist() == [[261, 300], [151, 300]]
