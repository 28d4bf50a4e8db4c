import gc
import os
import stat
import subprocess
import sys
import time
from dataclasses import replace

import pandas as pd
import pytest

from percepcore import DataError, config
from percepcore.io.source import Source
from percepcore.study import links, store
from percepcore.study.scoring import Scoring, scores_of
from percepcore.study.study import Material, Study
from percepcore.study.workspace import Workspace, workspace_of

EXAMPLE = Study(title="Example", simulated=True)


def study(title="Mine", top=3.0):
    frame = pd.DataFrame({"stimulus": list("abc"), "mean": [1.0, 2.0, top]})
    return Study(title=title, rated=Material((Source.from_frame("scores", frame),)))


def visit(secret="one"):
    """As after a restart, if the caller holds no earlier workspace."""
    gc.collect()
    return workspace_of(secret, lambda: EXAMPLE)


def kept_files():
    return [path for path in config.home().rglob("*") if path.is_file()]


def test_data_and_choices_outlive_the_server_and_reach_nobody_else():
    workspace = visit()
    workspace.update(study(top=7.5))
    workspace.update(workspace.study.choose(Scoring, excluded=("p1",)))
    del workspace
    again = visit().study
    assert scores_of(again).table["score"].tolist() == [1, 2, 7.5]
    assert again.get(Scoring).excluded == ("p1",)
    assert visit("two").study is EXAMPLE


def test_choices_for_older_data_never_come_back():
    workspace = visit()
    workspace.update(study())
    workspace.update(workspace.study.choose(Scoring, excluded=("p1",)))
    workspace.update(study())
    del workspace
    assert visit().study.get(Scoring).excluded == ()


def test_tabs_share_one_workspace_and_a_mere_visit_writes_nothing():
    first = visit()
    assert visit() is first
    assert kept_files() == []


@pytest.mark.skipif(os.name == "nt", reason="POSIX permissions")
def test_only_the_servers_user_can_read_the_store():
    visit().update(study())
    assert {stat.S_IMODE(path.stat().st_mode) & 0o077 for path in [config.home(), *config.home().rglob("*")]} == {0}


def test_opening_other_studies_sets_own_work_aside():
    workspace = visit()
    workspace.update(study("Mine"))
    workspace.open(study("A colleague's"))
    workspace.open(EXAMPLE)
    del workspace
    workspace = visit()
    ((name, (title, _)),) = workspace.earlier().items()
    workspace.bring_back(name)
    assert (title, workspace.study.title, workspace.earlier()) == ("Mine", "Mine", {})


def test_a_link_opens_its_snapshot_until_it_is_revoked():
    workspace = visit()
    token = links.create(workspace.folder, study("Then"))
    workspace.update(study("Now"))
    assert links.follow(token).title == "Then"
    links.revoke(store.folder_of("two"), token)
    assert list(links.listed(workspace.folder)) == [token]
    links.revoke(workspace.folder, token)
    for wrong in (token, "*", "../study", ""):
        with pytest.raises(DataError, match="no longer works"):
            links.follow(wrong)


def test_deleting_leaves_no_file_and_spares_others():
    workspace = visit()
    workspace.update(study())
    workspace.open(study("Second"))
    links.create(workspace.folder, workspace.study)
    visit("two").update(study("Theirs"))
    workspace.delete(EXAMPLE)
    assert [path.parent for path in kept_files()] == [store.folder_of("two")]
    assert (workspace.study, workspace.earlier()) == (EXAMPLE, {})


def test_a_folder_expires_after_the_last_visit():
    for secret in ("one", "two"):
        visit(secret).update(study())
        os.utime(store.folder_of(secret), (0, time.time() - 31 * store.DAY))
    visit("two")
    store.sweep()
    assert (visit("one").study.title, visit("two").study.title) == ("Example", "Mine")


def test_a_full_store_is_said_and_loses_nothing(monkeypatch):
    workspace = visit()
    workspace.update(study("First"))
    monkeypatch.setenv("PERCEPCORE_STORE_MB", "0.0001")
    workspace.update(study("Second"))
    assert (workspace.study.title, workspace.trouble) == ("Second", "the server's folder for studies is full")
    workspace.open(EXAMPLE)
    workspace.bring_back(*workspace.earlier())
    assert workspace.study.title == "Second"
    monkeypatch.delenv("PERCEPCORE_STORE_MB")
    workspace.update(replace(workspace.study, title="Third"))
    assert workspace.trouble == ""


def test_a_store_that_cannot_be_written_is_said():
    config.home().write_text("A file stands where the folder should be.")
    workspace = visit()
    workspace.update(study())
    assert workspace.study.title == "Mine"
    assert workspace.trouble
    assert Workspace(EXAMPLE).trouble


def test_a_saved_study_that_cannot_be_read_is_not_overwritten():
    store.write(store.folder_of("one") / "study.zip", b"damaged")
    visit().update(study())
    assert b"damaged" in [path.read_bytes() for path in kept_files()]


def test_killing_the_server_during_a_save_leaves_the_last_good_study():
    visit().update(study("Good"))
    stalled_save = f"""
import os, pathlib, time
from percepcore.study import store
os.fsync = lambda handle: (print("writing", flush=True), time.sleep(60))
store.write(pathlib.Path({str(store.folder_of("one") / "study.zip")!r}), b"half a study")
"""
    with subprocess.Popen([sys.executable, "-c", stalled_save], stdout=subprocess.PIPE) as process:
        assert process.stdout.readline().strip() == b"writing"
        process.kill()
    assert visit().study.title == "Good"
