"""A sound file as the user gave it, and its samples."""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import soundfile

from percepcore.audio.signals import BLOCK, RATE, check_length, resampled
from percepcore.data import DataError, Frozen, Progress, quiet

SHORTEST_SECONDS = 0.2
LONGEST_SECONDS = 30 * 60
# How libsndfile's log reports a WAV or AIFF file that holds fewer samples than its header says.
CUT_SHORT = re.compile(r"^\s*(?:data|SSND) : (?!4294967295|-1|0 )\d+ \(should be", re.MULTILINE)


@dataclass(frozen=True, eq=False)
class Sound(Frozen):
    name: str
    """The stimulus name: the file's stem."""
    data: bytes
    """The file's content, in any format that soundfile reads."""


@dataclass(frozen=True)
class SoundOnDisk:
    """Stands in for a ``Sound`` where a collection may not fit in memory."""

    name: str
    path: Path


Recording = Sound | SoundOnDisk


@dataclass(frozen=True, eq=False)
class Decoded:
    ears: np.ndarray
    """In the file's own units."""
    rate: int
    """The file's."""
    floating: bool
    cut_short: bool


def decode(sound: Recording, progress: Progress = quiet, most_seconds: float = LONGEST_SECONDS) -> Decoded:
    """The first ``most_seconds`` of a sound. A ``DataError`` says why it cannot be used, and calls it "it"."""
    try:
        with soundfile.SoundFile(io.BytesIO(sound.data) if isinstance(sound, Sound) else sound.path) as file:
            _check(file)
            length = min(file.frames, int(most_seconds * file.samplerate))
            ears = resampled(_blocks(file, length, progress), (length, file.channels), file.samplerate)
            check_length(ears.shape[1], RATE, SHORTEST_SECONDS)
            cut_short = ears.shape[1] / RATE < 0.99 * length / file.samplerate or bool(
                CUT_SHORT.search(file.extra_info)
            )
            return Decoded(ears, file.samplerate, file.subtype in ("FLOAT", "DOUBLE"), cut_short)
    except soundfile.SoundFileError:
        raise DataError("It is corrupt, or in a format that cannot be read. Export it again as WAV or FLAC.") from None


def _check(file: soundfile.SoundFile) -> None:
    if file.channels > 2:
        raise DataError(f"It has {file.channels} channels. Export one channel, or one for each ear.")
    check_length(file.frames, file.samplerate, SHORTEST_SECONDS)
    if file.frames > LONGEST_SECONDS * file.samplerate:
        raise DataError(
            f"It is too long: {file.frames / file.samplerate / 60:,.1f} minutes, where the limit is "
            f"{LONGEST_SECONDS // 60}. Cut it to the part that was heard."
        )


def _blocks(file: soundfile.SoundFile, length: int, progress: Progress) -> Iterator[np.ndarray]:
    # Not ``file.blocks``, which fills a file that ends early with stale samples.
    for start in range(0, length, BLOCK):
        progress(start / length)
        yield file.read(min(BLOCK, length - start), dtype="float32", always_2d=True)
