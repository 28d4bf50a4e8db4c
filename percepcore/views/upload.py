"""What the page "Upload data" says: what each table was taken for, and how the tables join."""

from collections import defaultdict
from contextlib import suppress

import pandas as pd

from percepcore.data import DataError, Metrics, Pairs, Progress, Summary, Test, count, listing, quiet, quote
from percepcore.figures.scores import scores_chart
from percepcore.io.choices import KEPT_FOR_LATER, LAYOUTS, ROLES, Choices
from percepcore.io.guess.wide import survey_questions
from percepcore.io.source import Source
from percepcore.io.table import Table as Cells
from percepcore.study.cache import remember
from percepcore.study.reading import Matched, metrics_of, source_of_test
from percepcore.study.scoring import scores_of
from percepcore.study.study import Lacking, Study
from percepcore.views import upload_matching as matching
from percepcore.views.blocks import Chart, Section, Table
from percepcore.views.titles import TITLES
from percepcore.views.upload_intake import constant

MOST_PREVIEWED = 300


def section(study: Study, progress: Progress = quiet) -> Section:
    if not study.rated.sources:
        raise Lacking("There are no tables yet. Upload a listening test.")
    blocks = (chart(study), _files_table(study), matching.names_table(study))
    return Section(TITLES["upload"], answer(study), [block for block in blocks if block], notes(study), _method(study))


def answer(study: Study) -> str:
    source, metrics, sounds = source_of_test(study), _metrics(study), study.rated.sounds
    if not study.rated.sources and not sounds:
        return "Start with the results of a listening test, and add its sounds or a table of their metrics."
    parts = ["This is a simulated example; your own files replace it."] if study.simulated else []
    test = source.test if source else None
    parts.append(
        about_test(test) if test else "The listening test is still missing: add its ratings, choices or scores."
    )
    if metrics is not None:
        found = matching.meet(test, metrics.table.index).matched if test else len(metrics.table)
        covered = f"{found:,} of them" if test else count(found, "stimulus", "stimuli")
        covered = "all of them" if test and found == len(test.stimuli) else covered
        parts.append(f"There {'is' if metrics.table.shape[1] == 1 else 'are'} {_metric_count(metrics)} for {covered}.")
    if sounds and study.rated.measured is None:
        parts.append(f"{count(len(sounds), 'sound waits', 'sounds wait')} to be measured.")
    elif metrics is None:
        parts.append("Now add the sounds, or a table of metrics.")
    if near := matching.near_misses_of(study):
        parts.append(f"{count(len(near), 'name nearly matches', 'names nearly match')}: please confirm below.")
    return " ".join(parts)


def about_test(test: Test) -> str:
    stimuli = count(len(test.stimuli), "stimulus", "stimuli")
    if isinstance(test, Summary):
        spreads = {"ci95": "95% intervals", "se": "standard errors", "sd": "standard deviations"}
        spread = next((f"with {words}" for name, words in spreads.items() if test.table[name].notna().any()), "")
        sizes = test.table["n"].dropna()
        jury = f" from {_span(sizes).removeprefix('from ').removeprefix('at ')} listeners" if len(sizes) else ""
        return f"There are scores of {stimuli}{jury}, {spread or 'without any spread'}."
    listeners = count(len(test.listeners), "listener")
    if isinstance(test, Pairs):
        choices = count(round(test.table["wins_a"].sum() + test.table["wins_b"].sum()), "choice")
        return f"{'Unnamed listeners' if test.anonymous else listeners} made {choices} among {stimuli}."
    if test.anonymous:
        return f"Unnamed listeners gave {stimuli} {count(len(test.table), 'rating')} {_span(test.table['rating'])}."
    return f"{listeners} rated {stimuli} {_span(test.table['rating'])}."


def about(source: Source) -> str:
    """What a table was taken for."""
    parts = [about_test(source.test)] if source.test is not None else []
    if source.metrics is not None and source.metrics.table.shape[1]:
        stimuli = count(len(source.metrics.table), "stimulus", "stimuli")
        parts.append(f"It {'also holds' if parts else 'holds'} {_metric_count(source.metrics)} of {stimuli}.")
    if source.plan["info"]:
        parts.append(f"The stimuli are described by {listing(source.plan['info'])}.")
    return " ".join(parts) or "It only names stimuli."


def notes(study: Study) -> list[str]:
    found = [note for source in study.rated.sources for note in notes_on(source)] + matching.notes(study)
    if (metrics := _metrics(study)) is not None:
        own = {note for source in study.rated.sources if source.metrics for note in source.metrics.notes}
        measured = study.rated.measured.notes if study.rated.measured else ()
        found += [note for note in metrics.notes if note not in own and note not in measured]
        if flat := _constant(metrics):
            found.append(f"Constant, and so of no use as metrics: {listing(flat)}.")
    return found


def notes_on(source: Source) -> list[str]:
    parts = (part for part in (source.test, source.metrics) if part is not None)
    return [f"{source.label}: {note}" for part in parts for note in part.notes]


def chart(study: Study) -> Chart | None:
    if source_of_test(study) is None:
        return None
    scores = scores_of(study)
    spread = scores.table["ci95"].notna().any()
    return Chart("Scores", scores_chart(scores), "Bars are 95% intervals." if spread else "No spread is known.")


def next_page(study: Study) -> str | None:
    if study.rated.sounds and study.rated.measured is None:
        return "sounds"
    if source_of_test(study) is None:
        return None
    return "listeners" if _metrics(study) is None else "compare"


def attributes(source: Source) -> dict[str, tuple[str, ...]]:
    """What else the table could be switched to: each attribute's name, and its columns."""
    plan = source.plan
    wanted = {*plan["rating"], *plan["spare"]}
    names = [name for name in source.table.names if name in wanted]
    if plan.layout == "stimulus_columns":
        return {question: tuple(columns) for question, columns in survey_questions(names).items()}
    return {name: (name,) for name in names} if plan.layout in ("long", "summary") else {}


def columns_table(cells: Cells, plan: Choices) -> Table:
    roles = defaultdict(list)
    for role, names in plan.roles.items():
        for name in names:
            roles[name].append(ROLES[role])
    names = cells.names[:MOST_PREVIEWED]
    firsts = [" · ".join(cells.text(cells.column(name)[:4])) for name in names]
    frame = pd.DataFrame(
        {"Column": names, "Read as": [", ".join(roles[name]) or "Not used" for name in names], "First cells": firsts}
    )
    more = f" The first {MOST_PREVIEWED} of {len(cells.names):,} are shown." if len(cells.names) > len(names) else ""
    return Table("Columns", frame, f"A column that is not used is neither saved nor shared.{more}")


def _metrics(study: Study) -> Metrics | None:
    with suppress(DataError):
        return metrics_of(study)
    return None


@remember
def _constant(metrics: Metrics) -> list[str]:
    return constant(metrics.table)


def _metric_count(metrics: Metrics) -> str:
    return count(metrics.table.shape[1], "metric")


def _span(values: pd.Series) -> str:
    low, high = (f"{value:,.0f}" if abs(value) > 999 else f"{value:.4g}" for value in (values.min(), values.max()))
    return f"at {low}" if low == high else f"from {low} to {high}"


def _files_table(study: Study) -> Table:
    rows = [(source.label, LAYOUTS[str(source.plan.layout)].label, about(source)) for source in study.rated.sources]
    return Table("Tables", pd.DataFrame(rows, columns=["File", "Layout", "What it holds"]))


def _method(study: Study) -> str:
    parts = []
    for source in study.rated.sources:
        plan = source.plan
        roles = [role for role in ROLES if plan[role] and role not in KEPT_FOR_LATER]
        columns = "; ".join(f"{ROLES[role].lower()}: {listing(plan[role], 3)}" for role in roles)
        parts.append(f"{quote(source.label)} was read as {quote(LAYOUTS[str(plan.layout)].label)} ({columns}).")
        parts += [
            f"Only rows with {listing(kept)} in {quote(name)} were used." for name, kept in plan.where.items() if kept
        ]
        if not plan["stimulus"] and plan.by_row_order:
            parts.append("Its stimuli were named by the order of their rows.")
    if matching.meetings(study):
        parts.append("Tables were joined by stimulus name, ignoring letter case, outer spaces and an audio extension.")
    if confirmed := study.get(Matched).names:
        parts.append(f"{count(len(confirmed), 'near miss was', 'near misses were')} confirmed as the same stimulus.")
    return " ".join(parts)
