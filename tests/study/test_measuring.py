from dataclasses import replace

import pytest

from percepcore import DataError
from percepcore.audio import Sound, audio_metrics, measure
from percepcore.examples.sounds import rated_sounds, unrated_sounds
from percepcore.study import cache, measuring
from percepcore.study.study import Lacking, Material, Study
from tests.audio.signals import noise, sound

A, B, C = (sound(noise(db), name) for name, db in (("a", 50), ("b", 60), ("c", 70)))


@pytest.fixture
def study():
    loaded = measuring.add_sounds(Study(unrated=Material(sounds=(C,))), [B, A])
    return measuring.measured(measuring.choose(loaded, calibration="pascals"))


@pytest.fixture
def computed(monkeypatch):
    """The names of the sounds that are measured from now on."""
    names, examine = [], measure.examine
    monkeypatch.setattr(
        measure, "examine", lambda sound, progress: names.append(sound.name) or examine(sound, progress)
    )
    return names


def test_the_study_gets_what_the_api_gives(study):
    assert measuring.is_current(study)
    assert study.rated.measured.table.equals(audio_metrics([A, B], pascals=True).table)
    assert study.unrated.measured.table.equals(audio_metrics([C], pascals=True).table)


@pytest.mark.parametrize(
    "choices", [{}, {"calibration": "full_scale"}, {"calibration": "calibrator", "calibrator_db": 94.0}]
)
def test_nothing_is_measured_until_the_calibration_is_given_in_full(choices):
    with pytest.raises(Lacking, match="calibrated"):
        measuring.measured(measuring.choose(measuring.add_sounds(Study(), [A]), **choices))


@pytest.mark.parametrize(
    "change",
    [
        lambda study: measuring.choose(study, calibration="full_scale"),
        lambda study: measuring.choose(study, calibration="mean_level", mean_level_db=60.0),
        lambda study: measuring.choose(study, field="diffuse"),
        lambda study: measuring.choose(study, families=["levels"]),
        lambda study: measuring.add_sounds(study, [C]),
        lambda study: measuring.remove_sounds(study, ["a"]),
    ],
)
def test_a_change_drops_the_kept_metrics_at_once(study, change):
    changed = change(study)
    assert changed.rated.measured is None and changed.unrated.measured is None and not measuring.is_current(changed)


def test_what_changes_nothing_keeps_the_metrics(study):
    for same in (measuring.add_sounds(study, [A]), measuring.choose(study, full_scale_db=80.0)):
        assert same.rated.measured is study.rated.measured


def test_adding_one_file_computes_one_file_and_a_family_none(computed):
    cache.forget_all()
    study = measuring.measured(measuring.choose(measuring.add_sounds(Study(), [A, B]), calibration="pascals"))
    computed.clear()
    study = measuring.measured(measuring.add_sounds(study, [C]))
    narrow = measuring.measured(measuring.choose(study, families=["sharpness"]))
    assert computed == ["c"]
    assert narrow.rated.measured.table.equals(study.rated.measured.table[["Sharpness", "Sharpness S5"]])


def test_unrated_sounds_take_the_rated_sets_gain(study):
    study = measuring.measured(measuring.choose(study, calibration="mean_level", mean_level_db=40.0))
    assert study.rated.measured.table["A-weighted level"].tolist() == pytest.approx([35, 45], abs=1e-3)
    assert study.unrated.measured.table["A-weighted level"].item() == pytest.approx(55, abs=1e-3)
    assert "not calibrated" in study.unrated.measured.notes[0]


def test_a_sound_never_silently_replaces_another(study):
    with pytest.raises(DataError, match="different sound under each of these names: “a”"):
        measuring.add_sounds(study, [replace(C, name="A")])
    broken = measuring.add_sounds(study, [Sound("c", b"broken")])
    assert measuring.add_sounds(broken, [C]).rated.sounds == (A, B, C)


def test_the_calibration_is_asked_again_for_a_new_set(study):
    emptied = measuring.remove_sounds(study, ["a", "b"])
    assert emptied.rated.measured is None and measuring.choices_of(emptied).calibration == ""


def test_the_example_is_current_as_it_comes_and_keeps_its_calibration():
    materials = [Material(sounds=sounds, measured=metrics) for sounds, metrics, _ in (rated_sounds(), unrated_sounds())]
    study = Study(rated=materials[0], unrated=materials[1])
    assert measuring.is_current(study)
    assert measuring.choices_of(measuring.remove_sounds(study, ["A01"])).full_scale_db == 90
