"""Which columns name the stimuli and the listeners, which describe the stimuli, and which part the rows."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from percepcore.data import count, listing, quote
from percepcore.io.choices import SPREADS, Question
from percepcore.io.guess.columns import Columns
from percepcore.io.header import UNNAMED
from percepcore.io.table import firsts
from percepcore.io.vocabulary import (
    INITIAL,
    NEVER_KEPT,
    ONE_LISTENER,
    ONE_STIMULUS,
    PERSONAL,
    TRAINING,
    VOTER_SLOT,
    plain,
)

NAME_ORDER = ("item", "programme", "stimulus", "name", "", "condition")
"""The order of a name's parts, whatever the order of the columns."""
NAME_PARTS = ("item", "condition", "stimulus")
NOT_METRICS = ("listener", "stimulus", "condition", "item", "programme", "attribute", "repeat", "id")
MOST_FILTER_VALUES = 200


def look_like(labels: Sequence[str]) -> str:
    """ "listener" or "stimulus", if most of these labels say so."""
    words = [plain(label) for label in labels[:50]]
    listeners = [ONE_LISTENER.fullmatch(word) or (INITIAL.fullmatch(word) and word[0] != "s") for word in words]
    for kind, found in (("listener", listeners), ("stimulus", list(map(ONE_STIMULUS.fullmatch, words)))):
        if 2 * sum(map(bool, found)) > len(found):
            return kind
    return ""


def listener_column(c: Columns, stimulus: Sequence[str] = ()) -> list[str]:
    """With ``stimulus``, a vague header such as "id" counts too, if the column cuts across the stimuli."""
    named = sorted(c.labels("listener"), key=lambda name: ("uuid" in c.plain[name], name.casefold()))
    if stimulus:
        # An id for each answer is not a listener.
        named = [name for name in named if c.plain[name] != "response id" or not c.unique(name)]
    # A melted table calls its listeners "variable".
    melted = ("metric",) if c.plan.holds == "test" else ()
    shown = [name for name in c.texts("", "id", "name", *melted) if look_like(c.table.distinct(name, 50)) == "listener"]
    shown = [name for name in shown if not VOTER_SLOT.fullmatch(c.plain[name])]
    if found := named or shown:
        return [max(found, key=c.count) if len(found) > 1 else found[0]]
    vague = [name for name in c.labels("id", "name", "person", "email") if name not in stimulus]
    if not stimulus:
        return [name for name in vague if c.meaning[name] in ("person", "email")][:1]
    vague += [name for name in c.labels("repeat") if c.plain[name] == "session id"]
    vague = [name for name in vague if c.count(name, *stimulus) > max(c.count(name), c.count(*stimulus))]
    return [max(vague, key=c.count)] if vague else []


def give_listener(c: Columns, names: Sequence[str]) -> None:
    c.give("listener", names)
    personal = any(c.meaning[name] in PERSONAL or "@" in "".join(c.table.distinct(name, 5)) for name in c["listener"])
    c.assume(numbered=personal and "listener" not in c.given.roles)


def first_name(c: Columns) -> list[str]:
    """The column that is most likely to name the stimuli."""
    if "stimulus" in c.plan.roles:
        return list(c["stimulus"])
    if named := c.labels("stimulus"):
        # Of a file's name and its address, the name.
        return [max(named, key=lambda name: _as_a_name(c, name))] if named[1:] else named
    unknown = [name for name in c.texts("") if look_like(c.table.distinct(name, 50)) != "listener"]
    likely = [name for name in c.texts("condition", "item", "name", "programme") + unknown if c.count(name) > 1]
    return (likely or c.labels("condition", "item") or c.texts("id") or unknown or c.texts("name", "condition"))[:1]


def _as_a_name(c: Columns, name: str) -> tuple[int, bool, int]:
    return c.count(name), name not in c.numeric, -len(c.table.distinct(name, 1)[0])


def name_columns(c: Columns) -> list[str]:
    """The columns that together name a stimulus: a condition is another stimulus on each item."""
    key = first_name(c)
    if "stimulus" in c.plan.roles:
        return key
    if not key:
        return _numbers_as_names(c)
    listener, by_condition = c["listener"], c.meaning[key[0]] != "stimulus"
    for name in c.labels("condition", "stimulus", "item"):
        if name in key or c.count(*key, name) == c.count(*key):
            continue
        # "Trial" and "page" often only count the presentations.
        counter = c.plain[name].startswith(("trial", "page"))
        if counter and (name in c.numeric and not by_condition):
            continue
        if counter and c.count(*listener, *key, name) == c.count(*listener, *key):
            continue
        shared = not listener or c.count(*listener) == 1 or c.count(*listener, *key, name) >= 1.5 * c.count(*key, name)
        if shared or not counter:
            key.append(name)
    for name in key[:-1] if len(key) > 2 else ():
        if c.count(*(rest := [other for other in key if other != name])) == c.count(*key):
            key = rest
    if not listener and (len(key) > 1 or by_condition):
        alone = [name for name in c.texts("stimulus", "name", "item", "condition", "id", "") if c.unique(name)]
        if alone and (c.unique(*key) or by_condition) and (len(key) > 1 or not c.unique(*key)):
            return alone[:1]
    order = {meaning: place for place, meaning in enumerate(NAME_ORDER)}
    return sorted(key, key=lambda name: (order.get(c.meaning[name], 0), name.casefold()))


def _numbers_as_names(c: Columns) -> list[str]:
    """Stimuli may go by numbers, but a saved table's row index is no name."""
    named = [name for name in c.labels("name", "id") if not re.fullmatch(r"index|row|rank|unnamed \d+", c.plain[name])]
    corner = c.table.names[0]
    if c.table.header and UNNAMED.fullmatch(corner) and corner in c.labels("") and np.nanmin(c.values([corner])) > 0:
        named.append(corner)
    return named[:1]


def part_rows(c: Columns, key: Sequence[str], repeats: bool) -> None:
    """Ask about a column that parts the answers to one ``key``: attributes and programmes are never pooled unasked.

    With ``repeats``, the same answer may be given again, so sessions and repetitions are pooled.
    """
    filters = list(c.plan.where)
    for name in c.texts("repeat", "item") + [name for name in key if c.meaning[name] == "item"]:
        values = c.table.distinct(name, MOST_FILTER_VALUES)
        training = [value for value in values if TRAINING.search(value)]
        if name not in c.plan.where and 0 < len(training) < len(values) < MOST_FILTER_VALUES:
            kept = tuple(value for value in values if value not in training)
            c.plan = replace(c.plan, where={**c.plan.where, name: kept})
            c.notes.append(f"The training rows were left out: {listing(training)} in column {quote(name)}.")
            filters.append(name)
    whole = [*c["listener"], *key] if repeats else key
    order = c.labels("attribute", "programme", "condition", "item", "stimulus", "repeat", "clock", "", "name", "metric")
    # With nothing to tell listeners or stimuli by, each row is a listener of its own.
    apart = c.kept.count(whole) if order and whole else len(c.kept)
    for name in order:
        if name in filters or (apart == len(c.kept) and c.meaning[name] not in ("attribute", "programme")):
            continue
        values = c.kept.distinct(name, MOST_FILTER_VALUES + 1)
        if not 1 < len(values) <= MOST_FILTER_VALUES:
            continue
        kind = _parting(c, name, key, whole, apart, repeats)
        if kind == "ask":
            raise _which_rows(c, name, values, repeats)
        if kind == "pool":
            filters.append(name)
            c.notes.append(f"Answers are pooled over the {count(len(values), 'value')} of column {quote(name)}.")
    c.give("filters", dict.fromkeys(filters))


def _parting(c: Columns, name: str, key: Sequence[str], whole: Sequence[str], apart: int, repeats: bool) -> str:
    meaning = c.meaning[name]
    if meaning in ("attribute", "programme"):
        return "ask" if c.kept.count([*key, name]) > c.kept.count(key) else ""
    if apart == len(c.kept) or (repeats and c.kept.count([name]) == len(c.kept) > 2 * apart):
        return ""
    groups = c.kept.groups([*whole, name])
    sizes = np.bincount(groups)
    # Numbers part the rows only as a factor does, evenly; otherwise they are another measurement.
    even = sizes.min() == sizes.max() and len(sizes) == apart * c.kept.count([name])
    if len(sizes) == apart or (name in c.numeric and meaning in ("", "clock") and not even):
        return ""
    if not repeats:
        return "ask"
    # Whoever names the stimulus columns, and leaves the item out, means to pool.
    counter = name in c.numeric and c.plain[name].startswith(("trial", "page"))
    if meaning in ("repeat", "clock") or counter or (meaning in NAME_PARTS and "stimulus" in c.given.roles):
        return "pool"
    if meaning in NAME_PARTS:
        return "pool" if c.plain[name].startswith(("trial", "page")) and len(sizes) < 1.5 * apart else "ask"
    return "ask" if len(sizes) >= 1.5 * apart else ""


def _which_rows(c: Columns, name: str, values: list[str], repeats: bool) -> Question:
    answers: dict[str, dict] = {f"Only {value}": {"where": {name: (value,)}} for value in values}
    argument = f"where={{{name!r}: {values[0]!r}}}"
    if c["stimulus"]:
        answers["All, as separate stimuli"] = {"stimulus": (name, *c["stimulus"])}
        argument += ", or add the column to stimulus="
    if repeats:
        answers["All, pooled"] = {"where": {name: ()}}
        argument += f", or pool them with where={{{name!r}: None}}"
        if not c["listener"]:
            answers["All: these are the listeners"] = {"listener": (name,)}
            argument += f", or listener={name!r}"
    question = f"Column {quote(name)} parts the rows into {listing(values)}. Which of them should be used?"
    return Question(question, argument, answers)


def is_metric(c: Columns, name: str, beside_answers: bool) -> bool:
    """Whether a column of numbers is a measurement, and not an id, a time or a listener's age."""
    meaning = c.meaning[name]
    if meaning in ("private", "time") or (meaning == "clock" and beside_answers and "duration" not in c.plain[name]):
        return False
    if name not in c.whole:
        return not name.endswith("±")
    numbering = re.fullmatch(r".* (id|uid|no|nr|idx)|id .*|group|set|split|fold|batch|take", c.plain[name])
    unnamed_first = name == c.table.names[0] and c.table.header and UNNAMED.fullmatch(name)
    return not (meaning in NOT_METRICS or numbering or unnamed_first or (meaning == "clock" and _epoch(c, name)))


def _epoch(c: Columns, name: str) -> bool:
    return bool((c.values([name]) > 1e9).any())


def describe(c: Columns, beside_answers: bool, passed_over: Sequence[str] = (), varying: bool = False) -> None:
    """Columns that hold one value for each stimulus are its metrics, if numbers, and otherwise describe it."""
    passed = set(passed_over)
    names = [name for name in c.free() if name not in passed]
    steady = set(names)
    if names and c["stimulus"] and c.kept.count(c["stimulus"]) < len(c.kept):
        groups, block = c.kept.groups(c["stimulus"]), c.kept.block(names)
        same = (block == block[firsts(groups)][groups]).all(axis=0)
        steady = {name for name, is_same in zip(names, same.tolist(), strict=True) if is_same}
    numbers = [name for name in names if name in c.numeric and (varying or name in steady)]
    if beside_answers and len(c.table) > 1:
        # A setting of the test, such as its number of trials.
        numbers = [name for name in numbers if name not in c.whole or np.ptp(c.table.column(name))]
    c.give("metrics", [name for name in numbers if is_metric(c, name, beside_answers)])
    unfit = (*NEVER_KEPT, *SPREADS, "clock", "listener", "id", "repeat")
    c.give(
        "info",
        [
            name
            for name in c.labels()
            if name in steady and c.meaning[name] not in unfit and not UNNAMED.fullmatch(name)
            if name not in c.numeric or c.meaning[name] in NOT_METRICS or c.plain[name].startswith("group")
            if not (beside_answers and c["listener"] and c.meaning[name] == "name")
            if len(c.table) == 1 or np.ptp(c.table.column(name))
            if not any("@" in cell for cell in c.table.distinct(name, 5))
        ],
    )
