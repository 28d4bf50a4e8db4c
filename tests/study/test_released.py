"""A study file of each released format opens whole. The files are simulated, and must never be written again."""

import json
import zipfile
from pathlib import Path

import pytest

from percepcore import report
from percepcore.sparse import model_from_json
from percepcore.study import archive, measuring
from percepcore.study.reading import metrics_of
from percepcore.study.scoring import scores_of
from percepcore.study.study import Settings
from percepcore.views.predict_stimuli import new_metrics

FILE = Path(__file__).with_name("version-1.zip")
# The plain means of its ratings of annoyance, without the excluded listener.
MEANS = {"fan 1": 23.6, "fan 2": 34.6, "fan 3": 40, "fan 4": 48, "fan 5": 56.4, "fan 6": 62.4, "=07": 66.2, "08": 74.2}


@pytest.fixture(scope="module")
def study():
    return archive.unpack(FILE.name, FILE.read_bytes())


def test_its_tables_sounds_and_model_are_all_there(study):
    assert study.title == "Simulated fans, format version 1"
    assert scores_of(study).table["score"].to_dict() == pytest.approx(MEANS)
    assert {sound.name for sound in study.rated.sounds} == set(MEANS)
    assert measuring.is_current(study)
    table = metrics_of(study).table
    assert table.shape == (8, 11)
    assert table.notna().all(axis=None)
    assert table.loc["fan 1", "Z-weighted level"] == pytest.approx(54.722269, abs=1e-6)
    (model,) = map(model_from_json, study.models)
    assert model.predict(new_metrics(study, model))["prototype"] == pytest.approx(56.8, abs=0.05)
    assert len(report.sections(study)) == 7


def test_every_choice_in_it_is_still_read(study):
    saved = json.loads(zipfile.Path(FILE, "study.json").read_text())["settings"]
    groups = {group.KEY: group for group in Settings.__subclasses__()}
    for key, choices in saved.items():
        assert choices.items() <= json.loads(json.dumps(vars(study.get(groups[key])))).items()
