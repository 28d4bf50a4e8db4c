"""Keep a model in the study, and download it."""

import streamlit as st

from percepcore.data import Metrics
from percepcore.io.export import file_name
from percepcore.sparse import Model, model_to_json, model_workbook
from percepcore.ui import show, state
from percepcore.views.model import keep


def keep_button(label: str, *models: Model) -> None:
    kept = all(model_to_json(model) in state.study().models for model in models)
    help = "A kept model stays on the Predict page when you change the settings or the data."
    icon = ":material/check:" if kept else ":material/bookmark_add:"
    if st.button("Kept" if kept else label, key=f"keep.{label}", help=help, icon=icon, disabled=kept):
        state.update(keep(state.study(), *models))
        st.rerun()


def downloads(model: Model, stimuli: Metrics | None = None) -> None:
    """``stimuli`` fill the workbook's first rows."""
    help = "Opens again on the Predict page. It holds the equation and the calibration, and none of your stimuli."
    name = file_name(model.name, "json")
    show.download("Model file", lambda: model_to_json(model).encode(), name, key=f"json.{model.name}", help=help)
    help = "Live formulas that give the same predictions in a spreadsheet."
    name = file_name(model.name, "xlsx")
    show.download(
        "Workbook with formulas", lambda: model_workbook(model, stimuli), name, key=f"xlsx.{model.name}", help=help
    )
