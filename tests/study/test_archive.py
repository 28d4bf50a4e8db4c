import io
import json
import zipfile
from dataclasses import replace

import pandas as pd
import pytest

import percepcore as pc
from percepcore import report
from percepcore.examples import jury_example
from percepcore.io.source import Source
from percepcore.study import archive
from percepcore.study.scoring import Scoring, scores_of
from percepcore.study.study import Material, Study
from percepcore.views.blocks import Table

FORM = b"""listener,email,age,stimulus,rating
p1,one@example.org,31,=a,1
p1,one@example.org,31,04,2
p2,two@example.org,47,=a,2
p2,two@example.org,47,04,5
"""
SMALL = Study(rated=Material((Source.from_file("form.csv", FORM),)))


def members(data):
    with zipfile.ZipFile(io.BytesIO(data)) as file:
        return {name: file.read(name) for name in file.namelist()}


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as file:
        for name, content in files.items():
            file.writestr(name, content)
    return data.getvalue()


def with_manifest(**changes):
    files = members(archive.pack(SMALL))
    return zipped({**files, "study.json": json.dumps({**json.loads(files["study.json"]), **changes})})


def test_a_saved_study_gives_the_same_numbers_on_every_page():
    study = jury_example().choose(Scoring, excluded=("L03", "L07"))
    before, after = report.sections(study), report.sections(archive.unpack("saved", archive.pack(study)))
    assert len(before) == 7
    assert [(section.answer, section.method) for section in after] == [(s.answer, s.method) for s in before]
    for one, other in zip(before, after, strict=True):
        for block, again in zip(one.blocks, other.blocks, strict=True):
            if isinstance(block, Table):
                pd.testing.assert_frame_equal(again.frame, block.frame, check_exact=True)


def test_saving_again_changes_no_member():
    first = archive.pack(jury_example())
    assert members(archive.pack(archive.unpack("saved", first))) == members(first)


def test_only_the_columns_in_use_are_saved_and_names_come_back_as_written():
    data = archive.pack(SMALL)
    assert b"example.org" not in b"".join(members(data).values())
    assert b",=a" not in members(data)["rated/table-1.csv"]
    assert scores_of(archive.unpack("saved", data)).table["score"].to_dict() == {"=a": 1.5, "04": 3.5}


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: b"", "damaged"),
        (lambda: archive.pack(SMALL)[:-30], "damaged"),
        (lambda: zipped({"notes.txt": ""}), "not a whole study"),
        (lambda: zipped({"study.json": "[1]"}), "not a whole study"),
        (lambda: zipped({"../study.json": "{}"}), "leads outside"),
        (lambda: zipped({"C:\\study.json": "{}"}), "leads outside"),
        (lambda: zipped({"study.json": bytes(3_000_000)}), "the limit is 2"),
        (lambda: with_manifest(version=99), "newer percepcore"),
        (lambda: with_manifest(rated=None), "not a whole study"),
        (lambda: with_manifest(models=["missing.json"]), "not a whole study"),
        (lambda: with_manifest(settings={"scoring": 3}), "not a whole study"),
    ],
)
def test_a_file_that_is_not_a_study_is_refused_with_its_cause(make, message, monkeypatch):
    monkeypatch.setenv("PERCEPCORE_STUDY_MB", "2")
    with pytest.raises(pc.DataError, match=message):
        archive.unpack("upload.zip", make())


def test_a_title_and_models_are_kept():
    study = archive.unpack("saved", archive.pack(replace(SMALL, title="Prüfung <1>", models=("{}",))))
    assert (study.title, study.models) == ("Prüfung <1>", ("{}",))
