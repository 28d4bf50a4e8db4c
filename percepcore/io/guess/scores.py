"""Recognise a summary: scores, and the spreads that go with each."""

import re
from collections import defaultdict

import numpy as np
from scipy import special

from percepcore.data import listing, quote
from percepcore.io.choices import SPREADS, Question
from percepcore.io.guess.columns import Columns
from percepcore.io.guess.names import describe, is_metric, name_columns, part_rows
from percepcore.io.vocabulary import A_MEAN, A_METRIC, SPREAD

SPREAD_OF = {role: re.compile(rf"(?:(.+?) )??(?:{pattern})(?: (.+))?") for role, pattern in SPREAD.items()}
Z95 = 1.96


def _stem(words: str) -> frozenset[str]:
    return frozenset(A_MEAN.sub("", words).split())


def score_columns(c: Columns) -> dict[str, dict[str, str]]:
    """The columns that hold listeners' scores, each with its spreads by role. "Centroid mean" is a metric."""
    names = c.numbers()
    named = [*c["rating"], *c.numbers("score", "rating", "percept", "average")]
    partial = [name for name in names if not c.meaning[name] and A_MEAN.search(c.plain[name])]
    if not named and not partial:
        return {}
    spreads: dict[frozenset[str], dict[str, str]] = defaultdict(dict)
    for name in names:
        for role, pattern in SPREAD_OF.items():
            if name not in named and (found := pattern.fullmatch(c.plain[name])):
                stem = "" if c.meaning[name] in SPREADS else f"{found[1] or ''} {found[2] or ''}"
                spreads[_stem(stem)].setdefault(c.meaning[name] if c.meaning[name] in SPREADS else role, name)
                break
    shared = spreads[frozenset()]
    own = {name: spreads[_stem(c.plain[name])] for name in named + partial}
    telling = {"se", "ci", "lower"} | ({"sd"} if c.plan.holds == "test" else set())
    scores = [name for name in named if c.meaning[name] != "average" or name in c["rating"]]
    if shared.keys() & {"sd", *telling} or c.plan.holds == "test" or c.plan.layout == "summary":
        scores += c.numbers("average")
    scores += [name for name in partial if own[name] is not shared and own[name].keys() & telling]
    if not scores and (shared.keys() & {"sd", *telling} or c.plan.holds == "test"):
        scores = [name for name in partial if not A_METRIC.search(c.plain[name])]
    counts = {role: name for role, name in shared.items() if role == "n"}
    return {name: {**(shared if len(scores) == 1 else counts), **own[name]} for name in scores}


def with_spreads(scores: dict[str, dict[str, str]]) -> list[str]:
    return list(dict.fromkeys(name for score, spreads in scores.items() for name in (score, *spreads.values())))


def fill_summary(c: Columns) -> None:
    c.give("stimulus", name_columns(c))
    scores = score_columns(c)
    if not c["rating"]:
        names = list(scores) or [name for name in c.numbers() if is_metric(c, name, beside_answers=True)]
        names = [name for name in names if c.meaning[name] not in SPREADS] or names
        if len(names) > 1:
            question = f"Which column holds the listeners' scores? It could be {listing(names)}."
            raise Question(question, f"rating={names[0]!r}", c.answers("rating", names))
        c.give("rating", names)
        scores = score_columns(c)
    if not c["rating"]:
        return
    for role, name in scores[c["rating"][0]].items():
        c.give(role, [name] if name not in c.taken else ())
    c.give("spare", [name for name in scores if name not in c.taken])
    c.give("spare_spreads", [name for name in with_spreads(scores) if name not in c.taken])
    if c["stimulus"]:
        part_rows(c, c["stimulus"], repeats=False)
    describe(c, beside_answers=True, passed_over=c.numbers("statistic"))
    if c["ci"]:
        _settle_interval(c)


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
