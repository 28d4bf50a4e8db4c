"""Take files into a study. One that cannot be read, or that raises a doubt, waits outside it."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import permutations
from typing import Any

import pandas as pd

from percepcore.data import DataError, Summary, Test, count, listing, quote
from percepcore.data.names import match
from percepcore.io.choices import Choices, Question
from percepcore.io.join import join_metrics
from percepcore.io.source import Source
from percepcore.study.reading import source_of_test, tables_of
from percepcore.study.study import Study
from percepcore.views.upload_matching import meet, meetings

FEWEST_STIMULI = 3


@dataclass(frozen=True, eq=False)
class Waiting:
    source: Source
    problem: str
    so_far: Choices
    answers: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    anyway: str = ""
    """If the table is readable and only doubtful, the label of the button that takes it all the same."""


@dataclass(frozen=True, eq=False)
class Intake:
    study: Study
    waiting: Mapping[str, Waiting] = field(default_factory=dict)
    """By the label of the table, or of the loaded table that it is to replace."""
    notes: tuple[str, ...] = ()

    def noting(self, note: str) -> Intake:
        return replace(self, notes=(*self.notes, note))

    def holding(self, label: str, waiting: Waiting) -> Intake:
        return replace(self, waiting={**self.waiting, label: waiting})

    def dismissing(self, label: str) -> Intake:
        return replace(self, waiting={key: value for key, value in self.waiting.items() if key != label})


def take_files(intake: Intake, files: Iterable[tuple[str, bytes]]) -> Intake:
    """Raw answers go in first, then scores, then the rest, so that each table meets the test that it came with."""
    sources = [sheet for name, data in files for sheet in _sheets(_as_before(intake.study, Source(name, data)))]
    taken: Source | None = None
    for source in sorted(sources, key=lambda source: (_precedence(source), _passes_for_metrics(source))):
        is_test = _precedence(source) < 2
        if taken and is_test and source.metrics is not None:
            source, is_test = source.choose(holds="metrics"), False
        if taken and is_test and not _passes_for_metrics(source):
            note = f"A study holds one test, so {quote(source.label)} was not used, but {quote(taken.label)}."
            intake = intake.noting(note)
            continue
        intake = offer(intake, source, alone=len(sources) == 1)
        taken = source if is_test and source.label not in intake.waiting else taken
    return intake


def offer(intake: Intake, source: Source, label: str = "", alone: bool = True, anyway: bool = False) -> Intake:
    """Put a table in the study, in place of the one called ``label``; or have it wait."""
    label = label or source.label
    editing = any(loaded.label == label and loaded.content is source.content for loaded in intake.study.rated.sources)
    before = intake.study if editing else intake.study.own()
    kept = [loaded for loaded in before.rated.sources if loaded.label not in (label, source.label)]
    rest = _with_sources(before, kept)
    try:
        source = source.checked() if editing else _fitted(source, rest)
        replaced = source_of_test(rest) if source.test is not None else None
        sources = [source if loaded.label == label else loaded for loaded in before.rated.sources]
        sources = [loaded for loaded in sources if loaded is source or (loaded in kept and loaded is not replaced)]
        after = _with_sources(before, _in_step(sources if source in sources else [*sources, source], source))
        if tables := tables_of(after.rated):
            join_metrics(tables)
    except Question as question:
        return intake.holding(label, Waiting(source, question.question, question.so_far, question.answers))
    except DataError as error:
        return intake.holding(label, Waiting(source, str(error), _so_far(source)))
    if not anyway and not editing and (doubt := _doubt(after, source, alone)):
        return intake.holding(label, Waiting(source, doubt, source.plan, anyway="Use it anyway"))
    intake = replace(intake.dismissing(label), study=after)
    return intake.noting(f"{quote(source.label)} replaced the test {quote(replaced.label)}.") if replaced else intake


def remove(study: Study, label: str) -> Study:
    return _with_sources(study, [source for source in study.rated.sources if source.label != label])


def _with_sources(study: Study, sources: Sequence[Source]) -> Study:
    return replace(study, rated=replace(study.rated, sources=tuple(sources)))


def _as_before(study: Study, source: Source) -> Source:
    """A corrected file is read with the choices that were made on its earlier version, if they still fit."""
    for earlier in study.own().rated.sources:
        if earlier.label == source.name:
            kept = Choices(where=earlier.plan.where, high_means=earlier.plan.high_means)
            with suppress(DataError):
                return replace(source, choices=earlier.choices if earlier.stored is None else kept).checked()
    return source


def _sheets(source: Source) -> list[Source]:
    """A workbook's sheets, less those that only hold remarks."""
    with suppress(DataError):
        if len(source.sheets) > 1:
            return [sheet for sheet in source.each_sheet() if _precedence(sheet) < 3 or sheet.has_numbers] or [source]
    return [source]


def _precedence(source: Source) -> int:
    with suppress(DataError):
        if source.checked().test is not None:
            return int(isinstance(source.test, Summary))
        return 2 if source.metrics is not None and source.metrics.table.shape[1] else 3
    return 3


def _passes_for_metrics(source: Source) -> bool:
    """Models' rounded predictions look just like ratings with one column a listener."""
    return _precedence(source) == 0 and source.plan.layout == "listener_columns" and not source.choices.layout


def _so_far(source: Source) -> Choices:
    try:
        return source.plan
    except DataError:
        return source.choices


def _fitted(source: Source, study: Study) -> Source:
    """The table, read in the light of the study's test: under its filter, and by the column that has its names."""
    tested = source_of_test(study)
    if tested is None or tested.test is None:
        lone_column = source.test is None and not source.table.header and len(source.table.names) == 1
        return source.choose(holds="test").checked() if lone_column and not source.choices.layout else source.checked()
    try:
        source.checked()
    except Question:
        shared = {name: kept for name, kept in tested.plan.where.items() if name in source.cells.names}
        source = source.choose(where=shared | dict(source.choices.where)).checked()
    if _passes_for_metrics(source) and source.test and meet(tested.test, source.test.stimuli).matched:
        answers: dict[str, dict[str, object]] = {
            "Metrics or predictions": {"layout": "metrics", "metrics": source.plan["rating"]},
            f"Listeners' ratings, in place of {quote(tested.label)}": {"layout": "listener_columns"},
        }
        raise Question(f"What do the columns {listing(source.plan['rating'], 3)} hold?", "layout=", answers)
    # Scores beside metrics do not push out the answers behind them.
    if isinstance(source.test, Summary) and source.metrics is not None and not source.choices.layout:
        metrics = _rekeyed(source.choose(holds="metrics").checked(), tested.test)
        return metrics if _matches(metrics, tested.test) and not isinstance(tested.test, Summary) else source
    return _rekeyed(source, tested.test) if source.test is None else source


def _rekeyed(source: Source, test: Test) -> Source:
    if "stimulus" in source.choices.roles or _matches(source, test):
        return source
    names = [*source.plan["stimulus"], *source.plan["info"]][:6]
    for key in (*permutations(names, 1), *permutations(names, 2)):
        if (match(test.stimuli, source.table.labels(key).categories) >= 0).any():
            with suppress(DataError):
                return source.choose(stimulus=key).checked()
    return source


def _matches(source: Source, test: Test) -> bool:
    return source.metrics is not None and meet(test, source.metrics.table.index).matched > 0


def _in_step(sources: Sequence[Source], changed: Source) -> list[Source]:
    """When the test is switched to another programme, the tables that are filtered by that column follow."""
    found = []
    for source in sources:
        wanted = changed.plan.where if changed.test is not None else {}
        shared = {name: kept for name, kept in wanted.items() if source.plan.where.get(name, kept) != kept}
        try:
            found.append(source.choose(where=shared).checked() if shared else source)
        except DataError as error:
            raise DataError(f"The other tables must follow this filter, and one cannot. {error}") from error
    return found


def _doubt(study: Study, source: Source, alone: bool) -> str:
    """Why a readable table may be the wrong one."""
    if source.test is not None and len(source.test.stimuli) < FEWEST_STIMULI:
        found = f"{count(len(source.test.stimuli), 'stimulus', 'stimuli')} ({listing(source.test.stimuli)})"
        return f"This test has only {found}. At least {FEWEST_STIMULI} are needed to compare metrics."
    met = meetings(study)
    if source.test is not None:
        met = met if alone and source.metrics is None else {}
    elif source.metrics is not None:
        table, met = source.metrics.table, {label: found for label, found in met.items() if label == source.label}
        if not table.shape[1] and not met:
            return f"No ratings, choices or metrics were found in the columns {listing(source.table.names, 12)}."
        if table.shape[1] and len(constant(table)) == table.shape[1]:
            return f"Every metric here is constant ({listing(table.columns)}), so none can tell the stimuli apart."
    best = max(met.values(), key=lambda meeting: meeting.matched + len(meeting.near), default=None)
    if best is None or best.pool or best.matched + len(best.near) >= FEWEST_STIMULI:
        return ""
    if best.matched:
        common = count(best.matched, "stimulus", "stimuli")
        return f"The test and the metrics have only {common} in common. At least {FEWEST_STIMULI} are needed."
    return (
        f"No stimulus name matches between the test ({listing(best.partners.index, 3)}) and the metrics "
        f"({listing(best.others, 3)}). Use the same names in both, or choose other stimulus columns."
    )


def constant(metrics: pd.DataFrame) -> list[str]:
    return metrics.columns[~(metrics.max() > metrics.min())].tolist()
