"""The what-if's sliders, beside the prediction that they move."""

import math
from functools import partial

import streamlit as st

from percepcore.data.names import name_key
from percepcore.study.study import Study
from percepcore.ui import player, show, state
from percepcore.ui.controls import Controls
from percepcore.views.predict import Outlook
from percepcore.views.predict_whatif import RATED, Trying, WhatIf

controls = Controls(Trying)


def draw(study: Study, outlook: Outlook, tried: WhatIf) -> None:
    left, right = st.columns([2, 3], gap="large")
    with left:
        names = [model.name for model in outlook.chosen if model.terms]
        if len(names) > 1:
            controls.choice("model", "Model to explore", names, "The model that the sliders move.")
        controls.choice("start", "Start from", tried.starts.index, "A new stimulus, a rated one, or the means.")
        added = any(name_key(sound.name) == name_key(tried.start) for sound in study.unrated.sounds)
        player.play(study.unrated.sounds if added else study.rated.sounds, tried.start.removesuffix(RATED))
        for name in tried.inputs:
            _mover(tried, name)
        if len(tried.inputs) < len(tried.model.inputs):
            show.caption(f"These are the {len(tried.inputs)} weightiest of {len(tried.model.inputs):,}.")
        reset = partial(state.choose, Trying, moved=())
        st.button("Back to the start", icon=":material/undo:", disabled=not tried.moved, on_click=reset)
    with right:
        show.heading(tried.sentence)
        show.chart(tried.chart())


def _mover(tried: WhatIf, name: str) -> None:
    seen, key = tried.model.inputs[name], f"whatif.{tried.origin}.{name}"
    value = float(tried.values.loc["Now", name])
    if st.session_state.get(key) != value:
        st.session_state[key] = value

    def store() -> None:
        # Another slider may have moved since this one was drawn.
        chosen = state.study().get(Trying)
        moved = dict(chosen.moved) if chosen.moved_from == tried.origin else {}
        moved[name] = st.session_state[key]
        state.choose(Trying, moved=tuple(moved.items()), moved_from=tried.origin)

    if seen.levels:
        help = "A factor of the design."
        st.selectbox(show.code(name), [-1.0, 1.0], format_func=seen.words, key=key, on_change=store, help=help)
        return
    low, high, step = tried.slider_range(name)
    label = show.code(f"{name} ({seen.unit})" if seen.unit else name)
    decimals = max(0, -round(math.log10(step)))
    help = f"The model has seen {seen.low:.4g} to {seen.high:.4g}."
    st.slider(label, low, high, step=step, format=f"%.{decimals}f", key=key, on_change=store, help=help)
