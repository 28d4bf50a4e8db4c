"""The pool: every metric's name, family, unit and meaning. The page and the docs list them from here."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from percepcore.audio.descriptors import MFCCS
from percepcore.audio.iso532 import THIRD_OCTAVES_HZ
from percepcore.data import DataError, listing, quote

FAMILIES = {
    "levels": "Levels",
    "loudness": "Loudness",
    "sharpness": "Sharpness",
    "roughness": "Roughness",
    "fluctuation": "Fluctuation strength",
    "tonality": "Tonality",
    "third_octaves": "Third octaves",
    "bark": "Specific loudness",
    "descriptors": "Descriptors",
}


@dataclass(frozen=True)
class Metric:
    family: str
    key: str
    """What the code that computes it calls it."""
    name: str
    unit: str
    meaning: str


# Family, key, name, unit, meaning.
_SINGLE = """
levels | Z | Z-weighted level | dB | Equivalent sound pressure level, unweighted, from 10 Hz to 20 kHz.
levels | A | A-weighted level | dB(A) | Equivalent level, weighted like hearing at moderate levels.
levels | C | C-weighted level | dB(C) | Equivalent level, weighted like hearing at high levels.
loudness | sone | Loudness | sone | How loud the sound is, taken as steady (ISO 532-1). Twice the sone is twice as loud.
loudness | phon | Loudness level | phon | The level of a 1 kHz tone that is as loud as the sound, taken as steady.
loudness | sone5 | Loudness N5 | sone | The time-varying loudness that is exceeded 5% of the time (ISO 532-1).
loudness | phon5 | Loudness level N5 | phon | Loudness N5 as a loudness level.
loudness | sone_max | Loudness maximum | sone | The peak of the time-varying loudness.
loudness | phon_max | Loudness level maximum | phon | The loudness maximum as a loudness level.
sharpness | acum | Sharpness | acum | How much of the loudness is at high pitch, with the sound as steady (DIN 45692).
sharpness | acum5 | Sharpness S5 | acum | The time-varying sharpness that is exceeded 5% of the audible time.
roughness | asper | Roughness | asper | Fast modulation, near 70 Hz, heard as harshness (Daniel-Weber): the median.
roughness | asper10 | Roughness R10 | asper | The roughness that is exceeded 10% of the time.
fluctuation | vacil | Fluctuation strength | vacil | Slow modulation, near 4 Hz, heard as beating or pulsing.
tonality | tnr | Tone-to-noise ratio | dB | How far the clearest tone exceeds the noise in its band; 0 if none does.
tonality | pr | Prominence ratio | dB | How far a spectral peak's band exceeds those beside it, at most; 0 if none does.
descriptors | low_energy | Low-energy rate |  | The share of frames that are weaker than the average frame.
"""

# Key, name, unit, and what it is in one frame.
_BY_FRAME = """
rms | RMS | Pa | the root-mean-square pressure
zero_crossings | Zero-crossing rate | 1/s | how often the pressure changes sign
flux | Spectral flux | Pa | how much the spectrum changes from one frame to the next
centroid | Spectral centroid | Hz | the spectrum's centre of gravity
spread | Spectral spread | Hz | the spectrum's width around its centroid
skewness | Spectral skewness |  | how far the spectrum's tail leans to high frequencies
kurtosis | Spectral kurtosis |  | how peaked the spectrum is, and how long its tails
brightness | Brightness |  | the share of the spectrum above 1,500 Hz
rolloff85 | Roll-off 85% | Hz | the frequency below which 85% of the spectrum lies
rolloff95 | Roll-off 95% | Hz | the frequency below which 95% of the spectrum lies
entropy | Spectral entropy |  | how evenly the spectrum is spread, from 0 to 1
flatness | Spectral flatness |  | how noise-like the spectrum is: 0 for a tone, 1 if flat
dissonance | Sethares roughness | Pa² | the beating between pairs of spectral peaks
irregularity | Spectral irregularity |  | how much neighbouring spectral peaks differ in height
"""


def _rows(table: str) -> list[list[str]]:
    return [line.split(" | ") for line in table.strip().splitlines()]


def _metrics() -> Iterator[Metric]:
    yield from (Metric(*row) for row in _rows(_SINGLE))
    for band, hz in enumerate(THIRD_OCTAVES_HZ):
        centre = f"{hz:g} Hz" if hz < 1000 else f"{hz / 1000:g} kHz"
        meaning = f"The level in the third octave around {centre}."
        yield Metric("third_octaves", f"third{band}", f"Level at {centre}", "dB", meaning)
    for band in range(24):
        meaning = f"The part of the steady loudness that lies from {band} to {band + 1} Bark."
        yield Metric("bark", f"bark{band}", f"Specific loudness {band + 1} Bark", "sone/Bark", meaning)
    cepstrum = [
        [f"mfcc{order}", f"MFCC {order}", "", f"mel-frequency cepstral coefficient {order}, of the spectrum's shape"]
        for order in range(1, MFCCS + 1)
    ]
    for key, name, unit, what in _rows(_BY_FRAME) + cepstrum:
        per_second = "1/s²" if unit == "1/s" else f"{unit or 1}/s"
        yield Metric("descriptors", f"{key}_mean", f"{name} mean", unit, f"The mean of {what}.")
        yield Metric("descriptors", f"{key}_SD", f"{name} SD", unit, f"The variation in time of {what}.")
        yield Metric("descriptors", f"{key}_slope", f"{name} slope", per_second, f"The trend in time of {what}.")


METRICS = tuple(sorted(_metrics(), key=lambda metric: list(FAMILIES).index(metric.family)))


def metrics_in(families: Iterable[str]) -> list[Metric]:
    wanted = set(families)
    return [metric for metric in METRICS if metric.family in wanted]


def checked_families(families: str | Iterable[str] | None) -> tuple[str, ...]:
    """In the pool's order. None means all."""
    wanted = list(FAMILIES if families is None else [families] if isinstance(families, str) else families)
    if unknown := [name for name in wanted if name not in FAMILIES]:
        raise DataError(f"There is no family of metrics {quote(unknown[0])}. The choices are {listing(FAMILIES, 9)}.")
    if not wanted:
        raise DataError("Every family of metrics is switched off. Switch at least one on.")
    return tuple(name for name in FAMILIES if name in wanted)
