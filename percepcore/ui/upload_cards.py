"""One card a table: what it was taken for, or why it waits, and a control for every guess."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from typing import Any

import streamlit as st

from percepcore.data import DataError
from percepcore.io.choices import CODINGS, KEPT_FOR_LATER, LAYOUTS, ROLES, Choices
from percepcore.io.guess.names import MOST_FILTER_VALUES
from percepcore.io.source import Source
from percepcore.io.table import Table
from percepcore.ui import show, state
from percepcore.ui.upload_files import act
from percepcore.views import upload as view
from percepcore.views.upload_intake import Intake, Waiting, offer, remove

MOST_OPTIONS = 500
INTERVALS = {"half": "From the score to one end", "full": "From end to end"}
DECIMALS = {".": "Point: 1,234.5", ",": "Comma: 1.234,5"}


class Editor:
    """Widgets that show a table's plan, and offer the table anew whenever one changes."""

    def __init__(self, label: str, source: Source, plan: Choices) -> None:
        self.label, self.source, self.plan = label, source, plan

    def change(self, changes: Mapping[str, Any]) -> None:
        act(offer, self.source.choose(**changes), self.label)

    def bound(self, name: str, value: Any, changes: Callable[[Any], Mapping[str, Any]] | None = None) -> dict[str, Any]:
        """``changes`` turns the widget's value into choices. Without it, the value is the choice called ``name``."""
        key = f"upload.{self.label}.{name}"
        st.session_state[key] = value
        made = changes or (lambda new: {name: new})
        return {"key": key, "on_change": lambda: self.change(made(st.session_state[key]))}

    def pick(self, name: str, label: str, words: Mapping[Any, str], value: Any, help: str, **more: Any) -> None:
        bound = self.bound(name, value if value in words else None, more.pop("changes", None))
        st.selectbox(label, list(words), index=None if value not in words else 0, format_func=words.__getitem__,
                     help=help, width=more.pop("width", 260), **bound)  # fmt: skip


def loaded_card(source: Source) -> None:
    editor = Editor(source.label, source, source.plan)
    with st.container(border=True):
        with st.container(horizontal=True, vertical_alignment="center"):
            show.heading(source.label)
            _button(
                "Remove", source.label, ":material/delete:", lambda: state.update(remove(state.study(), source.label))
            )
        show.caption(view.about(source))
        _switches(editor)
        _details(editor, source.table)


def waiting_card(label: str, waiting: Waiting) -> None:
    source, editor = waiting.source, Editor(label, waiting.source, waiting.so_far)
    loaded = any(other.label == label for other in state.study().rated.sources)
    with st.container(border=True):
        with st.container(horizontal=True, vertical_alignment="center"):
            show.heading(source.label)
            _button("Undo" if loaded else "Dismiss", label, ":material/close:", lambda: act(Intake.dismissing, label))
        show.problem(waiting.problem)
        with st.container(horizontal=True, vertical_alignment="bottom"):
            _answers(editor, waiting)
        show.caption("Until this is settled, the study stays as it was.")
        with suppress(DataError):
            _details(editor, source.table if waiting.anyway else source.cells)


def _button(label: str, table: str, icon: str, action: Callable[[], None]) -> None:
    st.button(label, key=f"upload.{table}.{label}", icon=icon, type="tertiary", on_click=action)


def _answers(editor: Editor, waiting: Waiting) -> None:
    if waiting.anyway:
        offered = (offer, waiting.source, editor.label)
        st.button(waiting.anyway, f"upload.{editor.label}.anyway", on_click=act, args=offered, kwargs={"anyway": True})
    if waiting.answers:
        words = {answer: answer for answer in waiting.answers}
        editor.pick(
            "answer", "Your answer", words, None, "It can be changed later.", changes=waiting.answers.get, width=460
        )
    elif editor.plan.layout == "matrix":
        _jury_size(editor, "answer")


def _switches(editor: Editor) -> None:
    """The choices that are made again and again: the sheet, the attribute, the programme."""
    source, plan = editor.source, editor.plan
    with st.container(horizontal=True):
        if len(source.sheets) > 1 and source.test is not None:
            _sheet(editor, "switch")
        if len(attributes := view.attributes(source)) > 1:
            now = next((name for name, columns in attributes.items() if columns == plan["rating"]), None)
            words, help = _as_words(attributes), "The file holds several. One is used at a time."
            editor.pick("attribute", "Attribute", words, now, help, changes=lambda new: {"rating": attributes[new]})
        for name, kept in plan.where.items():
            values = source.table.distinct(name, MOST_FILTER_VALUES) if len(kept) < 2 else []
            if len(values) > 1:
                words = _as_words(values) | {"": "All, pooled"}
                changes = _filter(name, lambda new: [new] if new else [])
                label, help = f"Rows by {show.code(name)}", "Which rows of the file are used."
                editor.pick(f"switch.{name}", label, words, kept[0] if kept else "", help, changes=changes)


def _details(editor: Editor, cells: Table) -> None:
    details = st.expander("Check or change how it was read", key=f"upload.{editor.label}.open", on_change="rerun")
    if not details.open:
        return
    with details:
        controls, preview = st.columns(2, gap="large")
        with preview:
            show.table(view.columns_table(cells, editor.plan), key=f"columns.{editor.label}")
        with controls:
            layouts = {key: layout.label for key, layout in LAYOUTS.items()}
            editor.pick("layout", "Layout", layouts, editor.plan.layout, "How the table is arranged.", width="stretch")
            _roles(editor, cells)
            _filters(editor, cells)
            with st.container(horizontal=True, vertical_alignment="bottom"):
                _readings(editor, cells)


def _roles(editor: Editor, cells: Table) -> None:
    plan = editor.plan
    for role in LAYOUTS[plan.layout].roles if plan.layout else ():
        if role in KEPT_FOR_LATER or len(plan[role]) > MOST_OPTIONS:
            continue
        options = dict.fromkeys([*cells.names[:MOST_OPTIONS], *plan[role]])
        st.multiselect(ROLES[role], options, placeholder="No column", **editor.bound(role, list(plan[role])))


def _filters(editor: Editor, cells: Table) -> None:
    plan = editor.plan
    names = list(dict.fromkeys([*plan["filters"], *plan.where]))
    for name in names:
        kept = list(plan.where.get(name, ()))
        options = dict.fromkeys([*cells.distinct(name, MOST_FILTER_VALUES), *kept])
        bound = editor.bound(f"where.{name}", kept, _filter(name, list))
        st.multiselect(f"Keep the rows where {show.code(name)} is", options, placeholder="Anything", **bound)
    others = _as_words(name for name in cells.names[:MOST_OPTIONS] if name not in names)
    help = "Then choose the values to keep."
    editor.pick(
        "filter", "Filter the rows by", others, None, help, changes=lambda new: {"where": {new: ()}}, width="stretch"
    )


def _readings(editor: Editor, cells: Table) -> None:
    source, plan = editor.source, editor.plan
    if plan.layout and LAYOUTS[plan.layout].is_test:
        help = "For the axes and the sentences. For choices, what the chosen sound is."
        bound = editor.bound("high_means", plan.high_means)
        st.text_input("A high score means", placeholder="better, more annoying…", help=help, width=260, **bound)
    if plan["ci"]:
        editor.pick("interval", "The interval runs", INTERVALS, plan.interval, "Half of its width, or all of it.")
    if plan.coding:
        editor.pick("coding", "Codes of the choices", CODINGS, plan.coding, "Which number means which stimulus.")
    if plan.jury_size:
        _jury_size(editor, "detail")
    if len(source.sheets) > 1:
        _sheet(editor, "detail")
    if isinstance(source.content, bytes) and source.stored is None:
        bound, help = editor.bound("header", cells.header), "0 if the table has no header."
        st.number_input("Row of the header", 0, help=help, width=260, required=True, **bound)
        editor.pick("decimal", "Decimal mark", DECIMALS, cells.numbers.decimal, "It settles numbers such as 1,234.")
    if plan["listener"] and plan.layout != "votes" and source.stored is None:
        help = "Keeps names and addresses out of the saved study and the report."
        st.toggle("Number the listeners", help=help, **editor.bound("numbered", bool(plan.numbered)))


def _sheet(editor: Editor, place: str) -> None:
    words, sheet = _as_words(editor.source.sheets), editor.source.choices.sheet
    editor.pick(f"{place}.sheet", "Sheet", words, sheet, "Of the workbook.", changes=lambda new: {"sheet": new})


def _jury_size(editor: Editor, place: str) -> None:
    bound = editor.bound(f"{place}.jury_size", editor.plan.jury_size, lambda new: {"jury_size": new})
    st.number_input("Listeners for each pair", 1, value=None, help="Turns shares into counts.", width=260, **bound)


def _filter(name: str, values: Callable[[Any], list[str]]) -> Callable[[Any], dict[str, Any]]:
    return lambda new: {"where": {name: values(new)}}


def _as_words(names: Iterable[str]) -> dict[str, str]:
    return {name: name for name in names}
