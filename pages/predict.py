"""Predict: apply models to new stimuli, and try what-ifs."""

import streamlit as st

from percepcore.ui import model_files, predict_files, predict_whatif, show, state, work
from percepcore.ui.controls import Controls
from percepcore.views import predict as view
from percepcore.views import predict_blocks
from percepcore.views.predict_whatif import what_if

study = state.study()
top = st.container()
left, right = st.columns([3, 2])
with left:
    predict_files.inlet()
with right:
    picker = st.container()
    predict_files.removers(study)

outlook = work.run("Predict", lambda progress: view.outlook_of(study, progress))
if outlook is None:
    with top:
        show.answer("Nothing has been predicted yet. Press “Predict”.")
    st.stop()

with top:
    show.answer(view.answer(outlook))
with picker:
    help = "The model builder’s current model, those that you kept there, and any that you opened here."
    placeholder = "All" if len(outlook.models) > 1 else "The only model"
    Controls(view.Predicting).several("models", "Models", outlook.models.keys(), help, placeholder=placeholder)
show.notes(view.notes(outlook))

tried = what_if(study, outlook.chosen, outlook.new_metrics)
titles = ["Predictions"] * bool(outlook.predictions) + ["What-if"] * bool(tried) + ["Models and downloads"]
title, tab = show.tabs(f"predict.tab.{len(titles)}", titles)
with tab:
    if title == "Predictions":
        show.blocks(predict_blocks.predicted(outlook.predictions))
    elif title == "What-if" and tried:
        predict_whatif.draw(study, outlook, tried)
    else:
        for model in outlook.chosen:
            show.heading(model.name)
            show.caption(predict_blocks.summary(model))
            with st.container(horizontal=True):
                model_files.downloads(model, outlook.new_metrics(model))
