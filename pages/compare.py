"""Compare measures: how well each metric fits the scores, by each measure."""

import streamlit as st

from percepcore.ui import compare_controls as shared
from percepcore.ui import show, state, work
from percepcore.ui.compare_closer import look_closer
from percepcore.ui.controls import Controls
from percepcore.views import compare as view
from percepcore.views.compare_basis import Comparing, basis_of, measures_for

basis, top, controls = basis_of(state.study()), st.container(), Controls(Comparing)
with st.container(horizontal=True):
    controls.choice("by", "Rank by", measures_for(basis.scores), "The measure that sets the order and the leader.")
    controls.choice(
        "mapping",
        "Mapping",
        view.MAPPING_NAMES,
        "Turns a metric's units into the scores'. Choose none for models that already predict the scores.",
    )
    shared.group_by(basis)
with st.expander("More options"):
    more = {key: name for key, (name, _) in view.MORE.items()}
    controls.several("extras", "More measures", more, "Adds columns to the table.", placeholder="The paper's six only")

with top:
    found = work.run("Compare the metrics", lambda progress: view.findings(basis, progress))
    if found:
        show.answer(view.answer(found))
        show.notes(found.notes)

if found:
    charts = {"Leaderboard": view.leaderboard, "Do the measures agree?": view.places}
    title, tab = show.tabs("compare.tab", charts)
    with tab:
        show.chart(charts[title](found))
    shared.searchable([*view.by_group(found), view.table(found)])
    look_closer(basis, found.ranked)
