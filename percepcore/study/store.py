"""The server's private folder. Each visitor has one folder in it, which holds all that is kept about them."""

import errno
import hashlib
import os
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from percepcore import config

DAY = 86_400
PARTIAL = ".partial"
SMALL = 100_000
"""Bytes of a write that is not worth a survey of the whole store."""


def root() -> Path:
    return config.home() / "visitors"


def folder_of(secret: str) -> Path:
    """Named by a hash, so that a listing of the store gives nobody a cookie."""
    return root() / hashlib.sha256(secret.encode()).hexdigest()


def write(path: Path, content: bytes) -> None:
    """Replace a file atomically: a crash leaves the old content or the new. Raises ``OSError`` if it cannot."""
    if len(content) > config.study_bytes():
        raise OSError(errno.EFBIG, "the study is larger than the server keeps")
    if path.suffix == ".zip" or len(content) > SMALL:
        others = sum(status.st_size for file, status in _files("*/*") if file != path)
        if others + len(content) > config.store_bytes():
            raise OSError(errno.ENOSPC, "the server's folder for studies is full")
    for folder in (config.home(), root(), path.parent):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    handle, partial = tempfile.mkstemp(PARTIAL, dir=path.parent)
    try:
        with os.fdopen(handle, "wb") as file:
            file.write(content)
            file.flush()
            os.fsync(handle)
        Path(partial).replace(path)
    finally:
        Path(partial).unlink(missing_ok=True)


def touch(folder: Path) -> None:
    """A visit puts off the folder's expiry."""
    with suppress(OSError):
        os.utime(folder)


def sweep() -> None:
    """Delete the folders that have expired, and what killed saves left behind."""
    now = time.time()
    for folder, status in _files("*"):
        if now - status.st_mtime > config.keep_days() * DAY:
            shutil.rmtree(folder, ignore_errors=True)
    for file, status in _files(f"*/*{PARTIAL}"):
        if now - status.st_mtime > DAY / 24:
            with suppress(OSError):
                file.unlink()


def _files(pattern: str) -> Iterator[tuple[Path, os.stat_result]]:
    for path in list(root().glob(pattern)):
        # Another visitor may be deleting it.
        with suppress(OSError):
            yield path, path.stat()
