import numpy as np
import pandas as pd
import pytest

from percepcore.audio import Sound, measure
from percepcore.examples import jury_example
from percepcore.examples.sounds import rated_sounds
from percepcore.figures import sounds as figures
from percepcore.study import archive, cache, measuring
from percepcore.study.study import Lacking, Material, Study
from percepcore.ui import patches
from percepcore.views import sounds as view
from tests.audio.signals import RATE, sound, tone, zipped
from tests.pages import open_page, study_in, texts

SOUNDS = [sound(tone(db=40), "soft"), sound(tone(db=60), "<b>loud</b>")]


def loaded(*more, **choices):
    return measuring.choose(measuring.add_sounds(Study(), [*SOUNDS, *more]), **choices)


def example():
    sounds, metrics, _ = rated_sounds()
    return Study(simulated=True, rated=Material(sounds=sounds, measured=metrics))


def levels(app):
    return study_in(app).rated.measured.table["A-weighted level"].round(1).to_dict()


def upload(app, label, *files):
    (uploader,) = [each for each in app.main.file_uploader if each.label == label]
    named = [(name, data, "application/octet-stream") for name, data in files]
    uploader.set_value(named if label == "Add sounds" else named[0]).run()
    assert not app.exception


def test_one_answer_takes_uploaded_sounds_to_metrics():
    app = open_page("sounds", example())
    upload(
        app, "Add sounds", ("set.zip", zipped({"soft.wav": SOUNDS[0].data, "x.txt": b""})), ("b.wav", SOUNDS[1].data)
    )
    assert texts(app) == ["2 sounds are loaded. Say how the files are calibrated, and they will be measured."]
    assert not study_in(app).simulated and study_in(app).rated.measured is None
    assert app.main.radio[0].value is None and "“x.txt”" in texts(app, "notes")[0]
    app.main.radio[0].set_value("pascals").run()
    assert levels(app) == {"b": 60, "soft": 40}
    assert texts(app)[0].startswith("150 metrics are ready for 2 sounds, at 40 to 60 dB(A). “b” is the loudest, at 4.")
    assert len(app.get("audio")) == 2 and len(app.get("plotly_chart")) == 4


def test_a_level_must_be_typed_and_the_old_metrics_go_at_once():
    app = open_page("sounds", loaded(calibration="pascals"))
    app.main.radio[0].set_value("mean_level").run()
    assert study_in(app).rated.measured is None and app.main.number_input[0].value is None
    app.main.number_input[0].set_value(65.0).run()
    assert levels(app) == {"<b>loud</b>": 75, "soft": 55}
    assert "(not calibrated)" in texts(app)[0] and "not calibrated" in texts(app, "notes")[0]
    assert view.metrics_table(study_in(app).rated.measured).frame["Calibration"].eq("not calibrated").all()


def test_a_calibrator_recording():
    recording = sound(tone(db=84), "cal")
    app = open_page("sounds", loaded(recording, calibration="calibrator", calibrator_db=94.0))
    upload(app, "Calibrator recording", ("cal.wav", b"broken"))
    assert "“cal” cannot serve" in texts(app, "problem")[0]
    upload(app, "Calibrator recording", ("cal.wav", recording.data))
    assert "It is the calibrator recording" in texts(app, "notes")[-1]
    assert levels(app) == {"<b>loud</b>": 70, "soft": 50} and texts(app, "problem") == []


def test_the_address_of_a_played_sound_cannot_be_derived_from_it_and_is_its_own(monkeypatch):
    """Streamlit hashes only the start, middle and end of a long file, where these two are alike."""
    silence = np.zeros(4 * RATE)
    twins = [sound(np.concatenate([silence, tone(hz), silence, silence, silence]), str(hz)) for hz in (500, 1000)]
    study = measuring.choose(measuring.add_sounds(Study(), twins), calibration="pascals", families=("levels",))
    addresses = set()
    for key in (b"one server", b"another"):
        monkeypatch.setattr(patches, "_KEY", key)
        addresses |= {audio.proto.url for audio in open_page("sounds", study).get("audio")}
    assert len(addresses) == 4


def test_the_page_says_whether_the_files_may_hold_pascals_and_what_comes_next():
    assert view.as_pascals(view.survey_of(loaded())).startswith("Likely if 40 to 60 dB(A)")
    assert view.as_pascals(view.survey_of(example())).startswith("Unlikely")
    assert [view.next_step(study)[0] for study in (loaded(), jury_example())] == ["upload", "model"]


def test_a_bad_upload_loses_nothing():
    app = open_page("sounds", example())
    upload(app, "Add sounds", ("set.zip", b"broken"))
    assert "damaged" in texts(app, "problem")[0] and len(study_in(app).rated.measured.table) == 16


def test_families_and_removal():
    app = open_page("sounds", loaded(calibration="pascals"))
    app.main.pills[0].set_value([]).run()
    assert "switched off" in texts(app, "problem")[0] and study_in(app).rated.measured is None
    app.main.pills[0].set_value(["levels"]).run()
    assert texts(app) == ["3 metrics are ready for 2 sounds, at 40 to 60 dB(A)."]
    app.main.multiselect[0].set_value(["soft"]).run()
    app.main.button[0].click().run()
    assert levels(app) == {"<b>loud</b>": 60}


def test_bad_files_are_named_before_and_after_measuring():
    for choices in ({}, {"calibration": "pascals"}):
        app = open_page("sounds", loaded(Sound("broken", b""), **choices))
        assert "Left out: “broken”. It is corrupt" in texts(app, "notes")[0]
    assert "ready for 2 of 3 sounds" in texts(app)[0]


def test_an_odd_level_is_named_once():
    study = loaded(sound(tone(db=110), "odd"), sound(tone(db=125), "impossible"), calibration="pascals")
    left_out, unusual = view.notes(study, view.survey_of(study))
    assert "“impossible”. It is too loud" in left_out and "unusual: “odd”." in unusual


@pytest.mark.parametrize(
    ("study", "answer"),
    [
        (Study(), "This study has no sounds"),
        (measuring.choose(measuring.add_sounds(Study(), [Sound("x", b"")]), calibration="pascals"), "No sound can be"),
        (loaded(calibration="full_scale", full_scale_db=190.0), "2 sounds are loaded, at 139 to 159 dB(A), but not"),
        (loaded(calibration="gone", field="gone", families=("gone",)), "2 sounds are loaded. Say how"),
        (loaded(calibration="full_scale", full_scale_db=1e9), "2 sounds are loaded. Give the level of a full-scale"),
        (loaded(calibration="calibrator", calibrator_db=94.0), "2 sounds are loaded. Give the calibrator's level and"),
        (loaded(calibration="pascals", field="gone").choose(view.Listening, compared=("gone",)), "150 metrics"),
    ],
)
def test_awkward_studies(study, answer):
    (found,) = texts(open_page("sounds", study))
    assert found.startswith(answer)


@pytest.mark.parametrize(
    ("tab", "shape"), [("Metrics", (16, 150)), ("Files", (16, 5)), ("What the metrics mean", (150, 3))]
)
def test_each_tab(tab, shape):
    app = open_page("sounds", example())
    app.session_state["sounds.tab"] = tab
    assert app.run().main.dataframe[0].value.shape == shape


def test_a_reopened_study_is_not_measured_again(monkeypatch):
    study = measuring.measured(loaded(calibration="mean_level", mean_level_db=65.0))
    reopened = archive.unpack("study.zip", archive.pack(study))
    cache.forget_all()
    monkeypatch.setattr(measure, "_hearing", None)
    assert texts(open_page("sounds", reopened)) == [view.section(study).answer]


def test_the_section_draws_the_chosen_sounds_and_states_its_method():
    section = view.section(loaded(calibration="pascals", field="diffuse", families=("loudness",)))
    charts = {block.title: block.figure for block in section.blocks if hasattr(block, "figure")}
    assert [trace.name for trace in charts["Spectrum"].data] == ["soft", "&lt;b&gt;loud&lt;/b&gt;"]
    assert [trace.y.max() for trace in charts["Spectrum"].data] == pytest.approx([40, 60], abs=0.1)
    assert "The samples are pascals." in section.method and "diffuse field" in section.method
    assert "Daniel" not in section.method
    for lacking in (Study(), loaded()):
        with pytest.raises(Lacking):
            view.section(lacking)


def test_a_long_trace_keeps_its_peaks():
    sone = pd.Series(np.random.default_rng(0).random(300_001))
    (trace,) = figures.over_time_chart({"x": measure.Curves(None, sone)}).data
    assert len(trace.y) <= figures.MOST_POINTS and (trace.y.min(), trace.y.max()) == (sone.min(), sone.max())
