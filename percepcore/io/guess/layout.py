"""Choose the layout, and have it hand out the roles."""

import re

import numpy as np

from percepcore.data import DataError, listing, quote
from percepcore.io.choices import KEPT_FOR_LATER, LAYOUTS, ROLES, SPREADS, Choices, Question
from percepcore.io.guess import metrics, pairs, presets, scores, wide
from percepcore.io.guess.columns import Columns
from percepcore.io.guess.names import (
    describe,
    first_name,
    give_listener,
    is_metric,
    listener_column,
    look_like,
    name_columns,
    part_rows,
)
from percepcore.io.guess.spelling import spelled_out
from percepcore.io.table import Table
from percepcore.io.vocabulary import A_MEAN, A_METRIC, CONTROL

WIDE = ("listener_columns", "stimulus_columns", "summary", "metrics")
NO_ANSWER = (-9999, -999, -99, -9, -1, 99, 999, 9999)
SEVERAL = {"stimulus", "listener", "pairs", "metrics", "info", *KEPT_FOR_LATER}
"""The roles that several columns can share in any layout."""


def settle(table: Table, choices: Choices) -> tuple[Table, Choices]:
    """The table, with notes and any derived columns, and choices that leave nothing open."""
    table = spelled_out(table, choices).with_gaps(choices.missing or ())
    export = presets.recognise(table, choices) if choices.holds != "metrics" or not choices.roles else None
    table = export.table if export else table
    c = Columns(table, _with_questions(table, choices))
    try:
        if export:
            _follow(c, export)
        c.assume(layout=c.plan.layout or _layout(c))
        FILL[str(c.plan.layout)](c)
        _check(c)
        _ask_about_codes(c)
    except Question as question:
        question.so_far = c.plan
        raise
    c.assume(header=table.header, decimal=table.numbers.decimal, numbered=False)
    return table.noting(*c.notes), c.plan


def _with_questions(table: Table, choices: Choices) -> Choices:
    """``rating=`` may name a form's question in place of its columns."""
    questions = wide.survey_questions(table.names) if len(choices["rating"]) == 1 else {}
    return choices.change(rating=questions[choices["rating"][0]]) if questions.keys() & choices["rating"] else choices


def _follow(c: Columns, export: presets.Export) -> None:
    roles = dict(export.roles)
    give_listener(c, roles.pop("listener"))
    c.assume(layout=export.preset.layout)
    if len(roles.get("rating", ())) > 1:
        c.meaning |= dict.fromkeys(roles.pop("rating"), "rating")
    for role, names in roles.items():
        c.give(role, [name for name in names if name not in c.taken])
    # When the user pools by condition, the trial is still there to filter by.
    c.meaning |= {**dict.fromkeys(export.roles.get("stimulus", ()), "condition"), **export.meanings}
    c.taken.update(name for name in c.free() if c.meaning[name] not in ("rating", "item", "programme", "attribute"))
    c.notes += filter(None, [export.preset.note])


def _layout(c: Columns) -> str:
    if c.plan.holds == "metrics":
        return metrics.metrics_layout(c) or "metrics"
    if any(c[role] for role in SPREADS[:-1]):
        return "summary"
    if not c["rating"] and (layout := pairs.pairs_layout(c)):
        return layout
    name = first_name(c)
    listener = list(c["listener"]) or listener_column(c, name if name and c.meaning[name[0]] != "name" else ())
    if not listener and (layout := metrics.metrics_layout(c)) and c.plan.holds != "test":
        return layout
    if len(c["rating"]) != 1 and wide.vote_slots(c) and not listener:
        return "votes"
    if listener:
        return "stimulus_columns" if _one_row_a_listener(c, listener) else "long"
    return "stimulus_columns" if _is_form(c, name) else _stimuli_in_rows(c)


def _one_row_a_listener(c: Columns, listener: list[str]) -> bool:
    if c["rating"]:
        return len(c["rating"]) > 1
    columns = [name for name in c.numbers() if name not in listener and is_metric(c, name, beside_answers=True)]
    if len(columns) < 2 or c["stimulus"] or c.labels("stimulus") or c.numbers("rating", "value"):
        return False
    names = [name for name in c.labels("condition", "item", "id") + c.texts("name", "") if name not in listener]
    crossed = [name for name in names if c.count(*listener, name) > c.count(*listener)]
    several = len(columns) > 2 or any(look_like([name]) == "stimulus" for name in columns)
    return not crossed or (several and not any(c.meaning[name] == "condition" for name in crossed))


def _is_form(c: Columns, name: list[str]) -> bool:
    """A survey form stamps each listener's row with a time."""
    if not c.free("time", "email") or c["stimulus"] or len(c["rating"]) == 1 or c.numbers("rating", "score", "sd"):
        return False
    if name and c.meaning[name[0]] in ("stimulus", "condition", "item"):
        return False
    columns = wide.answer_columns(c)
    return len(columns) > 1 and (not name or not c.unique(*name) or wide.stepped(c, columns))


def _stimuli_in_rows(c: Columns) -> str:
    key = name_columns(c)
    if len(c["rating"]) > 1 or (not c["rating"] and wide.listener_family(c) and _rows_hold(c, key) == "stimulus"):
        return "listener_columns"
    found = scores.score_columns(c)
    means = any(spreads or c.meaning[name] in ("score", "average") for name, spreads in found.items())
    names = [] if c["rating"] else wide.unnamed_listeners(c)
    if len(names) > 1 and not found and _numbers_part_the_rows(c, key, names):
        return "long"
    if any(wide.is_mean(c, mean, [name for name in names if name != mean]) for mean in [*found, *c.numbers("average")]):
        return "listener_columns" if _rows_hold(c, key) == "stimulus" else _wide(c, key, names)
    if found or (c.plan.holds == "test" and len(names) == 1 == len(wide.answer_columns(c))):
        repeated = key and not c.unique(*key, *c.labels("attribute", "programme"), *c.given.where)
        return "long" if repeated and not means else "summary"
    if len(names) > 1:
        return _wide(c, key, names)
    return "summary" if c.plan.holds == "test" else "metrics"


def _numbers_part_the_rows(c: Columns, key: list[str], names: list[str]) -> bool:
    """Whether stimuli come again and again, once for each value of a column that would pass for a listener's."""
    if not key or c.plan.holds != "test" or c.unique(*key):
        return False
    return any(c.unique(*key, name) and c.count(*key) * c.count(name) == len(c.table) for name in names[:3])


def _rows_hold(c: Columns, key: list[str]) -> str:
    """ "stimulus", if the header of the name column or the labels on either side say so."""
    if c["stimulus"] or (key and c.meaning[key[0]] in ("stimulus", "condition", "item", "programme")):
        return "stimulus"
    rows = look_like(c.table.distinct(key[0], 50)) if key else ""
    return rows or {"listener": "stimulus", "stimulus": "listener", "": ""}[look_like(c.numbers())]


def _wide(c: Columns, key: list[str], names: list[str]) -> str:
    """Names down the side and numbers across: ratings either way round, the scores of attributes, or metrics."""
    stepped, rows = wide.stepped(c, names), _rows_hold(c, key)
    measured = any(A_METRIC.search(c.plain[name]) for name in c.numbers())
    if c.plan.holds != "test" and rows != "listener" and not stepped:
        return "metrics"
    numbered = all(name.isdigit() for name in names)
    controls = any(re.fullmatch(CONTROL, c.plain[name]) for name in names)
    means = any(c.meaning[name] == "percept" or A_MEAN.search(c.plain[name]) for name in names)
    likely = numbered or (not means and (len(names) > 2 * measured if stepped else len(names) > 5 and not measured))
    if rows == "listener":
        return "stimulus_columns"
    if rows == "stimulus" and likely and not controls and (c.plan.holds == "test" or numbered or wide.jury(c)):
        return "listener_columns"
    if measured and not likely:
        return "summary" if c.plan.holds == "test" else "metrics"
    offered = [layout for layout in WIDE if LAYOUTS[layout].is_test or c.plan.holds != "test"]
    raise Question(
        f"What do the columns {listing(names, 3)} hold: one listener each, one stimulus each, or something else?",
        "layout=" + " or ".join(map(repr, offered)) + ", or rating= for one column of scores",
        {LAYOUTS[layout].label: {"layout": layout} for layout in offered},
    )


def _fill_long(c: Columns) -> None:
    name = first_name(c)
    give_listener(c, listener_column(c, name if name and c.meaning[name[0]] != "name" else ()))
    if not c["rating"]:
        c.give("rating", named if len(named := c.numbers("rating", "score")) == 1 else ())
    c.give("stimulus", name_columns(c) or _factors(c))
    varying = [name for name in c.numbers() if is_metric(c, name, beside_answers=True) and _varies(c, name)]
    if not c["rating"]:
        named = c.numbers("rating", "score", "choice")
        names = [name for name in named if name in varying] or named or varying
        c.give_one("rating", names or c.numbers("value", "percept", "") or c.texts("rating"), "the ratings")
    if c["stimulus"] and c["rating"]:
        part_rows(c, c["stimulus"], repeats=True)
        c.give("spare", [name for name in varying if name not in c.taken and c.meaning[name] != "comment"])
        describe(c, beside_answers=True, passed_over=c.numbers(*wide.STATISTICS, "rating", "percept"))


def _factors(c: Columns) -> list[str]:
    """Where no column names the stimuli, the few settings that every listener met in each combination."""
    names = c.labels("")
    if not (c["listener"] and c["rating"] and 0 < len(names) < 5):
        return []
    crossed = c.count(*c["listener"]) * c.count(*names) == c.count(*c["listener"], *names)
    return names if crossed and c.count(*c["listener"]) > 1 else []


def _varies(c: Columns, name: str) -> bool:
    """Whether it differs from answer to answer, as neither a stimulus's metric nor a listener's age does."""
    keys = [key for key in (c["stimulus"], c["listener"]) if key and not c.unique(*key)]
    return all(c.count(*key, name) > c.count(*key) for key in keys)


def _check(c: Columns) -> None:
    key = str(c.plan.layout)
    layout = LAYOUTS[key]
    for role, names in c.plan.roles.items():
        several = role in SEVERAL or (role, key) == ("value", "metric_rows")
        several |= role == "rating" and key not in ("long", "summary")
        if names and role not in layout.roles:
            raise DataError(f"The layout {quote(layout.label)} has no use for {role}=. Choose another layout.")
        if len(names) > 1 and not several:
            raise DataError(f"{quote(ROLES[role])} takes one column in this layout, not {listing(names)}.")
    if not c.numeric and key in ("long", "summary"):
        raise DataError(
            f"No column holds numbers. The columns are {listing(c.table.names, 12)}. Is this the right file?"
        )
    for role in layout.needs:
        if not c[role]:
            question = f"No column was found for {quote(ROLES[role])}. The columns are {listing(c.table.names, 12)}."
            raise Question(question, f"{role}=", c.answers(role, c.free()))
    if "info" in layout.takes and not c["stimulus"] and not c.plan.by_row_order:
        answers = {"None: join the tables by the order of their rows": {"by_row_order": True}}
        answers |= c.answers("stimulus", c.labels())
        raise Question("Which column names the stimuli?", "stimulus=, or by_row_order=True", answers)


def _ask_about_codes(c: Columns) -> None:
    """A code for "no answer" would wreck a mean."""
    if c.plan.missing is not None or not c["rating"]:
        return
    values = c.table.numbers.values[np.flatnonzero(np.bincount(c.table.block(c["rating"]).ravel(order="K")))]
    codes, others = np.unique(values[np.isin(values, NO_ANSWER)]), values[np.isfinite(values)]
    others = others[~np.isin(others, NO_ANSWER)]
    if not len(codes) or len(others) < 2:
        return
    low, high = others.min(), others.max()
    below = low >= 0 and not (others % 0.5).any() and c.plan.layout != "summary" and (low >= 1 or high > 10)
    far = [f"{code:g}" for code in codes if abs(code) > 8.9 * max(-low, high) or (code < 0 and below)]
    if far:
        answers = {"It means “no answer”": {"missing": far}, "It is a rating": {"missing": list[str]()}}
        question = (
            f"The rating {' and '.join(far)} lies off the scale, which runs from {low:g} to {high:g}. What is it?"
        )
        raise Question(question, f"missing={far}, or missing=[] if it is a rating", answers)


FILL = {
    "long": _fill_long,
    "listener_columns": wide.fill_listener_columns,
    "stimulus_columns": wide.fill_stimulus_columns,
    "votes": wide.fill_votes,
    "summary": scores.fill_summary,
    "choices": pairs.fill_rows,
    "winners": pairs.fill_rows,
    "tallies": pairs.fill_rows,
    "matrix": pairs.fill_matrix,
    "pair_columns": pairs.fill_pair_columns,
    "metrics": metrics.fill_metrics,
    "metric_values": metrics.fill_metric_values,
    "metric_rows": metrics.fill_metric_rows,
}
