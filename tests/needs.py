"""What a test needs from outside Python. Without it the test is skipped, but on CI it fails."""

import os
import shutil

import pytest


def absent(reason):
    (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)


def program(name):
    return shutil.which(name) or absent(f"{name} is not on PATH.")
