"""Sound metrics: from audio files to a table of metrics."""

import streamlit as st

from percepcore.data import DataError, Metrics
from percepcore.study import measuring
from percepcore.study.study import Study
from percepcore.ui import navigation, player, show, sounds_controls, state, work
from percepcore.ui.controls import Controls
from percepcore.views import sounds as view


def listen_and_compare(study: Study, survey: view.Survey, metrics: Metrics) -> None:
    Controls(view.Listening).several(
        "compared",
        "Sounds to play and compare",
        metrics.table.index,
        "They play at their levels relative to each other, not at the calibrated level.",
        max_selections=view.MOST_COMPARED,
        placeholder="The lowest and the highest level",
    )
    sounds = view.compared(study, survey, metrics)
    with st.container(horizontal=True):
        for sound in sounds:
            with st.container(width=300, gap="xsmall"):
                show.caption(sound.name)
                player.play(study.rated.sounds, sound.name)
    curves = work.run("Draw the sounds", lambda progress: view.curves_of(sounds, metrics.audio, progress=progress))
    if curves:
        *spectra, over_time = view.curve_charts(curves)
        # Not columns, which a tablet squeezes: these wrap.
        with st.container(horizontal=True):
            for chart in spectra:
                with st.container(width=440):
                    show.chart(chart)
        show.chart(over_time)
        with st.container(horizontal=True):
            show.downloads(view.over_time_table(curves), "over_time", "Loudness over time")


def measure(study: Study) -> None:
    try:
        done = work.run("Measure the sounds", lambda progress: measuring.measured(study, progress))
    except DataError as error:
        show.problem(error)
        return
    if done:
        state.update(done)
        st.rerun()


def results(study: Study, survey: view.Survey, metrics: Metrics) -> None:
    title, tab = show.tabs("sounds.tab", ["Listen and compare", "Metrics", "Files", "What the metrics mean"])
    with tab:
        match title:
            case "Listen and compare":
                listen_and_compare(study, survey, metrics)
            case "Metrics":
                show.table(view.metrics_table(metrics))
            case "Files":
                show.table(view.files_table(survey))
            case _:
                show.table(view.meanings_table(metrics.audio["families"]))


def page(study: Study, survey: view.Survey) -> None:
    metrics = measuring.current_metrics(study)
    show.answer(view.answer(study, survey))
    # In a container of their own, so that the controls keep their place, and their state, as notes come and go.
    with st.container():
        show.notes(view.notes(study, survey))
        if metrics:
            navigation.link(*view.next_step(study))
    if not study.rated.sounds:
        sounds_controls.add_sounds()
        show.table(view.meanings_table())
        return
    question, files = st.columns(2, gap="large")
    with question:
        sounds_controls.calibration(survey)
    with files:
        sounds_controls.add_sounds()
        with st.expander("More options"):
            sounds_controls.more_options()
    progress_slot = st.container()
    show.blocks(view.levels_chart(survey))
    if metrics:
        results(study, survey, metrics)
        return
    show.table(view.files_table(survey))
    if survey.full_scale_db is not None:
        with progress_slot:
            measure(study)


if found := work.run("Read the sounds", lambda progress: view.survey_of(state.study(), progress)):
    page(state.study(), found)
