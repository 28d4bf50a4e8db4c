"""Recognise tables of metrics."""

from percepcore.data import listing
from percepcore.io.choices import SPREADS
from percepcore.io.guess.columns import Columns
from percepcore.io.guess.names import describe, first_name, is_metric, listener_column, name_columns, part_rows
from percepcore.io.guess.scores import score_columns, with_spreads
from percepcore.io.guess.wide import STATISTICS, jury, listener_family, means_of, vote_slots
from percepcore.io.header import UNNAMED
from percepcore.io.vocabulary import A_METRIC, VOTER_SLOT, plain


def metrics_layout(c: Columns) -> str | None:
    """A layout in which a column names the metrics."""
    if not (c["metric"] or c["value"] or _metric_column(c)):
        return "metric_rows" if _metrics_down_the_side(c) else None
    others = [name for name in first_name(c) if name not in _metric_column(c)]
    return "metric_values" if len(c["value"] or _values(c)) == 1 and (others or c.labels("id")) else "metric_rows"


def _metrics_down_the_side(c: Columns) -> bool:
    side = c.table.names[0]
    if c["stimulus"] or c["rating"] or c["metrics"] or c.texts() != [side] or c.meaning[side] not in ("", "name"):
        return False
    if any(A_METRIC.search(c.plain[name]) or c.meaning[name] in ("score", "rating") for name in c.numbers()):
        return False
    # "Model 1" and "Level 2" may well be stimuli, but they share their words.
    found = [A_METRIC.search(plain(label)) for label in c.table.distinct(side, 50)]
    return len({word[0] for word in found if word}) > 1 and 2 * sum(map(bool, found)) > len(found)


def _metric_column(c: Columns) -> list[str]:
    if named := c.texts("metric"):
        return named[:1]
    models = [name for name in c.texts("condition") if c.plain[name].startswith("model")]
    predicted = [name for name in c.numbers("value") if c.plain[name].startswith("pred")]
    return models[:1] if predicted and len(_values(c)) == 1 and c.labels("stimulus") else []


def _values(c: Columns) -> list[str]:
    names = [name for name in c.numbers() if is_metric(c, name, beside_answers=False)]
    return c.numbers("value")[:1] or names


def fill_metric_values(c: Columns) -> None:
    c.give("metric", _metric_column(c))
    c.give("value", _values(c)[:1])
    c.taken.update(name for name in c.free() if c.plain[name] in ("unit", "units"))
    c.give("stimulus", name_columns(c))
    if c["stimulus"] and c["metric"]:
        part_rows(c, [*c["stimulus"], *c["metric"]], repeats=False)
    describe(c, beside_answers=False, passed_over=c.numbers())


def fill_metric_rows(c: Columns) -> None:
    c.give("metric", _metric_column(c) or c.texts()[:1])
    c.give("value", c.numbers())


def fill_metrics(c: Columns) -> None:
    """Whatever the listeners gave is passed over, so that scores never predict themselves."""
    listener = listener_column(c, first_name(c)) if first_name(c) else []
    answers = [*vote_slots(c).values(), *(listener_family(c) or jury(c))]
    c.taken.update(listener, (name for name in c.texts() if VOTER_SLOT.fullmatch(c.plain[name])))
    scores = score_columns(c)
    if answers or listener:
        answers += [*means_of(c, answers), *c.numbers(*STATISTICS, "rating", "percept")]
    answers += with_spreads(scores)
    if any(spreads.keys() - {"n"} for spreads in scores.values()):
        answers += c.numbers("statistic", *SPREADS[:-1])
    c.give("stimulus", name_columns(c))
    rest = [name for name in c.numbers() if name not in answers and is_metric(c, name, bool(answers))]
    if not rest and len(answers) == 1 and not listener:
        # A model's output is often headed "score" or "MOS".
        answers = []
    repeated = bool(listener) or (bool(c.numbers("rating")) and bool(answers) and not c.unique(*c["stimulus"]))
    if c["stimulus"] and not repeated:
        c.taken.update(answers)
        part_rows(c, c["stimulus"], repeats=False)
    describe(c, beside_answers=bool(answers), passed_over=answers, varying=not repeated)
    if answers and "metrics" not in c.given.roles:
        c.notes.append(f"Taken for listeners' answers, and so not for metrics: {listing(dict.fromkeys(answers))}.")
    unused = [name for name in c.numbers() if name not in answers and not UNNAMED.fullmatch(name)]
    if unused and not repeated and "metrics" not in c.given.roles:
        c.notes.append(f"Taken for ids, times or the like, and so not for metrics: {listing(unused)}.")
    if any(c.table.distinct(name, 1) == ["not calibrated"] for name in c.table.names if c.plain[name] == "calibration"):
        c.notes.append("The metrics come from sounds that were not calibrated.")
    if empty := [name for name in c.table.names if name in c.empty and not c.meaning[name] and name not in answers]:
        c.notes.append(f"Left out for having no values: {listing(empty)}.")
