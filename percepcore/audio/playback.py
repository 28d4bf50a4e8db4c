"""A sound in a form that every browser plays."""

import io

import numpy as np
import soundfile

from percepcore.audio.signals import RATE
from percepcore.audio.sound import Sound, decode

LONGEST_SECONDS = 60
HEADROOM = 0.9


def playable(sound: Sound, peak: float, tag: str) -> bytes:
    """Its start, as a 16-bit WAV with ``tag`` in its header.

    ``peak`` is the highest of its set, so that the sounds keep their relative levels.
    """
    ears = decode(sound, most_seconds=LONGEST_SECONDS).ears
    content = io.BytesIO()
    with soundfile.SoundFile(content, "w", RATE, len(ears), "PCM_16", format="WAV") as file:
        file.comment = tag
        file.write(np.clip(ears.T * (HEADROOM / peak), -1, 1))
    return content.getvalue()
