"""The buttons that exclude several listeners in one click."""

from typing import Any

import streamlit as st

from percepcore.data import count
from percepcore.study.scoring import Scoring
from percepcore.ui import state
from percepcore.views.listeners_findings import Findings, Jury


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
