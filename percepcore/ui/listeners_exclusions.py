"""The controls that exclude listeners: one by one, or several in one click."""

from typing import Any

import streamlit as st

from percepcore.data import count, quote
from percepcore.listeners.answers import Answers
from percepcore.study.scoring import Scoring
from percepcore.ui import show, state
from percepcore.ui.controls import Controls
from percepcore.views.listeners_findings import Findings, Jury

MOST_LISTED = 2_000
"""Listeners. A list to pick from takes time in proportion to its length times the number picked."""
TYPED = "listeners.typed"


def picker(test: Answers) -> None:
    effect = "Excluded listeners' answers are left out of the scores on every page."
    if len(test.listeners) <= MOST_LISTED:
        effect += " Remove a name to count it again."
        Controls(Scoring).several(
            "excluded", "Excluded listeners", test.listeners.tolist(), effect, placeholder="Nobody"
        )
        return
    with st.container():
        st.text_input(
            "Exclude or include a listener", key=TYPED, help=effect, placeholder="Name", on_change=_toggle, args=(test,)
        )
        if unknown := st.session_state[TYPED]:
            show.problem(f"There is no listener called {quote(unknown)}.")


def _toggle(test: Answers) -> None:
    """A name that is not known stays in the box."""
    if (name := st.session_state[TYPED].strip()) in test.listeners:
        state.choose(Scoring, excluded=tuple(sorted({name} ^ set(state.study().get(Scoring).excluded))))
        st.session_state[TYPED] = ""


def suggestions(found: Findings, jury: Jury) -> None:
    """The usual steps, each as one click. A step that would change nothing, or leave nobody, is not offered."""
    steps = [(f"Exclude the {count(len(jury.flagged), 'flagged listener')}", found.without_flagged(), "person_remove")]
    if len(jury.clusters.table) > 1:
        best = jury.clusters.most_coherent
        steps.append((f"Keep the most coherent cluster ({_size(jury, best)})", found.keeping(best), "group"))
    steps.append(("Include everyone", found.with_everyone(), "undo"))
    if steps := [step for step in steps if _useful(found, jury, step[1])]:
        with st.container(horizontal=True):
            for label, scoring, icon in steps:
                _button(label, scoring, icon=f":material/{icon}:")


def cluster_buttons(found: Findings, jury: Jury) -> None:
    if len(jury.clusters.table) > 1:
        with st.container(horizontal=True):
            for label in jury.clusters.table.index:
                scoring = found.keeping(label)
                words = f"Keep cluster {label} ({_size(jury, label)})"
                _button(words, scoring, disabled=not _useful(found, jury, scoring))


def _size(jury: Jury, cluster: int) -> str:
    return count(jury.clusters.table.loc[cluster, "listeners"], "listener")


def _useful(found: Findings, jury: Jury, scoring: Scoring) -> bool:
    return set(scoring.excluded) != set(found.excluded) and len(scoring.excluded) < len(jury.screening.table)


def _button(label: str, scoring: Scoring, **more: Any) -> None:
    choices = {"excluded": scoring.excluded, "outside": scoring.outside}
    st.button(label, on_click=state.choose, args=(Scoring,), kwargs=choices, **more)
