"""Recognise ratings that are spread over many columns."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import pandas as pd

from percepcore.data import listing, quote
from percepcore.io.choices import SPREADS, Question
from percepcore.io.guess.columns import Columns
from percepcore.io.guess.names import (
    describe,
    give_listener,
    is_metric,
    listener_column,
    look_like,
    name_columns,
    part_rows,
)
from percepcore.io.vocabulary import A_METRIC, INITIAL, ONE_LISTENER, PERSONAL, VOTE_SLOT, VOTER_SLOT, survey_cells

STATISTICS = (*SPREADS, "statistic", "average", "score")
AGREEMENT = 0.3
"""The correlation between listeners that marks a jury."""
ENOUGH_ROWS = 8
"""With fewer, a listener may well hit the others' mean in every row."""


def vote_slots(c: Columns) -> dict[int, str]:
    """Columns such as "vote_1", by their numbers. "score_1" with fine values is more likely a model's."""
    slots = {int(slot[1]): name for name in c.table.names if (slot := VOTE_SLOT.fullmatch(c.plain[name]))}
    slots = {number: name for number, name in slots.items() if name in c.numeric or name in c.empty}
    names = list(slots.values())
    sure = len(names) > 1 and (c.plan.holds == "test" or "score" not in c.plain[names[0]] or stepped(c, names))
    return dict(sorted(slots.items())) if sure else {}


def listener_family(c: Columns) -> list[str]:
    """Columns whose headers are listeners: "Listener 7", or "L1", "L2", "L3", unlike the levels "L10" and "L90"."""
    names = [name for name in c.table.names if name not in c.taken and (name in c.numeric or name in c.empty)]
    if spelled := [name for name in names if ONE_LISTENER.fullmatch(c.plain[name])]:
        return spelled
    families: dict[str, dict[str, int]] = defaultdict(dict)
    for name in names:
        if initial := INITIAL.fullmatch(c.plain[name]):
            families[initial[1]][name] = int(initial[2])
    family = max(families.values(), key=len, default={})
    numbers = np.sort(list(family.values()))
    counted = [name for name, number in family.items() if number <= numbers[0] + 3 * len(numbers)]
    if len(counted) < 2 or np.diff(numbers).min() > 1:
        return []
    return counted if c.plan.holds == "test" or stepped(c, counted) else []


def stepped(c: Columns, names: Sequence[str]) -> bool:
    """Whether the values are steps of a rating scale."""
    values = c.values(names)
    return not (values % 0.5 > 0).any() and not (np.abs(values) > 100).any()


def answer_columns(c: Columns) -> list[str]:
    """The columns of numbers that could be ratings: not ids, ages or times, and not the others' mean or spread."""
    across = c.plan.layout == "stimulus_columns"
    key = [] if across else name_columns(c)
    names = [name for name in c.numbers() if name not in key and c.meaning[name] not in ("comment", "clock")]
    # "Car" and "Speaker" are sounds when the rows are listeners.
    sounds = {name for name in c.numbers("condition", "item") if across and c.plain[name] != "trial"}
    names = [name for name in names if name in sounds or is_metric(c, name, beside_answers=True)]
    sure = [name for name in names if c.meaning[name] not in STATISTICS]
    if len(sure) < 2 and not across:
        return sure
    ends = {*names[:2], *names[-3:]}
    doubtful = [name for name in names if name in ends or c.meaning[name] in STATISTICS]
    derived = {name for name in doubtful if _is_derived(c, name, [other for other in sure if other != name])}
    return [name for name in names if name not in derived]


def _is_derived(c: Columns, name: str, others: Sequence[str]) -> bool:
    """Whether a column sums up the others. Its header may not tell: a listener may be Max, and a sound Low."""
    if c.meaning[name] not in STATISTICS:
        return (len(c.table) >= ENOUGH_ROWS or not stepped(c, [name])) and is_mean(c, name, others)
    if c.meaning[name] in ("average", "score", "ci") or len(c.plain[name]) > 4 or not stepped(c, [name]):
        return True
    if len(others) < 2:
        return False
    found = pd.DataFrame(c.values(others)).T
    statistics = (found.min(), found.max(), found.count(), found.sum(), found.std(), found.sem(), found.var())
    return any(not (np.abs(c.values([name])[:, 0] - each.to_numpy()) > 0.51).any() for each in statistics)


def is_mean(c: Columns, name: str, others: Sequence[str]) -> bool:
    """Whether a column is the mean of the others to its last digit, as a good prediction never is."""
    values, block = c.values([name])[:, 0], c.values(others)
    given = np.isfinite(values) & np.isfinite(block).any(axis=1)
    if len(others) < 2 or not given.any():
        return False
    values, means = values[given], np.nanmean(block[given], axis=1)
    digits = next((digits for digits in range(6) if (np.round(values, digits) == values).all()), 6)
    return bool((np.abs(values - means) <= min(0.5 / 10**digits, 0.02 * np.ptp(means)) + 1e-9).all())


def off_scale(c: Columns, names: Sequence[str]) -> list[str]:
    """The few columns that run far past the scale on which the others lie."""
    tops = np.nan_to_num(np.abs(c.values(names))).max(axis=0, initial=0)
    limit = next((3 * top for top in (7, 11, 100) if len(names) > 2 and (tops <= top).mean() > 0.66), np.inf)
    return [name for name, top in zip(names, tops, strict=True) if top > limit]


def unnamed_listeners(c: Columns) -> list[str]:
    """Ratings under headers such as "Anna" or "7", beside which metrics may stand."""
    names = [name for name in answer_columns(c) if not A_METRIC.search(c.plain[name])]
    numbered = [name for name in names if name.isdigit()]
    if len(numbered) > 1:
        return numbered
    far = set(off_scale(c, names))
    # Among ratings in steps, a few columns of fine values are measurements.
    fine = (c.values(names) % 0.25 > 0).any(axis=0)
    far.update(
        name for name, is_fine in zip(names, fine, strict=True) if is_fine and fine.mean() < 0.5 < len(names) - 2
    )
    return [name for name in names if name not in far]


def jury(c: Columns) -> list[str]:
    """Unnamed listeners who show by their answers alone: in steps of one scale, and in agreement."""
    if len(c.whole) < 3 or not stepped(c, names := unnamed_listeners(c)) or len(names) < 3:
        return []
    if means_of(c, names) or names == [str(number + 1) for number in range(len(names))]:
        return names
    values = pd.DataFrame(c.values(names))
    if (
        len(c.table) < 4
        or values.nunique().median() < 3
        or np.ptp(values.mean()) > 0.4 * np.ptp(values.stack().dropna())
    ):
        return []
    # Independent columns would leave their mean 1/k of the variance.
    shared = (len(names) * values.mean(axis=1).var() / values.var().mean() - 1) / (len(names) - 1)
    return names if shared > AGREEMENT else []


def means_of(c: Columns, names: Sequence[str]) -> list[str]:
    """The columns at either end that average these."""
    among = set(names)
    others = [name for name in c.numbers() if name not in among] if names else []
    return [name for name in dict.fromkeys(others[:2] + others[-3:]) if is_mean(c, name, names)]


def survey_questions(names: Sequence[str]) -> dict[str, list[str]]:
    """A form's columns, by the question that they answer."""
    questions = defaultdict(list)
    for name, (question, _) in survey_cells(names).items():
        questions[question].append(name)
    return {question: columns for question, columns in questions.items() if len(columns) > 1}


def fill_votes(c: Columns) -> None:
    slots = vote_slots(c)
    voters = {int(slot[1]): name for name in c.table.names if (slot := VOTER_SLOT.fullmatch(c.plain[name]))}
    c.give("rating", slots.values() or unnamed_listeners(c))
    c.taken.update(voters.values())
    _stimuli_in_rows(c)
    numbers = [number for name in c["rating"] for number, slot in slots.items() if slot == name]
    if len(numbers) == len(c["rating"]) and voters.keys() >= set(numbers):
        c.give("listener", [voters[number] for number in numbers])


def fill_listener_columns(c: Columns) -> None:
    c.give("rating", listener_family(c) or unnamed_listeners(c))
    _refuse_counts(c)
    _stimuli_in_rows(c)


def _stimuli_in_rows(c: Columns) -> None:
    c.give("stimulus", name_columns(c))
    if c["stimulus"]:
        part_rows(c, c["stimulus"], repeats=True)
    derived = [*means_of(c, c["rating"]), *c.numbers(*STATISTICS, "rating", "percept")]
    describe(c, beside_answers=True, passed_over=derived)


def _refuse_counts(c: Columns) -> None:
    """Under the headers 1 to 5, rows with one sum count the votes for each point of the scale."""
    names, values = c["rating"], c.values(c["rating"])
    if c.given.layout or not 4 < len(names) < 12 or not all(name.isdigit() for name in names) or len(values) < 3:
        return
    if not np.ptp(np.nansum(values, axis=1)) and not (values > 0).all() and np.nansum(values[0]):
        raise Question(
            f"The columns {listing(names, 3)} seem to count the votes for each point of a scale, which cannot be read. "
            "Give each stimulus's mean, SD and n instead.",
            "layout='listener_columns', if they are listeners after all",
            {"No: they are listeners": {"layout": "listener_columns"}},
        )


def _row_listener(c: Columns) -> list[str]:
    found = listener_column(c)
    if found and (c.meaning[found[0]] in PERSONAL or c.free("time")):
        # A form's name field may be left blank, or say "anonymous" for all.
        apart = c.unique(*found, *c.labels("item", "programme", "attribute", "repeat"))
        found = found if apart and c.table.column(found[0]).all() else []
    labels = [name for name in c.texts("", "id", "name") if look_like(c.table.distinct(name, 50)) != "stimulus"]
    labels = [name for name in labels if name == c.table.names[0] or c.meaning[name]]
    labels += c.texts("stimulus")[:1] if c.given.layout else []
    return found or [name for name in labels + c.labels("id") if c.unique(name) and c.table.column(name).all()][:1]


def _other_questions(names: Sequence[str]) -> list[str]:
    """Among short names of stimuli, a few whole questions are about something else."""
    asked = [name for name in names if "?" in name or len(name.split()) > 5]
    return asked if 2 * len(asked) < len(names) else []


def fill_stimulus_columns(c: Columns) -> None:
    give_listener(c, _row_listener(c))
    if c["listener"] and not c.unique(*c["listener"]):
        # One row for each listener and item: a condition is another stimulus on each item.
        items = [name for name in c.labels("item") if not (name in c.numeric and c.plain[name].startswith("trial"))]
        crossed = [name for name in items if c.count(*c["listener"], name) > c.count(*c["listener"])]
        c.give("stimulus", [name for name in crossed if name not in c.given.where][:1])
    names = answer_columns(c) if "rating" not in c.plan.roles else []
    questions = survey_questions([*c["rating"], *c.numbers()])
    if len(questions) > 1 and not c["rating"]:
        answers = {question: {"rating": tuple(columns)} for question, columns in questions.items()}
        raise Question(f"The form asks {listing(questions)}. Which should be used?", "rating=", answers)
    far = [*off_scale(c, names), *_other_questions(names)] if not questions else []
    c.give("rating", next(iter(questions.values()), [name for name in names if name not in far]))
    c.give("spare", [name for columns in questions.values() for name in columns if name not in c.taken])
    if unused := [name for name in c.numbers() if c.meaning[name] not in ("time", "clock", "id")]:
        c.notes.append(f"Not taken for ratings: {listing(unused)}.")
    for name in c.texts("") if "rating" not in c.given.roles else ():
        if look_like([name]) == "stimulus" or name.startswith(tuple(questions)):
            c.notes.append(f"Column {quote(name)} holds words, not ratings, and was left out.")
    part_rows(c, c["stimulus"], repeats=True)
