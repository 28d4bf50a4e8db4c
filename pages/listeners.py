"""Listeners and scores: from raw answers to the scores that every other page uses."""

import streamlit as st

from percepcore.data import Pairs, Ratings, Summary, Test
from percepcore.listeners.answers import has_listeners
from percepcore.listeners.clusters import MOST_CLUSTERS
from percepcore.listeners.scales import SCALES
from percepcore.study.reading import test_of
from percepcore.study.scoring import Scoring, pool_columns
from percepcore.ui import listeners_exclusions as exclusions
from percepcore.ui import show, state, work
from percepcore.ui.controls import Controls
from percepcore.views import listeners as view
from percepcore.views.listeners_findings import Findings, Grouping, findings
from percepcore.views.listeners_jury import cluster_parts, listener_parts
from percepcore.views.listeners_scores import answer_parts, difference_parts, score_parts


def options(test: Test) -> None:
    scoring, grouping = Controls(Scoring), Controls(Grouping)
    with st.container(horizontal=True):
        if isinstance(test, Pairs):
            scales = {key: scale.name for key, scale in SCALES.items()}
            scoring.choice("merit", "Merit values", scales, "How choices become scores. The first suits every design.")
        elif isinstance(test, Ratings):
            averages = {"mean": "Mean", "median": "Median"}
            scoring.choice("average", "Average", averages, "The median resists stray ratings, but is less precise.")
        if columns := pool_columns(test):
            pools = {"": "Do not pool", **{name: name for name in columns}}
            scoring.choice("pool_by", "Pool stimuli by", pools, "One score for each value, such as each condition.")
        if not has_listeners(test):
            return
        exclusions.picker(test)
    with st.expander("More options"), st.container(horizontal=True, vertical_alignment="bottom"):
        if isinstance(test, Ratings):
            scoring.toggle("remove_offsets", "Remove listeners' offsets", "Evens out strict and generous listeners.")
        numbers = {0: "Automatic", **{number: str(number) for number in range(1, MOST_CLUSTERS + 1)}}
        grouping.choice("clusters", "Number of clusters", numbers, "Automatic splits only on clear evidence.")
        grouping.number("seed", "Seed", 0, 10**9, "Starts the random draws of the clusters and the verdict.")


def details(found: Findings) -> None:
    views = {"Scores": score_parts}
    if not isinstance(found.test, Summary):
        views["Choices" if isinstance(found.test, Pairs) else "Ratings"] = answer_parts
    views |= {"Listeners": listener_parts, "Clusters": cluster_parts, "Differences": difference_parts}
    title, tab = show.tabs("listeners.tab", views)
    with tab:
        if title == "Clusters" and found.jury:
            exclusions.cluster_buttons(found, found.jury)
        show.blocks(views[title](found))


study = state.study()
test, top = test_of(study), st.container()
options(test)
with top:
    found = work.run("Analyse the answers", lambda progress: findings(study, progress))
    if found:
        show.answer(view.answer(found))
        show.notes(view.notes(found))
        if found.jury:
            exclusions.suggestions(found, found.jury)
if found:
    details(found)
