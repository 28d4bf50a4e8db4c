import os
from pathlib import Path

import pytest

from tests.needs import absent

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="session")
def reference():
    """The folder of other people's data, which is read in place and never copied."""
    folder = Path(os.environ.get("PERCEPCORE_REFERENCE_DATA", ROOT.parent / "shared" / "data"))
    if not folder.is_dir():
        absent("The reference data is absent: set PERCEPCORE_REFERENCE_DATA to its folder.")
    return folder


@pytest.fixture(autouse=True)
def private_store(tmp_path, monkeypatch):
    monkeypatch.setenv("PERCEPCORE_HOME", str(tmp_path / "home"))
