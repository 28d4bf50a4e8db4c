import numpy as np
import pytest

import percepcore as pc


@pytest.fixture(scope="module")
def car_hvac(reference):
    folder = reference / "car-hvac"
    return pc.score(pc.read_test(folder / "JLT_CE_data.csv")), pc.audio_metrics(folder / "audio", pascals=True, jobs=1)


@pytest.mark.parametrize("alpha", [1, 0.66, 0.33])
def test_car_hvac_from_its_sounds(car_hvac, alpha):
    verdict = pc.validate_sparse(*car_hvac, alpha, shuffles=39, resamples=0)
    assert verdict.reliable and verdict.r2 >= 0.85 and len(verdict.model.terms) <= 4


def test_a_saved_model_measures_and_predicts_the_unrated_sound(car_hvac, reference, tmp_path):
    scores, metrics = car_hvac
    pc.save_model(pc.validate_sparse(scores, metrics, shuffles=39, resamples=0).model, tmp_path / "model.json")
    model = pc.load_model(tmp_path / "model.json")
    new = pc.audio_metrics(reference / "car-hvac" / "new_sound", like=model, jobs=1)
    line = np.polyfit(metrics.table["Loudness level"], scores.table["score"][metrics.table.index], 1)
    found = model.assess(new).loc["HVAC_test"]
    assert found["low"] < np.polyval(line, new.table["Loudness level"].item()) < found["high"]


def test_singing_voice(reference):
    file = reference / "singing-voice" / "gensvs_eval_data.csv"
    verdict = pc.validate_sparse(pc.score(pc.read_test(file)), pc.read_metrics(file), shuffles=39, resamples=0)
    assert verdict.reliable and verdict.r2 >= 0.62 and not verdict.single_suffices
