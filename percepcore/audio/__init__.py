"""From sound files to the pool of metrics. See docs/methods/sound-metrics.md."""

from percepcore.audio.daniel_weber import roughness
from percepcore.audio.fluctuation import fluctuation_strength
from percepcore.audio.hearing import Loudness, loudness, loudness_over_time, specific_loudness_over_time
from percepcore.audio.pool import audio_metrics, measure_sounds
from percepcore.audio.sound import Sound
from percepcore.audio.tonality import tones

__all__ = [
    "Loudness",
    "Sound",
    "audio_metrics",
    "fluctuation_strength",
    "loudness",
    "loudness_over_time",
    "measure_sounds",
    "roughness",
    "specific_loudness_over_time",
    "tones",
]
