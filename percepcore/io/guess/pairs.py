"""Recognise paired comparisons."""

from itertools import combinations, permutations

import numpy as np
import pandas as pd

from percepcore.data import DataError, listing, quote
from percepcore.io.choices import CODES, CODINGS, Question
from percepcore.io.guess.columns import Columns
from percepcore.io.guess.names import give_listener, listener_column, part_rows
from percepcore.io.header import UNNAMED
from percepcore.io.numbers import WORD
from percepcore.io.vocabulary import FIRSTS, PAIR, SECONDS, TIES, pair_in, plain

CHOICE = ("winner", "choice", "a_won", "b_won", "percept", "rating", "value")


def pairs_layout(c: Columns) -> str | None:
    if c["wins_a"] or (c.numbers("wins_a") and c.numbers("wins_b") and _sides(c)):
        return "tallies"
    if c["a"] or c["b"] or c["chosen"] or ((sides := _sides(c)) and (_choice(c) or sides[0] not in c.numeric)):
        return "choices"
    if c["winner"] or c["loser"] or (c.labels("winner") and c.labels("loser")):
        return "winners"
    if _matrix(c):
        return "matrix"
    if c["pairs"] or _pair_columns(c):
        return "pair_columns"
    return "choices" if not c["rating"] and _by_content(c) else None


def fill_rows(c: Columns) -> None:
    """One row a comparison."""
    if c.plan.layout == "winners":
        c.give("winner", c.labels("winner")[:1])
        c.give("loser", c.labels("loser")[:1])
    else:
        for role, name in zip(("a", "b", "chosen"), _sides(c) or _by_content(c), strict=False):
            c.give(role, [name])
    if c.plan.layout == "tallies":
        c.give("wins_a", c.numbers("wins_a")[:1])
        c.give("wins_b", c.numbers("wins_b")[:1])
        c.give("ties", c.numbers("ties")[:1])
    else:
        c.give("n", c.numbers("n")[:1])
    if c.plan.layout == "choices":
        c.give("chosen", _choice(c))
    if key := [*c["a"], *c["b"], *c["winner"], *c["loser"]]:
        give_listener(c, listener_column(c, key))
        part_rows(c, key, repeats=True)
    if c["chosen"] and c["a"] and c["b"]:
        _settle_codes(c)


def fill_matrix(c: Columns) -> None:
    c.give("pairs", _matrix(c) or c.numbers())
    c.give("stimulus", c.free()[:1] if c.table.names[0] in c.free() else c.texts()[:1])
    if not c.table.header and not c["stimulus"] and not c.plan.by_row_order:
        answers = {"Name them by their order": {"by_row_order": True}}
        raise Question("This count matrix names no stimuli.", "by_row_order=True, or add a header", answers)
    counts = c.values(c["pairs"])
    if c.plan.jury_size is None and counts.shape[0] == counts.shape[1] > 1:
        above = np.triu_indices(len(counts), 1)
        upper, lower = counts[above], counts.T[above]
        totals = (upper + lower)[upper + lower > 0]
        shares = (np.abs(totals - 1) < 0.02).all() and (counts % 0.5 > 0).any()
        per_cent = any("%" in cell for cell in c.table.text(c.table.block(c["pairs"])[0]))
        if np.isnan(upper).all() or np.isnan(lower).all():
            raise Question("Only half of the matrix is filled. How many listeners judged each pair?", "jury_size=")
        if np.array_equal(upper, lower, equal_nan=True) and len(np.unique(upper)) > 2:
            raise DataError("The matrix is symmetric, like one of distances. It shows no choices between stimuli.")
        if shares or per_cent:
            raise Question("The matrix holds shares, not counts. How many listeners judged each pair?", "jury_size=")


def fill_pair_columns(c: Columns) -> None:
    c.give("pairs", _pair_columns(c))
    give_listener(c, listener_column(c) or c.labels("id", "name")[:1])
    part_rows(c, (), repeats=True)
    if c["pairs"]:
        _settle_numbers(c, c["pairs"], signed="1/-1")


def _sides(c: Columns) -> list[str]:
    """Columns such as "left" and "right" that hold the same kind of names, unlike ratings of sounds A and B."""
    for a in c["a"] or c.labels("a"):
        for b in c["b"] or c.labels("b"):
            if (
                c["a"]
                or c["b"]
                or a not in c.numeric
                or c.numbers("wins_a")
                or (_choice(c) and (c.table.column(a) != c.table.column(b)).all())
            ):
                return [a, b]
    return []


def _choice(c: Columns) -> list[str]:
    found = c.labels(*CHOICE)
    if len(found) > 1 and c["a"]:
        found = [name for name in found if c.meaning[name] in CHOICE[:3]] or found
    if not found and c["a"] and c["b"]:
        others = c.labels("", "name", "stimulus")
        found = [name for name in others if _one_of(c, name, c["a"][0], c["b"][0]) or _names_sides(c, name)]
    return found if len(found) == 1 or not c["a"] else []


def _names_sides(c: Columns, name: str) -> bool:
    words = set(map(plain, c.table.distinct(name, 5)))
    return name not in c.numeric and bool(words & FIRSTS and words & SECONDS) and words <= FIRSTS | SECONDS | TIES


def _by_content(c: Columns) -> tuple[str, ...]:
    """Three columns of which the last repeats one of the other two."""
    for three in combinations(c.texts()[:8], 3):
        for a, b, chosen in permutations(three):
            if three.index(a) < three.index(b) and _one_of(c, chosen, a, b):
                return a, b, chosen
    return ()


def _one_of(c: Columns, chosen: str, a: str, b: str) -> bool:
    left, right, picked = (c.table.column(name)[:500] for name in (a, b, chosen))
    firsts, seconds = (picked == left).mean(), (picked == right).mean()
    return bool((left != right).mean() > 0.8 and firsts and seconds and firsts + seconds > 0.8)


def _matrix(c: Columns) -> list[str]:
    """The columns of a square table whose rows bear the columns' names, or whose diagonal is empty."""
    names, height = c.table.names, len(c.table)
    if height < 2 or len(names) > height + 3:
        return []
    side = names[-1] if c.texts() == [names[-1]] and names[-1] not in c.table.distinct(names[0]) else names[0]
    labels = {label.casefold() for label in c.table.distinct(side)}
    across = [name for name in names if name != side]
    mirrored = [name for name in across if name.casefold() in labels]
    if len(across) == height and len(mirrored) > 0.7 * height:
        # A misspelt name is reported when the counts are read.
        mirrored = across
    unlabelled = len(names) == height or (len(names) == height + 1 and not c.table.header)
    square = mirrored if len(mirrored) == height else list(names[-height:]) if unlabelled else []
    # The diagonal may hold a mark.
    if not square or (c.table.numbers.kinds[c.table.block(square)] == WORD).sum(axis=0).max() > 1:
        return []
    counts = c.values(square)
    if counts.shape[0] != counts.shape[1] or (counts < 0).any():
        return []
    bare_numbers = all(name.isdigit() or UNNAMED.fullmatch(name) for name in square)
    hollow = not (np.diag(counts) > 0.5).any()
    return square if (square is mirrored and (hollow or not bare_numbers)) or (hollow and _counts(counts)) else []


def _counts(values: np.ndarray) -> bool:
    return not (np.diag(values) > 0).any() and not (values % 0.5 > 0).any()


def _pair_columns(c: Columns) -> list[str]:
    """Headers such as "A:B", in which the same names come back."""
    names = [name for name in c.free() if c.meaning[name] not in ("time", "comment")]
    marked = [name for name in names if PAIR.fullmatch(name)]
    sides = {name: pair for name in marked or names if (pair := pair_in(name))}
    lefts, rights = ({pair[side] for pair in sides.values()} for side in (0, 1))
    values = c.values(list(sides))
    signs = not (np.abs(values) > 1).any() and c.whole.issuperset(sides) and (values < 0).any()
    if marked:
        return marked if lefts & rights or signs else []
    # A dash also stands in a band's name, so the cells must be choices.
    return list(sides) if lefts & rights and not ((np.abs(values) > 2) | (values % 1 > 0)).any() else []


def _settle_codes(c: Columns) -> None:
    a, b, chosen = (c.table.column(c[role][0]) for role in ("a", "b", "chosen"))
    if side := {"a_won": "1/0", "b_won": "0/1"}.get(c.meaning[c["chosen"][0]]):
        c.assume(coding=side)
    elif c["chosen"][0] in c.numeric and ((chosen == a) | (chosen == b)).mean() < 0.5 + 0.4 * (c["a"][0] in c.numeric):
        _settle_numbers(c, c["chosen"], signed=None)


def _settle_numbers(c: Columns, names: tuple[str, ...], signed: str | None) -> None:
    """1 and 2 speak for themselves. 0 and 1 do not, and nor do signs, unless the layout has a rule."""
    values = c.table.numbers.values[c.table.block(names)]
    codes = set(pd.unique(values[np.isfinite(values)]).tolist())
    fitting = [coding for coding, shares in CODES.items() if codes <= shares.keys()]
    if not codes or c.plan.coding:
        return
    # Signs only tell the stimuli apart if some grades are below 0.
    ways = [way for way in fitting if "+" not in way] or (fitting if min(codes) < 0 else [])
    shown = listing((f"{code:g}" for code in sorted(codes)), 7)
    if not ways:
        raise DataError(f"The choices are coded {shown}, which cannot be read. Reduce them to 1, -1 and 0.")
    if signed in ways and -1 in codes:
        c.assume(coding=signed)
    elif "1/2" in ways and (2 in codes or codes == {1}) and 3 not in codes:
        c.assume(coding="1/2")
        c.notes += ["1 counts as the first stimulus, 2 as the second and 0 as a tie."] if 0 in codes else []
    else:
        ways = ["1/0", "0/1"] if "1/0" in ways else ways
        question = f"The choices in column {quote(names[0])} are coded {shown}. What do the codes mean?"
        answers = {CODINGS[way]: {"coding": way} for way in ways}
        raise Question(question, " or ".join(f"coding={way!r}" for way in ways), answers)
