"""A sound in a form that every browser plays."""

import io

import numpy as np
import soundfile

from percepcore.audio.signals import RATE
from percepcore.audio.sound import Sound, decode

LONGEST_SECONDS = 60
HEADROOM = 0.9


def playable(sound: Sound, peak: float) -> bytes:
    """Its start, as a 16-bit WAV. ``peak`` is the highest of its set, so that the sounds keep their relative levels."""
    ears = decode(sound, most_seconds=LONGEST_SECONDS).ears
    file = io.BytesIO()
    soundfile.write(file, np.clip(ears.T * (HEADROOM / peak), -1, 1), RATE, "PCM_16", format="WAV")
    return file.getvalue()
