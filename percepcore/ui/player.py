"""Play a stimulus."""

import hmac
import secrets
from collections.abc import Sequence

import pandas as pd
import streamlit as st

from percepcore.audio.playback import LONGEST_SECONDS, playable
from percepcore.audio.sound import Sound
from percepcore.data.names import match
from percepcore.study.cache import remember
from percepcore.study.measuring import probes_of
from percepcore.ui import show, work

_KEY = secrets.token_bytes()


def play(sounds: Sequence[Sound], stimulus: str) -> None:
    """A player for the stimulus, if it is among the sounds and can be read."""
    position = match(pd.Index([stimulus]), pd.Index([sound.name for sound in sounds]))[0]
    if position < 0:
        return
    probes = work.run("Read the sounds to play", lambda progress: probes_of(tuple(sounds), progress=progress))
    if probes and not probes[position].problem:
        st.audio(_tagged(sounds[position], max(probe.peak for probe in probes)), format="audio/wav")
        if probes[position].seconds > LONGEST_SECONDS:
            show.caption(f"The first {LONGEST_SECONDS} seconds.")


@remember
def _tagged(sound: Sound, peak: float) -> bytes:
    """Streamlit serves audio to anyone, at a hash of its length, start, middle and end.

    A keyed tag at the start makes that address unguessable, and parts two sounds that differ only elsewhere.
    """
    return playable(sound, peak, hmac.new(_KEY, f"{sound.digest} {peak}".encode(), "sha256").hexdigest())
