"""Monte Carlo ranking: which metrics would still rank the stimuli well with another jury."""

import streamlit as st

from percepcore.measures.noise import noises_for
from percepcore.ui import compare_controls as shared
from percepcore.ui import navigation, show, state, work
from percepcore.ui.compare_closer import look_closer
from percepcore.ui.controls import Controls
from percepcore.views import ranking as view
from percepcore.views import ranking_stability as stability
from percepcore.views.blocks import Parts
from percepcore.views.compare_basis import LIMITS, Basis, Drawing, basis_of
from percepcore.views.model import Modelling

TABS = ("A closer look", "Head to head", "Unsettled orders", "Enough draws?", "Jury size", "All metrics")
controls = Controls(Drawing)


def options(basis: Basis) -> None:
    with st.container(horizontal=True):
        controls.choice("rule", "Select by", view.RULE_NAMES, "The 5th percentile is a bad case that stays steady.")
        noises = {key: view.NOISE_NAMES[key] for key in noises_for(basis.scores)}
        help = "The first three ask whether another jury would agree; resampling stimuli, whether other stimuli would."
        controls.choice("noise", "Noise", noises, help)
        shared.group_by(basis)
        controls.number(
            "size", "Shortlist size", *LIMITS["size"], "How many metrics to keep, in each group.", width=150
        )
    with st.expander("More options"), st.container(horizontal=True):
        controls.number("draws", "Draws", *LIMITS["draws"], "How many times the test is simulated.", step=1000)
        controls.number("seed", "Seed", *LIMITS["seed"], "The same seed gives the same draws.")


def inspect(metric: str) -> None:
    shared.inspect(metric)
    st.session_state["ranking.tab"] = TABS[0]


def overview(found: view.Findings) -> None:
    if not found.groups:
        show.chart(view.distributions(found))
        return
    charts = {"By group": view.by_group, "All stimuli": view.distributions}
    title, tab = show.tabs("ranking.chart", charts)
    with tab:
        show.chart(charts[title](found))


def shortlist(found: view.Findings) -> None:
    table = view.shortlist(found)
    show.table(table, key=shared.rows_key("shortlist", table), on_select=inspect)
    if st.button("Send the shortlist to the model builder", icon=":material/arrow_forward:"):
        state.choose(Modelling, shortlist=tuple(table.frame.index.unique()))
        navigation.go("model")


def details(tab: str, found: view.Findings) -> Parts | None:
    """Draws a tab, or returns the parts to draw."""
    basis = found.basis
    match tab:
        case "A closer look":
            look_closer(basis, found.pooled.ranked)
        case "Head to head":
            return stability.head_to_head(found.rhos)
        case "Unsettled orders":
            return work.run("Rank the stimuli", lambda progress: stability.rank_ranges(basis, progress))
        case "Enough draws?":
            return stability.settling(found.rhos)
        case "Jury size":
            if stability.can_resize(basis):
                controls.number("listeners", "Listeners", *LIMITS["listeners"], "The size of jury to try.", width=200)
            return work.run("Try other juries", lambda progress: stability.other_jury(basis, progress))
        case "All metrics":
            shared.searchable([view.table(found)], inspect)
    return None


basis, top = basis_of(state.study()), st.container()
options(basis)
with top:
    found = work.run("Rank the metrics", lambda progress: view.findings(basis, progress))
    if found:
        show.answer(view.answer(found))
        show.notes(found.notes)

if found:
    overview(found)
    shortlist(found)
    title, tab = show.tabs("ranking.tab", TABS)
    with tab:
        show.blocks(details(title, found) or ())
