"""The buttons and the list that exclude listeners. Nobody is excluded in any other way."""

from typing import Any

import streamlit as st

from percepcore.data import Pairs, Ratings, count
from percepcore.study.scoring import Scoring, exclusions
from percepcore.ui import state
from percepcore.views.listeners_findings import Excluded, Findings, Jury, chosen

KEY = "scoring.excluded"


def picker(test: Ratings | Pairs) -> None:
    """Any listener can be put out, or back in."""
    st.session_state[KEY] = list(exclusions(test, state.study().get(Scoring)))
    st.multiselect(
        "Excluded listeners",
        test.listeners.tolist(),
        key=KEY,
        placeholder="Nobody",
        help="Their answers are left out of the scores on every page. Remove a name to count it again.",
        on_change=lambda: _exclude(chosen(state.study(), st.session_state[KEY])),
    )


def suggestions(found: Findings, jury: Jury) -> None:
    """The usual steps, each as one click. A step that would change nothing, or leave nobody, is not offered."""
    steps = [(f"Exclude the {count(len(jury.flagged), 'flagged listener')}", found.without_flagged(), "person_remove")]
    if len(jury.clusters.table) > 1:
        steps.append(("Keep the most coherent cluster", found.keeping(jury.clusters.most_coherent), "group"))
    steps.append(("Include everyone", (), "undo"))
    if steps := [step for step in steps if _useful(found, jury, step[1])]:
        with st.container(horizontal=True):
            for label, excluded, icon in steps:
                _button(label, excluded, icon=f":material/{icon}:")


def cluster_buttons(found: Findings, jury: Jury) -> None:
    if len(jury.clusters.table) > 1:
        with st.container(horizontal=True):
            for label, size in jury.clusters.table["listeners"].items():
                excluded = found.keeping(label)
                words = f"Keep cluster {label} ({count(size, 'listener')})"
                _button(words, excluded, disabled=not _useful(found, jury, excluded))


def _useful(found: Findings, jury: Jury, excluded: Excluded) -> bool:
    return dict(excluded).keys() != found.excluded.keys() and len(excluded) < len(jury.screening.table)


def _button(label: str, excluded: Excluded, **more: Any) -> None:
    st.button(label, on_click=_exclude, args=(excluded,), **more)


def _exclude(excluded: Excluded) -> None:
    state.choose(Scoring, excluded=excluded)
