"""One metric's plots, with the stimulus behind a selected point, and the way to straighten it."""

from collections.abc import Callable

import pandas as pd
import streamlit as st

from percepcore.data import quote
from percepcore.data.transforms import TRANSFORMS
from percepcore.study.reading import Transformed
from percepcore.study.study import Study
from percepcore.ui import player, show, state
from percepcore.ui.controls import Controls
from percepcore.views.blocks import Chart
from percepcore.views.compare_basis import Basis, Comparing
from percepcore.views.compare_closer import Closer, closer_look, with_transform, without_transform


def look_closer(basis: Basis, ranked: pd.Index) -> None:
    closer = closer_look(basis, ranked)
    help = "Or select its row in a table."
    Controls(Comparing).choice("inspected", "Look closer at", ranked.tolist(), help, fallback=closer.metric, width=420)
    show.notes([closer.shape])
    _buttons(basis, closer)
    *wide, left, right = closer.charts
    show.caption("Select a point to name its stimulus" + (", and to hear it." if state.study().rated.sounds else "."))
    for chart in wide:
        _chart(chart, "mapping", basis, closer)
    for column, chart in zip(st.columns(2), (left, right), strict=True):
        with column:
            _chart(chart, chart.title, basis, closer)
    if (more := st.expander("All the transforms", key="compare.transforms", on_change="rerun")).open:
        with more:
            show.table(closer.transforms, key="transforms")


def _buttons(basis: Basis, closer: Closer) -> None:
    if closer.offered:
        label = f"Add its {TRANSFORMS[closer.offered].label} to the study"
        st.button(label, icon=":material/add:", on_click=_change, args=(with_transform, closer.metric, closer.offered))
        if basis.comparing.mapping == "none":
            show.caption("A transform changes the units, so this also turns on the straight-line mapping.")
    origin = basis.metrics.derived.get(closer.metric)
    if origin and origin in state.study().get(Transformed).metrics:
        st.button("Remove this transform", icon=":material/undo:", on_click=_change, args=(without_transform, *origin))


def _change(how: Callable[[Study, str, str], Study], metric: str, key: str) -> None:
    state.update(how(state.study(), metric, key))


def _chart(chart: Chart, key: str, basis: Basis, closer: Closer) -> None:
    for point in show.chart(chart, key, on_select="rerun")[:1]:
        if "customdata" in point and (position := point["customdata"][1]) < len(closer.stimuli):
            stimulus = closer.stimuli[position]
            show.notes([f"{quote(stimulus)} scored {basis.scores.table.loc[stimulus, 'score']:.4g}."])
            player.play(state.study().rated.sounds, stimulus)
