"""Sparse model builder: a model with few terms, and the verdict on it."""

import streamlit as st

from percepcore.ui import model_controls, model_files, navigation, show, state, work
from percepcore.views import model as view
from percepcore.views import model_blocks, model_words
from percepcore.views.blocks import Table

ALPHAS = "Three alphas"

study = state.study()
top = st.container()
model_controls.draw(study)

verdict = work.run("Validate the model", lambda progress: view.verdict_of(study, progress))
if verdict is None:
    with top:
        show.answer("The model has not been validated yet. Press “Validate the model”.")
    st.stop()

with top:
    show.answer(model_words.answer(verdict))
if verdict.reliable:
    show.selectable(model_words.equation(verdict.model))
show.notes(view.notes(study, verdict))

title, tab = show.tabs("model.tab", [*model_blocks.TABS, ALPHAS])
with tab:
    if title != ALPHAS:
        for block in model_blocks.TABS[title](verdict):
            if isinstance(block, Table) and block.title == model_blocks.STAND_INS and len(block.frame):
                model_controls.stand_ins(block)
            else:
                show.blocks([block])
    elif verdicts := work.run("Compare the three alphas", lambda progress: view.alphas_of(study, progress)):
        show.blocks(model_blocks.alphas(verdicts))
        models = [view.model_of(study, each, own_name=False) for each in verdicts.values()]
        model_files.keep_button("Keep all three", *models)

model = view.model_of(study, verdict)
show.heading("Use this model")
with st.container(horizontal=True, vertical_alignment="bottom"):
    help = "Shown on the Predict page, and in the files."
    model_controls.controls.text("name", "Name", help, placeholder=model_words.title(model), max_chars=80, width=260)
    model_files.keep_button("Keep this model", model)
    model_files.downloads(model)
    navigation.link("predict", "Predict new stimuli")
