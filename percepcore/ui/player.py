"""Play a stimulus."""

from collections.abc import Sequence

import pandas as pd
import streamlit as st

from percepcore.audio.playback import LONGEST_SECONDS, playable
from percepcore.audio.sound import Sound
from percepcore.data.names import match
from percepcore.study.cache import remember
from percepcore.study.measuring import probes_of
from percepcore.ui import show, work

_playable = remember(playable)


def play(sounds: Sequence[Sound], stimulus: str) -> None:
    """A player for the stimulus, if it is among the sounds and can be read."""
    position = match(pd.Index([stimulus]), pd.Index([sound.name for sound in sounds]))[0]
    if position < 0:
        return
    probes = work.run("Read the sounds to play", lambda progress: probes_of(tuple(sounds), progress=progress))
    if probes and not probes[position].problem:
        st.audio(_playable(sounds[position], max(probe.peak for probe in probes)), format="audio/wav")
        if probes[position].seconds > LONGEST_SECONDS:
            show.caption(f"The first {LONGEST_SECONDS} seconds.")
