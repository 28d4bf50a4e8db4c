"""Take sounds from an uploader."""

from collections.abc import Iterable

from streamlit.runtime.uploaded_file_manager import UploadedFile

from percepcore.audio.files import EXTENSIONS, unpack
from percepcore.audio.sound import Sound

TYPES = (*EXTENSIONS, "zip")
"""The extensions that ``sounds_from`` reads."""


def sounds_from(files: Iterable[UploadedFile]) -> tuple[tuple[Sound, ...], tuple[str, ...]]:
    """The sounds in audio files and ZIPs, and notes on what was passed over."""
    return unpack((file.name, file.getvalue()) for file in files)
