"""Folders, ZIPs, formats, names and playback."""

import io

import numpy as np
import pytest
import soundfile

from percepcore import DataError
from percepcore.audio import audio_metrics
from percepcore.audio.files import gather, unpack
from percepcore.audio.playback import playable
from tests.audio.signals import sound, tone, zipped

WAV = sound(tone()).data


def names(found):
    return [each.name for each in found[0]]


@pytest.mark.parametrize(
    ("format", "subtype"),
    [
        *[("WAV", subtype) for subtype in ("PCM_U8", "PCM_16", "PCM_24", "PCM_32", "FLOAT", "DOUBLE", "ULAW")],
        *[("WAV", subtype) for subtype in ("IMA_ADPCM", "GSM610")],
        *[(format, "PCM_16") for format in ("FLAC", "AIFF", "W64", "RF64", "CAF", "AU", "WAVEX")],
        ("OGG", "VORBIS"),
        ("OGG", "OPUS"),
        ("MP3", "MPEG_LAYER_III"),
    ],
)
def test_every_format_gives_the_level(format, subtype):
    metrics = audio_metrics(sound(tone(db=85), subtype=subtype, format=format), pascals=True, families=["levels"])
    assert metrics.table["A-weighted level"].item() == pytest.approx(85, abs=0.2)
    assert metrics.notes == ()


def test_a_zip_gives_its_sounds_in_natural_order():
    members = {"set/car10.WAV": WAV, "set/car2.wav": WAV, "set\\v1.2.flac": WAV, "set/read me.txt": b""}
    litter = {"__MACOSX/set/._car2.wav": b"", "set/.DS_Store": b"", "set/Thumbs.db": b""}
    found = unpack([("sounds.ZIP", zipped(members | litter)), ("04.wav", WAV)])
    assert names(found) == ["car2", "car10", "v1.2", "04"]
    assert found[1] == ("Passed over: 1 file of other kinds (“set/read me.txt”).",)


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ([("a.zip", zipped({"../up.wav": WAV}))], "leads outside"),
        ([("a.zip", b"not a ZIP")], "damaged"),
        ([("a.zip", zipped({"notes.txt": b""}))], "No sound file was found, only 1 file"),
        ([("a.zip", zipped({"big.wav": bytes(1_100_000)}))], "once unpacked"),
        ([(f"{name}.zip", zipped({f"{name}.wav": bytes(600_000)})) for name in "ab"], "MB of sounds"),
        ([("a.zip", zipped({"set/x.wav": WAV, "set/x.flac": WAV}))], "“set/x.flac” and “set/x.wav” would both be"),
        ([("x.wav", WAV), ("X.flac", WAV)], "would both be"),
    ],
)
def test_bad_uploads_are_refused(monkeypatch, files, cause):
    monkeypatch.setenv("PERCEPCORE_STUDY_MB", "1")
    with pytest.raises(DataError, match=cause):
        unpack(files)


def test_names_that_repeat_between_folders_keep_their_folders(tmp_path):
    members = dict.fromkeys(["set/new/1.wav", "set/new/2.wav", "set/old/1.wav", "set/anchor.wav"], WAV)
    for member in members:
        (tmp_path / member).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / member).write_bytes(WAV)
    for found in (unpack([("a.zip", zipped(members))]), gather(tmp_path)):
        assert names(found) == ["anchor", "new/1", "new/2", "old/1"]
        assert "named with theirs, as “new/1”" in found[1][0]


def test_a_file_without_a_header_is_named_and_the_others_go_on(tmp_path):
    (tmp_path / "a.raw").write_bytes(bytes(99_999))
    metrics = audio_metrics([tmp_path / "a.raw", sound(tone())], pascals=True, families=["levels"])
    assert len(metrics.table) == 1 and metrics.notes[0].startswith("Left out: “a”. It is corrupt, or in a format")


def test_paths_folders_and_open_files(tmp_path):
    (tmp_path / "in" / "deep").mkdir(parents=True)
    for name in ("in/a.wav", "in/deep/b.wav", "c.wav", "d.wav"):
        (tmp_path / name).write_bytes(WAV)
    (tmp_path / "e.zip").write_bytes(zipped({"e.wav": WAV}))
    with (tmp_path / "d.wav").open("rb") as file:
        assert names(gather([tmp_path / "in", str(tmp_path / "c.wav"), file, tmp_path / "e.zip"])) == list("abcde")
    with pytest.raises(DataError, match="no file or folder"):
        gather(tmp_path / "absent")
    for wrong in (None, WAV, tone()):
        with pytest.raises(DataError, match="as paths or open files"):
            gather(wrong)


def test_playback_keeps_relative_levels_and_does_not_clip():
    loud, soft = tone(db=110, rate=44_100), tone(db=90, rate=44_100)
    played = [playable(sound(each, rate=44_100, format="AIFF"), loud.max()) for each in (loud, soft)]
    assert [np.abs(soundfile.read(io.BytesIO(each))[0]).max() for each in played] == pytest.approx(
        [0.9, 0.09], rel=0.01
    )
