"""Recognise a summary: scores, and the spreads that go with each."""

import re
from collections import defaultdict
from itertools import pairwise

import numpy as np
from scipy import special

from percepcore.data import listing, quote
from percepcore.io.choices import ROLES, SPREADS, Question
from percepcore.io.guess.columns import Columns
from percepcore.io.guess.names import describe, is_metric, name_columns, part_rows
from percepcore.io.vocabulary import A_MEAN, A_METRIC, AVERAGE, SPREAD

SPREAD_OF = {role: re.compile(rf"(?:(.+?) )??(?:{pattern})(?: (.+))?") for role, pattern in SPREAD.items()}
A_SPREAD = re.compile(rf"(?:^| )(?:{'|'.join(SPREAD.values())})(?: |$)")
BOUNDS = ("lower", "upper")
Z95 = 1.96


def _stem(words: str) -> frozenset[str]:
    return frozenset(A_MEAN.sub("", words).replace("±", "").split())


def score_columns(c: Columns) -> dict[str, dict[str, str]]:
    """The columns that hold listeners' scores, each with its spreads by role. "Centroid mean" is a metric."""
    names = c.numbers()
    named = [*c["rating"], *c.numbers("score", "rating", "percept", "average")]
    spreads = _spreads(c, [name for name in names if name not in named])
    shared, wanted = spreads.pop(frozenset(), {}), c.plan.holds == "test"
    spread = {name for found in spreads.values() for name in found.values()}
    others = [name for name in names if c.meaning[name] in ("", "value") and name not in spread]
    own = {name: spreads.get(_stem(c.plain[name]), {}) for name in named + others}
    scores = [name for name in named if c.meaning[name] != "average" or name in c["rating"]]
    told = bool(shared.keys() & {"sd", "se", "ci"} or _are_bounds(c, shared))
    if told or wanted or c.plan.layout == "summary" or not (c.plan.holds or c.numbers("statistic")):
        scores += c.numbers("average")
    means = [name for name in others if A_MEAN.search(c.plain[name])]
    scores += [name for name in others if _is_rated(c, name, own[name], scores[:1] if "n" in shared else [])]
    if not scores and (told or wanted):
        before = [name for name, after in pairwise(names) if name in others and after in shared.values() and told]
        scores = [name for name in means or before[:1] if not A_METRIC.search(c.plain[name])]
    counts = {role: name for role, name in shared.items() if role == "n"}
    found = {
        name: {**(shared if len(scores) == 1 or _is_main(c, name, scores) else counts), **own[name]} for name in scores
    }
    return {
        name: {role: each for role, each in roles.items() if role not in BOUNDS or _are_bounds(c, roles)}
        for name, roles in found.items()
    }


def _spreads(c: Columns, names: list[str]) -> dict[frozenset[str], dict[str, str]]:
    """By the words that say whose they are, and then by role."""
    spreads: dict[frozenset[str], dict[str, str]] = defaultdict(dict)
    for name in names:
        if c.meaning[name] in SPREADS:
            spreads[frozenset()].setdefault(c.meaning[name], name)
        elif c.meaning[name] != "statistic" and A_SPREAD.search(c.plain[name]):
            counts = name in c.whole and not re.search(AVERAGE, c.plain[name])
            for role, pattern in SPREAD_OF.items():
                if (found := pattern.fullmatch(c.plain[name])) and (role != "n" or counts):
                    spreads[_stem(f"{found[1] or ''} {found[2] or ''}")].setdefault(role, name)
                    break
    return spreads


def _are_bounds(c: Columns, spreads: dict[str, str]) -> bool:
    """ "Low" and "high" are also bands."""
    bounds = [spreads[role] for role in BOUNDS if role in spreads]
    if len(bounds) < 2 or not c.plain[bounds[0]].endswith("low") or re.search("ci|conf|95", c.plain[bounds[0]]):
        return len(bounds) == 2
    low, high = c.values(bounds[:1]), c.values(bounds[1:])
    others = c.values([*c["rating"], *c.numbers("score", "rating", "percept", "average")])
    return bool((~((others < low) | (others > high))).all(axis=0).any())


def _is_rated(c: Columns, name: str, own: dict[str, str], beside: list[str]) -> bool:
    """An interval marks a score. So does an SD, if the column lies on the scale of a score that counts its votes."""
    if own.keys() & {"se", "ci"} or _are_bounds(c, own):
        return True
    if "sd" not in own or A_METRIC.search(c.plain[name]):
        return False
    if not beside:
        return c.plan.holds == "test"
    scale, values = c.values(beside), c.values([name])
    return bool(
        np.nanmin(values) >= np.floor(np.nanmin(scale)) - 1 and np.nanmax(values) <= np.ceil(np.nanmax(scale)) + 1
    )


def _is_main(c: Columns, name: str, scores: list[str]) -> bool:
    """ "MOS", where no other column is called a score or a mean."""
    called = [other for other in scores if c.meaning[other] or A_MEAN.search(c.plain[other])]
    return called == [name] and c.meaning[name] == "score"


def with_spreads(scores: dict[str, dict[str, str]]) -> list[str]:
    return list(dict.fromkeys(name for score, spreads in scores.items() for name in (score, *spreads.values())))


def fill_summary(c: Columns) -> None:
    c.give("stimulus", name_columns(c))
    scores = score_columns(c)
    if not c["rating"]:
        names = list(scores) or [name for name in c.numbers() if is_metric(c, name, beside_answers=True)]
        names = [name for name in names if c.meaning[name] not in SPREADS] or names
        c.give_one("rating", [name for name in scores if _is_main(c, name, names)] or names, "the listeners' scores")
        scores = score_columns(c)
    if not c["rating"]:
        return
    for role, name in scores[c["rating"][0]].items():
        c.give(role, [name] if name not in c.taken and not (role in BOUNDS and "ci" in c.given.roles) else ())
    _ask_about_margin(c)
    c.give("spare", [name for name in scores if name not in c.taken])
    c.give("spare_spreads", [name for name in with_spreads(scores) if name not in c.taken])
    if c["stimulus"]:
        part_rows(c, c["stimulus"], repeats=False)
    describe(c, beside_answers=True, passed_over=c.numbers("statistic"))
    if c["ci"]:
        _settle_interval(c)
    elif other := [name for name in c.numbers("statistic") if "ci" in c.plain[name].split()]:
        c.notes.append(f"Only 95% intervals are used, so not {listing(other)}.")


def _ask_about_margin(c: Columns) -> None:
    margins = [name for name in c.numbers() if name in ("±", f"{c['rating'][0]} ±")]
    if margins and not any(c[role] for role in ("sd", "se", "ci")):
        answers = {ROLES[role]: {role: (margins[0],)} for role in ("ci", "sd", "se")}
        raise Question("What is the number after “±”?", f"ci={margins[0]!r}, or likewise sd= or se=", answers)


def _settle_interval(c: Columns) -> None:
    """Half or full width: the standard error tells, or else the header."""
    if c.plan.interval:
        return
    ci, sd, se, n = (c.values(c[role][:1])[:, 0] if c[role] else np.nan for role in ("ci", "sd", "se", "n"))
    with np.errstate(all="ignore"):
        error, n = (se if c["se"] else sd / np.sqrt(n)), (n if c["n"] else np.divide(sd, se) ** 2)
        by_t = np.nan_to_num(special.stdtrit(n - 1, 0.975), nan=Z95)
        ratios = np.atleast_1d(ci / error)
        known = np.isfinite(ratios) & (ratios > 0)
        # Nearer to the widest half width, by Student's t, or to the narrowest full width?
        full = (ratios > np.maximum(np.sqrt(by_t * 2 * Z95), 1.05 * by_t))[known]
    header = c.plain[c["ci"][0]]
    if known.any():
        c.assume(interval="full" if full.mean() > 0.5 else "half")
    elif "width" in header and "half" not in header and "full" not in header:
        answers = {"From the score to one end": {"interval": "half"}, "From end to end": {"interval": "full"}}
        question = f"Is {quote(c['ci'][0])} half of the interval's width, or all of it?"
        raise Question(question, 'interval="half" or interval="full"', answers)
    c.assume(interval="full" if "full" in header else "half")
    if c.plan.interval == "full":
        c.notes.append(f"{quote(c['ci'][0])} is the interval's full width, so it was halved.")
