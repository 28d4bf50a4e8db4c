"""The model builder's controls."""

from dataclasses import replace
from functools import partial

import streamlit as st

from percepcore.data import digest
from percepcore.data.transforms import TRANSFORMS
from percepcore.sparse.recipe import TERM_TRANSFORMS
from percepcore.study.study import Study
from percepcore.ui import show, state
from percepcore.ui.controls import Controls
from percepcore.views import model as view
from percepcore.views.blocks import Table

RECIPES = {"refit": "Refit (recommended)", "paper": "As in the paper"}
FREE = dict.fromkeys(["shortlist", "include", "exclude", "positive", "negative"], ())
controls = Controls(view.Modelling)


def draw(study: Study) -> None:
    columns = view.columns_of(study)
    cells = st.columns(4 if columns.groups else 3)
    with cells[0]:
        controls.slider("max_terms", "Most terms allowed", 1, view.MOST_TERMS, "Fewer are used if they do as well.")
    with cells[1]:
        help = "1 is the lasso, which picks one of several similar metrics. Lower values share among them; 0 keeps all."
        controls.slider("alpha", "Alpha (1 is the lasso)", 0.0, 1.0, help, step=0.01)
    with cells[2]:
        help = "Refit undoes the shrinkage of the chosen terms and prefers fewer. The paper keeps them shrunk."
        controls.choice("recipe", "Recipe", RECIPES, help)
    if columns.groups:
        with cells[3]:
            help = "Test on whole groups, such as a source recording or a vehicle, that the model has never met."
            options = {"": "Single stimuli"} | {name: f"Each {name}" for name in columns.groups}
            controls.choice("groups", "Hold out", options, help)
    more = st.expander("More options", key="model.more", on_change="rerun")
    if more.open:
        with more:
            _pool(study, columns)
            _control(view.terms_of(study))
            if columns.from_sounds:
                help = "Refit uses band levels and descriptors only if loudness, sharpness and the like do worse."
                controls.toggle("standard_first", "Prefer the standard metrics", help)
    chosen = study.get(view.Modelling)
    if any(getattr(chosen, field) for field in FREE):
        help = "Clear the shortlist, and every term that is included, banned or signed."
        st.button(
            "Free all terms",
            help=help,
            icon=":material/undo:",
            type="tertiary",
            on_click=partial(state.choose, view.Modelling, **FREE),
        )


def stand_ins(table: Table) -> None:
    """Picking a row swaps its term for its stand-in."""

    def swap(row: int) -> None:
        state.update(view.swap(state.study(), *table.frame.loc[row, ["Term", "Stand-in"]]))

    hinted = replace(table, caption=f"{table.caption} Tick a row to swap the two.")
    show.table(hinted, key=f"stand-ins.{digest(table.frame)}", on_select=swap)


def _pool(study: Study, columns: view.Columns) -> None:
    left, right = st.columns(2)
    with left:
        help = "Leave empty to use every metric. The Monte Carlo ranking can send its shortlist here."
        controls.several("shortlist", "Only these metrics", columns.metrics, help, placeholder="All metrics")
        help = "Columns of numbers or of two text levels. A crossed two-level design is recognised by itself."
        others = controls.several("factors", "More design factors", columns.other_factors, help, placeholder="None")
    with right:
        options = {key: TRANSFORMS[key].label.capitalize() for key in TERM_TRANSFORMS}
        help = "Add these for every metric for which they are defined."
        controls.several("transforms", "Transforms of the metrics", options, help, placeholder="None")
        most = min(len(columns.design) + len(others), view.MOST_INTERACTING)
        orders = {1: "None"} | {order: f"Of up to {order} factors" for order in range(2, most + 1)}
        help = "Products of design factors, for effects that depend on each other."
        fallback = min(study.get(view.Modelling).interactions, most)
        controls.choice("interactions", "Interactions", orders, help, fallback, disabled=most < 2)


def _control(terms: list[str]) -> None:
    left, right = st.columns(2)
    with left:
        controls.several("include", "Always include", terms, "These count toward the limit.", placeholder="None")
        controls.several("positive", "May only raise the score", terms, "Fixes the sign as plus.", placeholder="None")
        controls.number("folds", "Folds", 2, view.MOST_FOLDS, "Of the cross-validation that chooses the model.")
    with right:
        help = "Banning a metric or a factor bans its transforms and interactions too."
        controls.several("exclude", "Never use", terms, help, placeholder="None")
        controls.several("negative", "May only lower the score", terms, "Fixes the sign as minus.", placeholder="None")
        controls.number("seed", "Seed", 0, 999_999, "The same seed gives the same folds and shuffles.")
