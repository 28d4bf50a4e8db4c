"""Open a user's ZIP safely. Nothing is ever extracted to disk."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager

from percepcore.data.limits import check_limit
from percepcore.data.text import DataError, quote

MAX_MEMBERS = 50_000
ODD_PATH = re.compile(r"^[/\\]|^[A-Za-z]:|(^|[/\\])\.\.([/\\]|$)")


@contextmanager
def open_zip(name: str, data: bytes, most_bytes: float) -> Iterator[zipfile.ZipFile]:
    """Refuses odd paths and a ZIP that unpacks past ``most_bytes``. Damage met inside the block is a ``DataError``."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            _check(name, archive.infolist(), most_bytes)
            yield archive
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError) as error:
        raise DataError(f"{quote(name)} is damaged, or is not the kind of file that it should be.") from error


def read_member(archive: zipfile.ZipFile, member: str) -> bytes:
    """At most the size that the member declares, which is the size that was checked."""
    with archive.open(member) as file:
        return file.read(archive.getinfo(member).file_size)


def _check(name: str, members: list[zipfile.ZipInfo], most_bytes: float) -> None:
    check_limit(len(members), MAX_MEMBERS, f"files in {quote(name)}", "Split it.")
    size = sum(member.file_size for member in members)
    check_limit(size / 1e6, most_bytes / 1e6, f"MB in {quote(name)} once unpacked", "Leave out what is not needed.")
    for member in members:
        if ODD_PATH.search(member.filename):
            raise DataError(f"{quote(name)} holds a path that leads outside it: {quote(member.filename)}.")
        # Only these two methods can be unpacked a bounded piece at a time.
        if member.flag_bits & 1 or member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise DataError(f"{quote(name)} is encrypted or unusually compressed. Save it again as a plain file.")
