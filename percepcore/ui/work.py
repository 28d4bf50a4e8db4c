"""Run work that may take seconds: a progress bar, a way to stop, and turns in the shared pool.

Drawing the bar is also how work ends: Streamlit raises there once the run is superseded or its tab is closed.
"""

import time
from collections.abc import Callable

import streamlit as st

from percepcore import config
from percepcore.data import Progress
from percepcore.study.pool import Pool
from percepcore.ui import state

POOL = Pool(config.heavy_jobs())
LIGHT_SECONDS = 0.3
"""A job this short needs no bar and no turn."""


class NotComputed(Exception):
    pass


def run[T](label: str, compute: Callable[[Progress], T], automatic: bool = True) -> T | None:
    """The result of ``compute(progress)``, or None while a button named ``label`` waits for a click.

    ``compute`` goes through ``remember`` with a ``progress`` keyword, and checks in from the calling thread. A result
    that is already known is returned at once. Otherwise work starts if it is ``automatic`` and was not stopped.
    """
    slot = st.empty()
    if not automatic or st.session_state.get(f"stopped.{label}") == state.study().digest:
        try:
            return compute(_refuse)
        except NotComputed:
            if not slot.button(label, type="primary", icon=":material/play_arrow:", key=f"start.{label}"):
                return None
    watcher = _Watcher(label, slot)
    try:
        result = compute(watcher.check_in)
    finally:
        POOL.leave(watcher)
    slot.empty()
    return result


def _refuse(done: float) -> None:
    raise NotComputed


def _stop(label: str) -> None:
    st.session_state[f"stopped.{label}"] = state.study().digest


class _Watcher:
    def __init__(self, label: str, slot: st.delta_generator.DeltaGenerator) -> None:
        self.label, self.slot = label, slot
        self.bar: st.delta_generator.DeltaGenerator | None = None
        self.last = time.monotonic()

    def check_in(self, done: float) -> None:
        if time.monotonic() - self.last < LIGHT_SECONDS:
            return
        self._draw(done, f"{self.label}…")
        POOL.take_turn(self, lambda: self._draw(done, f"{self.label}: sharing the server with other work…"))
        self.last = time.monotonic()

    def _draw(self, done: float, text: str) -> None:
        if self.bar is None:
            left, right = self.slot.columns([6, 1], vertical_alignment="bottom")
            self.bar = left.empty()
            right.button("Stop", key=f"stop.{self.label}", on_click=_stop, args=(self.label,))
        self.bar.progress(min(max(float(done), 0.0), 1.0), text)
