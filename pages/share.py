"""Save and share: the report, the study file, links for colleagues, and deletion."""

from dataclasses import replace

import streamlit as st

from percepcore import report
from percepcore.io.export import file_name
from percepcore.study import archive
from percepcore.ui import sharing, show, state, work

study = state.study()
show.answer("Take the findings away as a report, keep the study as a file, or send a colleague a link.")


def rename() -> None:
    state.update(replace(state.study(), title=st.session_state["title"].strip() or "My study"))


st.session_state["title"] = study.title
st.text_input("Name of the study", key="title", on_change=rename, max_chars=120, help="It heads the report.")

show.heading("Download")
show.caption(
    "The report is one page that opens offline and prints. The saved study opens here again, with the same numbers."
)
downloads = st.container(horizontal=True)
status = st.container()
with downloads:
    reports = st.container(horizontal=True, width="content")
    show.download("Save study", lambda: archive.pack(study), file_name(study.title, "percepcore.zip"))

show.heading("Share with colleagues")
sharing.shared_links()
show.heading("Other studies")
sharing.other_studies()
show.heading("Your data on this server")
sharing.deletion()

# Last, because on a large study it takes a while, and nothing else should wait for it.
with status:
    found = work.run("Prepare the report", lambda progress: report.sections(study, progress)) or []
if found:
    with reports:
        show.download("Report", lambda: report.to_html(study, found), file_name(study.title, "html"), type="primary")
        show.download("All tables (Excel)", lambda: report.to_workbook(study, found), file_name(study.title, "xlsx"))
