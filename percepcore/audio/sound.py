"""A sound file as the user gave it."""

from dataclasses import dataclass

from percepcore.data import Frozen


@dataclass(frozen=True, eq=False)
class Sound(Frozen):
    name: str
    """The stimulus name: the file's stem."""
    data: bytes
    """The file's content, in any format that soundfile reads."""
