"""The pool as a whole: calibration, bad files, real data, and the work's spreading."""

import json
import threading
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from percepcore import DataError, Metrics
from percepcore.audio import Sound, audio_metrics, measure_sounds
from percepcore.audio import sound as sound_module
from percepcore.audio.catalogue import FAMILIES, METRICS
from percepcore.audio.measure import measure
from percepcore.audio.spread import Workers, spread
from tests.audio.signals import RATE, modulated, noise, sound, times, tone

LEVELS = {"families": ["levels"]}


def sine(dbfs, name="x", seconds=1.0, hz=1000):
    return sound(10 ** (dbfs / 20) * np.sin(2 * np.pi * hz * times(seconds)), name, subtype="PCM_24")


def dba(metrics):
    return pytest.approx(metrics.table["A-weighted level"].to_dict(), abs=0.02)


def test_the_pool_is_whole_and_each_family_can_stand_alone():
    sounds = [sound(noise() + tone(), "a")]
    whole = audio_metrics(sounds, pascals=True)
    assert whole.table.shape == (1, 150) and whole.table.columns.is_unique
    assert np.isfinite(whole.table).all(axis=None) and whole.notes == ()
    assert whole.units["Loudness"] == "sone"
    assert json.loads(json.dumps(whole.audio)) == whole.audio
    parts = [audio_metrics(sounds, pascals=True, families=[family]).table for family in FAMILIES]
    pd.testing.assert_frame_equal(pd.concat(parts, axis=1), whole.table)


def test_the_docs_list_the_catalogue():
    text = (Path(__file__).parents[2] / "docs" / "methods" / "sound-metrics.md").read_text(encoding="utf-8")
    rows = "".join(f"| {m.name} | {FAMILIES[m.family]} | {m.unit} | {m.meaning} |\n" for m in METRICS)
    assert text.endswith("| Metric | Family | Unit | Meaning |\n|---|---|---|---|\n" + rows)


def test_each_calibration():
    sounds = [sine(-20, "a"), sine(-30, "b")]
    assert dba(audio_metrics(sounds, 110, **LEVELS)) == {"a": 90, "b": 80}
    assert dba(audio_metrics(sounds, pascals=True, **LEVELS)) == {"a": 70.97, "b": 60.97}
    assert dba(audio_metrics([*sounds, Sound("bad", b"")], mean_level_dba=65, **LEVELS)) == {"a": 70, "b": 60}
    calibrator = sine(-6, "cal", hz=250)
    assert dba(audio_metrics([*sounds, calibrator], calibrator=calibrator, calibrator_db=114, **LEVELS)) == {
        "a": 100,
        "b": 90,
    }


def test_only_the_calibrator_recording_itself_is_left_out():
    calibrator = sine(-6, "1")
    metrics = audio_metrics([sine(-20, "2"), calibrator], calibrator=calibrator, **LEVELS)
    assert metrics.notes == ("Left out: “1”. It is the calibrator recording.",)
    assert dba(audio_metrics(sine(-20, "1"), calibrator=calibrator, **LEVELS)) == {"1": 80}


@pytest.mark.parametrize("rate", [44_100, RATE, 96_000])
@pytest.mark.parametrize("subtype", ["PCM_16", "FLOAT"])
def test_clipping_is_noticed_at_any_rate(rate, subtype):
    clipped = sound(np.clip(tone(200, 90, rate=rate) + 0.2, -1, 1), rate=rate, subtype=subtype)
    assert audio_metrics(clipped, pascals=True, **LEVELS).notes == ("“x”. It seems to be clipped.",)


def test_only_uncalibrated_results_are_marked():
    assert "caveat" not in audio_metrics(sine(-20), 100.0, **LEVELS).audio
    for metrics in (audio_metrics(sine(-20), **LEVELS), audio_metrics(sine(-20), mean_level_dba=80, **LEVELS)):
        assert dba(metrics) == {"x": 80}
        assert "not calibrated" in metrics.audio["caveat"] and metrics.notes == (metrics.audio["caveat"],)


def test_new_sounds_get_the_same_gain():
    first = audio_metrics([sine(-20, "a"), sine(-30, "b")], mean_level_dba=65, field="diffuse", **LEVELS)
    new = audio_metrics(sine(-10, "c"), like=first)
    assert dba(new) == {"c": 80}
    assert new.audio == first.audio and new.notes == first.notes


def test_the_noise_of_fitting_a_calibrator_and_the_other_ear_do_not_count():
    left = np.concatenate([noise(85, 1), 0.1 * np.sin(2 * np.pi * 1002 * times(2)), np.zeros(RATE)])
    recording = sound(np.column_stack([left, left / 30]), "cal")
    assert audio_metrics(sine(-30), calibrator=recording, **LEVELS).audio["full_scale_db"] == pytest.approx(
        114, abs=0.02
    )


def test_pascals_may_exceed_one():
    assert dba(audio_metrics(sound(tone(db=110)), pascals=True, **LEVELS)) == {"x": 110}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"full_scale_db": 90, "pascals": True}, "more than one calibration"),
        ({"full_scale_db": float("nan")}, "calibration level"),
        ({"mean_level_dba": "loud"}, "calibration level"),
        ({"calibrator": sound(noise(), "cal")}, "“cal” cannot serve.*no steady tone"),
        ({"families": ["loud"]}, "no family"),
        ({"families": []}, "switched off"),
        ({"field": "room"}, "no sound field"),
        ({"jobs": 0}, "jobs"),
        ({"like": Metrics(pd.DataFrame()), "field": "diffuse"}, "brings its own"),
        ({"calibrator": [sine(-6, "a"), sine(-6, "b")]}, "2 calibrator recordings"),
        ({"like": Metrics(pd.DataFrame())}, "not computed from sounds"),
        ({"full_scale_db": 150}, "No sound could be measured.*too loud"),
    ],
)
def test_bad_arguments_name_their_cause(arguments, cause):
    with pytest.raises(DataError, match=cause):
        audio_metrics(sine(-20), **arguments)


def test_bad_files_are_named_with_their_cause_and_the_others_go_on(monkeypatch):
    monkeypatch.setattr(sound_module, "LONGEST_SECONDS", 2)
    flac = sound(noise(), subtype="PCM_16", format="FLAC").data
    bad = {
        "is silent": sound(np.zeros(RATE), "zeros"),
        "silent": sound(np.full(RATE, 0.25), "offset", rate=44_100),
        "corrupt, or": Sound("text", b"not audio"),
        "It is corrupt": Sound("half", flac[: len(flac) // 2]),
        "not numbers": sound(np.append(tone(), np.inf), "infinite"),
        "too short": sound(tone(seconds=0.1), "short"),
        "too short: 0 s": sound(np.zeros(0), "empty"),
        "too long": sound(tone(seconds=2.1), "long"),
        "too loud": sound(tone(db=121), "loud"),
        "too quiet": sound(tone(db=-5), "quiet"),
        "6 channels": sound(np.tile(tone(), (6, 1)).T, "surround"),
        "sample rate": sound(tone(), "slow", rate=1000),
    }
    metrics = audio_metrics([*bad.values(), sound(tone(), "good")], pascals=True)
    assert metrics.table.index.tolist() == ["good"]
    for cause, each in bad.items():
        (note,) = [note for note in metrics.notes if f"“{each.name}”" in note]
        assert note.startswith("Left out") and cause in note


def test_doubtful_files_are_measured_with_a_remark():
    whole = sound(tone(), "whole")
    sounds = [
        whole,
        sound(np.column_stack([np.zeros(RATE), tone()]), "one ear"),
        Sound("cut", whole.data[: len(whole.data) // 2]),
        sound(np.clip(tone(200, 95), -1, 1), "clipped", subtype="PCM_16"),
        sine(0, "full scale", hz=50),
    ]
    metrics = audio_metrics(sounds, pascals=True, families=["loudness"])
    assert metrics.table.loc["one ear"].equals(metrics.table.loc["whole"])
    assert [note[:24] for note in metrics.notes] == [
        "“one ear”. One channel i",
        "“cut”. It ends earlier t",
        "“clipped”. It seems to b",
    ]


@pytest.mark.parametrize("seed", range(25))
def test_no_gap_goes_unexplained(seed):
    rng = np.random.default_rng(seed)
    seconds, db = rng.choice([0.2, 0.21, 0.5, 1.0, 1.3]), rng.uniform(5, 100)
    click = np.zeros(len(times(seconds)))
    click[rng.choice([0, -1, rng.integers(len(click))])] = 1
    kinds = [click, noise(db, seconds), tone(rng.uniform(100, 19_000), db, seconds), np.sign(tone(50, db, seconds))]
    sounds = [sound(kinds[seed % 4], "odd"), sound(tone(), "good")]
    metrics = audio_metrics(sounds, pascals=True)
    assert not np.isinf(metrics.table).any(axis=None)
    complete = "odd" in metrics.table.index and metrics.table.loc["odd"].notna().all()
    assert complete or any("“odd”" in note for note in metrics.notes)


def test_a_short_sound_lacks_only_fluctuation_strength():
    metrics = audio_metrics(sound(noise(seconds=0.5)), pascals=True)
    assert metrics.table.columns[metrics.table.isna().any()].tolist() == ["Fluctuation strength"]
    assert metrics.notes[0].startswith("No value of “Fluctuation strength” for “x”. Fluctuation strength needs 1 s")


def test_ears_give_their_mean_and_levels_their_mean_power():
    left, right = modulated(tone(), 70, 70), noise(50)
    sounds = [sound(left, "left"), sound(right, "right"), sound(np.column_stack([left, right]), "both")]
    table = audio_metrics(sounds, pascals=True).table
    plain = ["Loudness", "Loudness N5", "Roughness", "Fluctuation strength", "Spectral centroid mean", "MFCC 2 SD"]
    assert table.loc["both", plain].tolist() == pytest.approx(table.loc[["left", "right"], plain].mean().tolist())
    powers = 10 ** (table[["A-weighted level", "Level at 1 kHz"]] / 10)
    assert powers.loc["both"].tolist() == pytest.approx(powers.loc[["left", "right"]].mean().tolist(), rel=1e-5)


def test_car_hvac_loudness_level_follows_the_jury(reference):
    folder = reference / "car-hvac"
    table = audio_metrics(folder / "audio", pascals=True, families=["loudness"]).table
    jury = pd.read_csv(folder / "JLT_CE_data.csv", sep=";", skiprows=6, index_col=0)["Mean"]
    assert table.index.tolist() == [f"carHVAC{number}" for number in range(1, 21)]
    assert table["Loudness level"].corr(jury) >= 0.96


def test_files_run_side_by_side_and_keep_their_order():
    meeting = threading.Barrier(2, timeout=30)

    def job(item, progress):
        meeting.wait()
        return item

    assert spread(job, [1, 2, 3, 4], Workers(2), lambda done: None) == [1, 2, 3, 4]


def test_progress_comes_from_the_calling_thread_and_stops_work_inside_a_file():
    steps, callers = [], set()

    def job(item, progress):
        for step in range(10_000):
            steps.append(step)
            progress(step / 10_000)
            time.sleep(0.005)

    def watch(done):
        callers.add(threading.get_ident())
        if done > 0:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        spread(job, [1], Workers(2), watch)
    assert callers == {threading.get_ident()} and len(steps) < 5_000


def test_a_long_file_checks_in_often():
    shares = []
    measure(sound(noise(seconds=20)), 90, "free", FAMILIES, progress=shares.append)
    assert shares == sorted(shares) and np.diff([0, *shares, 1]).max() < 0.08


def local_cluster(workers):
    local = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"}}
    cluster = pytest.importorskip("distributed").LocalCluster
    return cluster(n_workers=workers, threads_per_worker=2, processes=False, protocol="tcp", **local)


@pytest.mark.filterwarnings("error:Sending large graph")
def test_a_dask_cluster_gives_the_same_table(tmp_path):
    for number in range(3):
        (tmp_path / f"{number}.wav").write_bytes(sound(noise(50 + number)).data)
    (tmp_path / "large.wav").write_bytes(bytes(11_000_000))
    expected = audio_metrics(tmp_path, mean_level_dba=60)
    with local_cluster(workers=1) as cluster:
        found = audio_metrics(tmp_path, mean_level_dba=60, scheduler=cluster.scheduler_address)
        assert cluster.workers[0].state.executed_count == 8
    pd.testing.assert_frame_equal(found.table, expected.table)
    assert found.notes == expected.notes
    assert measure_sounds([sound(noise(50), "0")], found.audio).table.equals(found.table.iloc[:1])


def test_a_dask_cluster_without_workers_is_refused(monkeypatch):
    monkeypatch.setattr("percepcore.audio.spread.CLUSTER_WAIT_SECONDS", 2)
    with local_cluster(workers=0) as cluster, pytest.raises(DataError, match="has no worker"):
        audio_metrics(sine(-20), scheduler=cluster.scheduler_address)
