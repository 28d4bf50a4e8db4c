"""A sound file as the user gave it, and its samples."""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import soundfile

from percepcore.audio.signals import BLOCK, RATE, check_length, checked, resampled
from percepcore.data import DataError, Frozen, Progress, quiet

SHORTEST_SECONDS = 0.2
LONGEST_SECONDS = 30 * 60
CLIPPED_SHARE = 0.001
"""Of the samples, in flat runs at full scale."""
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

    @property
    def data(self) -> bytes:
        return self.path.read_bytes()


Recording = Sound | SoundOnDisk


@dataclass(frozen=True, eq=False)
class Decoded:
    ears: np.ndarray
    """In the file's own units, without a constant offset."""
    rate: int
    """The file's."""
    floating: bool
    cut_short: bool
    clipped: bool


def decode(sound: Recording, progress: Progress = quiet, most_seconds: float = LONGEST_SECONDS) -> Decoded:
    """The first ``most_seconds`` of a sound. A ``DataError`` says why it cannot be used, and calls it "it"."""
    try:
        with soundfile.SoundFile(io.BytesIO(sound.data) if isinstance(sound, Sound) else sound.path) as file:
            _check(file)
            return _read(file, min(file.frames, int(most_seconds * file.samplerate)), progress)
    # soundfile raises TypeError for a ".raw" file, which does not say its rate.
    except soundfile.SoundFileError, TypeError:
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


def _read(file: soundfile.SoundFile, length: int, progress: Progress) -> Decoded:
    flat = np.zeros(file.channels)

    def blocks() -> Iterator[np.ndarray]:
        # Not ``file.blocks``, which fills a file that ends early with stale samples.
        for start in range(0, length, BLOCK):
            progress(start / length)
            block = checked(file.read(min(BLOCK, length - start), dtype="float32", always_2d=True).T)
            # Both come before resampling, which rounds flat runs off, and makes an offset click at each end.
            flat[:] += _flat_at_full_scale(block)
            if start == 0:
                offset = block.sum(axis=1, keepdims=True, dtype=float) / max(block.shape[1], 1)
            yield block - offset.astype(np.float32)

    ears = resampled(blocks(), (file.channels, length), file.samplerate)
    check_length(ears.shape[1], RATE, SHORTEST_SECONDS)
    return Decoded(
        ears,
        file.samplerate,
        floating=file.subtype in ("FLOAT", "DOUBLE"),
        cut_short=ears.shape[1] / RATE < 0.99 * length / file.samplerate or bool(CUT_SHORT.search(file.extra_info)),
        clipped=bool(flat.max() > CLIPPED_SHARE * length),
    )


def _flat_at_full_scale(block: np.ndarray) -> np.ndarray:
    last = block[:, 2:]
    return ((np.abs(np.abs(last) - 1) < 0.001) & (last == block[:, 1:-1]) & (last == block[:, :-2])).sum(axis=1)
