"""Shared links. Each names a snapshot in its owner's folder, so it goes when the owner's data goes."""

import re
import secrets
from pathlib import Path

from percepcore.data import DataError
from percepcore.study import archive, store
from percepcore.study.study import Study

TOKEN = re.compile(r"[0-9a-f]{48}")


def create(folder: Path, study: Study) -> str:
    token = secrets.token_hex(24)
    try:
        store.write(folder / _name(token), archive.pack(study))
    except OSError as error:
        raise DataError(f"No link was made: {error.strerror}. Send the file from “Save study” instead.") from error
    return token


def listed(folder: Path) -> dict[str, Path]:
    """The owner's snapshots by token, newest first."""
    files = sorted(folder.glob(_name("*")), key=lambda file: file.stat().st_mtime, reverse=True)
    return {file.stem.removeprefix("shared-"): file for file in files}


def revoke(folder: Path, token: str) -> None:
    (folder / _name(token)).unlink(missing_ok=True)


def follow(token: str) -> Study:
    if TOKEN.fullmatch(token):
        for file in store.root().glob(f"*/{_name(token)}"):
            return archive.unpack("The shared study", file.read_bytes())
    raise DataError("This link no longer works: it was revoked, has expired or is incomplete. Ask for a new one.")


def _name(token: str) -> str:
    return f"shared-{token}.zip"
