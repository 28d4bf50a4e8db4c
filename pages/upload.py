"""Upload data: take the user's files, say what each was taken for, and let every guess be changed."""

import streamlit as st

from percepcore.data import count
from percepcore.study.reading import Matched
from percepcore.study.study import Study
from percepcore.ui import navigation, show, state, upload_cards, upload_files
from percepcore.views import upload as view
from percepcore.views import upload_matching as matching

NEXT = {
    "sounds": "Next: measure the sounds",
    "listeners": "Next: look at the listeners and scores",
    "compare": "Next: compare the metrics",
}


def near_misses(study: Study) -> None:
    near = matching.near_misses_of(study)
    if not near:
        return
    with st.container(border=True):
        show.heading("Are these the same stimuli?")
        chosen = st.multiselect(
            "Names that nearly match",
            list(near),
            list(near),
            format_func=lambda other: f"{other} = {near[other]}",
            help="Take out any pair that is not one stimulus. Nothing is joined until you confirm.",
        )
        st.button(
            f"Confirm {count(len(chosen), 'match', 'matches')}",
            type="primary",
            disabled=not chosen,
            on_click=lambda: state.update(matching.confirm(state.study(), {other: near[other] for other in chosen})),
        )


def names(study: Study) -> None:
    if not matching.meetings(study):
        return
    details = st.expander("How the names match", key="upload.names", on_change="rerun")
    if details.open and (table := matching.names_table(study)):
        with details:
            show.table(table)
            if study.get(Matched).names:
                st.button("Undo the confirmed matches", on_click=state.choose, args=(Matched,), kwargs={"names": ()})


study, waiting = state.study(), upload_files.waiting()
show.answer(view.answer(study))
if page := view.next_page(study):
    navigation.link(page, NEXT[page])
upload_files.inlet()
for label, table in waiting.items():
    upload_cards.waiting_card(label, table)
near_misses(study)
for source in study.rated.sources:
    if source.label not in waiting:
        upload_cards.loaded_card(source)
show.notes(view.notes(study))
names(study)
if chart := view.chart(study):
    show.chart(chart)
