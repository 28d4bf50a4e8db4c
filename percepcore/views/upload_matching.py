"""How the names in each table, and those of the sounds, meet the test's."""

from dataclasses import dataclass

import pandas as pd

from percepcore.data import Test, count, listing, quote
from percepcore.data.names import match
from percepcore.io.join import near_misses
from percepcore.study.cache import remember
from percepcore.study.reading import SOUNDS, Matched, source_of_test, tables_of
from percepcore.study.study import Study
from percepcore.views.blocks import Table


@dataclass(frozen=True, eq=False)
class Meeting:
    partners: pd.Series
    """For each stimulus of the test, its name on the other side, if it has one."""
    others: tuple[str, ...]
    """The other side's names that have no partner."""
    near: dict[str, str]
    """For some of those, the stimulus that may be meant."""
    pool: str
    """If no name matches: a column that describes the test's stimuli, whose values do match."""

    @property
    def matched(self) -> int:
        return int(self.partners.notna().sum())

    @property
    def lacking(self) -> pd.Index:
        return self.partners.index[self.partners.isna()]


@remember
def meet(test: Test, names: pd.Index, confirmed: tuple[tuple[str, str], ...] = ()) -> Meeting:
    renaming = {old: new for old, new in confirmed if new not in names}
    known = pd.Index([renaming.get(name, name) for name in names.tolist()], dtype="str")
    found = match(test.stimuli, known if known.is_unique else names)
    partners = pd.Series(names[found], test.stimuli).where(found >= 0)
    others = names.delete(found[found >= 0]).tolist()
    near = near_misses(test.stimuli[found < 0].tolist(), others)
    pools = (
        name for name, values in test.info.items() if (match(pd.Index(values.dropna().unique()), names) >= 0).any()
    )
    return Meeting(partners, tuple(others), near, str(next(pools, "")) if (found < 0).all() else "")


def meetings(study: Study) -> dict[str, Meeting]:
    """By the label of each table besides the test's own."""
    source = source_of_test(study)
    if source is None or source.test is None:
        return {}
    names = {label: metrics.table.index for label, metrics in tables_of(study.rated, source)}
    if study.rated.sounds:
        names[SOUNDS] = pd.Index([sound.name for sound in study.rated.sounds], dtype="str")
    return {label: meet(source.test, index, study.get(Matched).names) for label, index in names.items()}


def near_misses_of(study: Study) -> dict[str, str]:
    return {other: name for meeting in meetings(study).values() for other, name in meeting.near.items()}


def confirm(study: Study, names: dict[str, str]) -> Study:
    return study.choose(Matched, names=tuple((dict(study.get(Matched).names) | names).items()))


def notes(study: Study) -> list[str]:
    found = []
    for label, meeting in meetings(study).items():
        where = label if label == SOUNDS else quote(label)
        if meeting.pool:
            found.append(
                f"The names in {where} are those of column {quote(meeting.pool)}. To use them, pool the stimuli by "
                "that column on the page “Listeners and scores”, or make it the only stimulus column here."
            )
            continue
        if lacking := meeting.lacking.tolist():
            found.append(f"Not found in {where}: {count(len(lacking), 'stimulus', 'stimuli')} ({listing(lacking)}).")
        if meeting.others:
            found.append(f"In {where}, but not in the test: {listing(meeting.others)}.")
    return found


def names_table(study: Study) -> Table | None:
    """Unmatched names come first."""
    met = meetings(study)
    if not met:
        return None
    rows = []
    for label, meeting in met.items():
        likely = {name: other for other, name in meeting.near.items()}
        for name, partner in meeting.partners.items():
            verdict = "Matched" if pd.notna(partner) else "Near miss" if name in likely else "Only in the test"
            rows.append((name, likely.get(str(name), partner), label, verdict))
        rows += [(None, other, label, "Not in the test") for other in meeting.others if other not in meeting.near]
    rows.sort(key=lambda row: row[3] == "Matched")
    frame = pd.DataFrame(rows, columns=["Stimulus in the test", "Name elsewhere", "Where", "Match"], dtype="str")
    return Table("How the names match", frame, "Letter case, outer spaces and an audio extension do not count.")
