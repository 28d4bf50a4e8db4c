"""The exports of test tools, as data over the general layouts."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from percepcore.data import DataError
from percepcore.io.choices import Choices
from percepcore.io.grid import BLANK
from percepcore.io.table import Table, categorical, numbered
from percepcore.io.vocabulary import meaning, plain

SLOTS = {
    "test": r"session test id|wm test ?id",
    "uuid": r"session uuid|questionn?aire uuid",
    "trial": r"trial id|wm id",
    "condition": r"rating stimulus|stimuli|responses stimulus",
    "rating": r"rating score|stimuli rating(?: \d+)?|responses (?:score|stimulus ?rating)",
    "reference": r"(?:rating|choice|responses) reference",
    "other": r"(?:rating|choice|responses) non ?reference",
    "reference grade": r"(?:rating|responses) reference ?score",
    "other grade": r"(?:rating|responses) non ?reference ?score",
    "answer": r"(?:choice|responses) answer",
    "unused": r"(?:rating|choice|responses|wm) .*",
}
"""The headers of webMUSHRA, and of its pymushra service."""

SESSION, DIFFERENCE, CHOSEN, CORRECT, FAMILY = "Session", "Difference grade", "Chosen", "Correct", "Trial family"
TOP_OF_SCALE = 100
Slots = Mapping[str, list[str]]


def _difference(table: Table, slots: Slots) -> Table:
    grades = table.values([*slots["other grade"], *slots["reference grade"]])
    codes, values = pd.factorize(np.round(grades[:, 0] - grades[:, 1], 10), use_na_sentinel=False)
    texts = [str(value).replace(".", table.numbers.decimal or ".") for value in values]
    return table.with_column(DIFFERENCE, categorical(codes, texts))


def _answers(table: Table, slots: Slots) -> Table:
    """The chosen name, for a preference; 1 or 0, for a detection; and the trial's name without its counters."""
    answers = table.labels(slots["answer"])
    cases = ["correct", "incorrect", "undecided", "unknown", "na", ""]
    codes = np.r_[pd.Index(cases).get_indexer(answers.categories.str.lower()), len(cases) - 1][answers.codes]
    if (codes < 0).any():
        place = table.place(int(np.argmax(codes < 0)), slots["answer"][0])
        raise DataError(f"{place}, where “correct”, “incorrect”, “undecided” or “unknown” should be.")
    reference, other = (
        np.array(table.text(table.column(slots[side][0])), dtype=object) for side in ("reference", "other")
    )
    chosen = np.select([codes == 0, codes == 1, codes == 2], [reference, other, np.array("undecided")], "")
    trials = table.labels(slots["trial"])
    families = [re.sub(r"(?:[_ -]\d+)+$", "", trial) for trial in trials.categories]
    return (
        table.with_column(CHOSEN, categorical(*pd.factorize(chosen)))
        .with_column(CORRECT, categorical(codes, ["1", "0", "0.5", "", "", ""]))
        .with_column(FAMILY, categorical(trials.codes, [*families, ""]))
    )


def _unshifted(table: Table, slots: Slots) -> Table:
    """The tool writes its header once. If a question was dropped later, times stand where the ratings should."""
    for name in slots["rating"]:
        beyond = table.numbers.values[table.column(name)] > TOP_OF_SCALE
        if beyond.any():
            raise DataError(
                f"{table.place(int(beyond.argmax()), name)}, which is off the scale. If the questionnaire changed "
                "during the test, the columns are shifted from here on: line them up."
            )
    return table


@dataclass(frozen=True)
class Preset:
    needs: tuple[str, ...]
    """The slots by which it is recognised."""
    layout: str
    roles: Mapping[str, tuple[str, ...]]
    """Slots, or derived columns."""
    prepare: Callable[[Table, Slots], Table]
    note: str = ""
    meanings: Mapping[str, str] = field(default_factory=lambda: {"trial": "item"})


ANSWERS = ("trial", "reference", "other", "answer")
RATINGS = Preset(
    ("trial", "condition", "rating"), "long", {"stimulus": ("trial", "condition"), "rating": ("rating",)}, _unshifted
)
GRADES = Preset(
    ("trial", "other", "reference grade", "other grade"),
    "long",
    {"stimulus": ("trial", "other"), "rating": (DIFFERENCE,)},
    _difference,
    "Each rating is the difference grade: the grade of the stimulus less that of the hidden reference.",
)
PREFERENCE = Preset(
    ANSWERS,
    "choices",
    {"a": ("reference",), "b": ("other",), "chosen": (CHOSEN,)},
    _answers,
    "“Correct” counts as choosing the reference. If this was an ABX detection test, which shows no preference, "
    "set the layout to “Ratings: one row a rating” (“long”) to score the share of correct answers.",
    {"trial": "programme"},
)
DETECTION = Preset(
    ANSWERS,
    "long",
    {"stimulus": ("trial", "other"), "rating": (CORRECT,), "info": (FAMILY,)},
    _answers,
    "This is an ABX detection test, which shows no preference: a correct answer counts 1 and a wrong one 0, so that "
    "0.5 is chance.",
)


@dataclass(frozen=True, eq=False)
class Export:
    """A recognised export. Columns that it does not name are the questionnaire's, or the tool's own."""

    table: Table
    preset: Preset
    roles: Mapping[str, list[str]]
    meanings: Mapping[str, str]


def recognise(table: Table, choices: Choices) -> Export | None:
    if len(table.names) > 200:
        return None
    slots: dict[str, list[str]] = {}
    for name in table.names:
        slot = next((slot for slot, pattern in SLOTS.items() if re.fullmatch(pattern, plain(name))), "questionnaire")
        if slot in ("unused", "questionnaire") or table.column(name).any():
            slots.setdefault(slot, []).append(name)
    preset = next((preset for preset in (RATINGS, GRADES, PREFERENCE) if slots.keys() >= set(preset.needs)), None)
    if preset is None:
        return None
    titles = " ".join(title for name in slots.get("test", []) + slots["trial"] for title in table.distinct(name, 50))
    if preset is PREFERENCE and (choices.layout == "long" or (not choices.layout and "abx" in titles.casefold())):
        preset = DETECTION
    if choices.layout not in (None, preset.layout):
        return None
    table = preset.prepare(table, slots)
    roles = {role: [name for slot in parts for name in slots.get(slot, [slot])] for role, parts in preset.roles.items()}
    if preset is DETECTION and table.count(slots["other"]) == 1:
        roles["stimulus"] = slots["trial"]
    key = [name for slot in ("trial", "condition", "reference", "other") for name in slots.get(slot, [])]
    table, roles["listener"] = _listener(table, slots, key)
    meanings = {name: "private" for slot in ("questionnaire", "unused") for name in slots.get(slot, [])}
    meanings |= dict.fromkeys(slots.get("test", []), "attribute")
    meanings |= {name: kind for slot, kind in preset.meanings.items() for name in slots[slot]}
    return Export(table, preset, roles, meanings)


def _listener(table: Table, slots: Slots, key: list[str]) -> tuple[Table, list[str]]:
    """The session's id, or a question that every listener answered with a name; or else the sessions, counted."""
    asked = slots.get("questionnaire", [])
    if "uuid" in slots and (table.column(slots["uuid"][0]) != BLANK).all():
        return table, slots["uuid"][:1]
    meanings = {name: meaning(name) for name in asked}
    named = [name for kind in ("listener", "id", "name", "person", "email") for name in asked if meanings[name] == kind]
    named = [name for name in named if (table.column(name) != BLANK).all()]
    if named and table.count(named) > 1:
        best = max(named, key=lambda name: table.count([name]))
        return table, [best] if table.count([best]) == table.count(named) else named
    sessions = _sessions(table.groups(key), table.groups([*asked, *slots.get("uuid", [])]))
    if named and not sessions.any():
        return table, named[:1]
    note = "No column names every listener, so a new one was counted wherever the test starts again."
    return table.with_column(SESSION, numbered(sessions, "Listener")).noting(note), [SESSION]


def _sessions(questions: np.ndarray, questionnaires: np.ndarray) -> np.ndarray:
    """The tool appends one session at a time. A new one starts where a question comes again."""
    starts = np.diff(questionnaires, prepend=0) != 0
    seen: set[int] = set()
    for row, (question, start) in enumerate(zip(questions.tolist(), starts.tolist(), strict=True)):
        if start or question in seen:
            starts[row], seen = True, set()
        seen.add(question)
    return np.cumsum(starts)
