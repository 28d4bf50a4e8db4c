"""The command ``percepcore metrics``."""

import subprocess
import sys

import pandas as pd
import pytest

from percepcore import cli_metrics, read_metrics
from tests.audio.signals import measured, sound, tone

WAV = sound(tone()).data


def test_the_command_writes_the_table_and_names_bad_files(tmp_path, capsys):
    (tmp_path / "a.wav").write_bytes(WAV)
    (tmp_path / "b.wav").write_bytes(b"broken")
    output = tmp_path / "metrics.csv"
    assert cli_metrics.main([str(tmp_path), "-o", str(output), "--pascals"]) == 0
    assert pd.read_csv(output, index_col="stimulus").loc["a"].to_dict() == pytest.approx(measured(tone()).to_dict())
    printed = capsys.readouterr()
    assert "Wrote 150 metrics of 1 sound" in printed.out
    assert "100%" in printed.err and "Left out: “b”. It is corrupt" in printed.err


def test_the_command_marks_an_uncalibrated_table(tmp_path, capsys):
    (tmp_path / "a.wav").write_bytes(WAV)
    output = tmp_path / "metrics.csv"
    assert cli_metrics.main([str(tmp_path), "-o", str(output), "--mean-level-dba", "70", "--families", "levels"]) == 0
    row = pd.read_csv(output).iloc[0]
    assert row["A-weighted level"] == pytest.approx(70) and row["Calibration"] == "not calibrated"
    assert "--full-scale-db 100.969" in capsys.readouterr().err


def test_the_command_fails_plainly(tmp_path, capsys):
    assert cli_metrics.main([str(tmp_path), "-o", str(tmp_path / "m.csv")]) == 1
    assert "No sound file was found" in capsys.readouterr().err
    with pytest.raises(SystemExit):
        cli_metrics.main([str(tmp_path), "-o", str(tmp_path / "absent" / "m.csv")])
    assert list(tmp_path.iterdir()) == []


def test_stopping_the_command_keeps_the_old_table(tmp_path, capsys, monkeypatch):
    def interrupted(**options):
        raise KeyboardInterrupt

    monkeypatch.setattr(cli_metrics, "audio_metrics", interrupted)
    output = tmp_path / "m.csv"
    output.write_text("old")
    assert cli_metrics.main([str(tmp_path), "-o", str(output)]) == 130
    assert "Stopped" in capsys.readouterr().err and output.read_text() == "old"


def test_the_real_command_writes_a_table_that_reads_back(tmp_path):
    for name, db in (("01", 50), ("02", 60), ("10", 70)):
        (tmp_path / f"{name}.wav").write_bytes(sound(tone(db=db)).data)
    program = "import sys; from percepcore.cli import main; sys.exit(main())"
    subprocess.run([sys.executable, "-c", program, "metrics", ".", "-o", "m.csv"], cwd=tmp_path, check=True)
    table = read_metrics(tmp_path / "m.csv").table
    assert table.shape == (3, 150)
    assert table["A-weighted level"].to_dict() == pytest.approx({"01": 59.03, "02": 69.03, "10": 79.03}, abs=0.01)
