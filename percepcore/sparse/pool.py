"""The pool of terms that a model chooses from (Benghanem et al., section 4). Building it never looks at the scores."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from math import comb

import numpy as np

from percepcore.audio.catalogue import metrics_in
from percepcore.data import Aligned, DataError, count, listing
from percepcore.data.limits import MAX_METRICS, check_limit
from percepcore.data.transforms import TRANSFORMS
from percepcore.sparse.factors import default_factors, factor_values
from percepcore.sparse.paths import standardised
from percepcore.sparse.recipe import Recipe
from percepcore.sparse.terms import Input, Part, product

MOST_GAPS = 0.2
"""The share of stimuli that may lack a term before it is left out."""
MAX_POOL = 4 * MAX_METRICS
MAX_CELLS = 50_000_000
PROBE = np.random.default_rng(0).normal(size=4099)
DETAIL = frozenset(metric.name for metric in metrics_in(["third_octaves", "bark", "descriptors"]))
BANNED, GAPS, CONSTANT = "Banned", "Too many gaps", "Constant"


@dataclass(frozen=True, eq=False)
class Pool:
    aligned: Aligned
    names: list[str]
    x: np.ndarray
    """Stimuli by terms, with NaN for gaps."""
    built: Mapping[str, tuple[Part, ...]]
    """The parts of each term that is not simply a column."""
    factors: tuple[str, ...]
    left_out: Mapping[str, str]
    """The reason, by term."""
    copies: Mapping[str, str]
    """For a term left out as a copy, the term that stayed."""
    notes: tuple[str, ...]

    def parts(self, term: str) -> tuple[Part, ...]:
        return self.built.get(term) or (_traced(self.aligned, term),)

    def detail(self) -> np.ndarray:
        """By term: whether it comes from a band or a descriptor of the sounds, rather than a standard metric."""
        if not self.aligned.metrics.audio:
            return np.zeros(len(self.names), bool)
        return np.array([self.parts(name)[0].input in DETAIL for name in self.names])

    def input(self, name: str) -> Input:
        values, levels = factor_values(self.aligned, name)
        known = np.sort(values[~np.isnan(values)])
        quartiles = np.interp([0.25, 0.75], np.linspace(0, 1, len(known)), known).tolist()
        unit = self.aligned.metrics.units.get(name, "")
        return Input(float(known[0]), float(known[-1]), float(known.mean()), quartiles[0], quartiles[1], unit, levels)


def build_pool(aligned: Aligned, recipe: Recipe) -> Pool:
    names, x = aligned.names.tolist(), aligned.x
    factors = tuple(default_factors(aligned, recipe.interactions > 1) if recipe.factors is None else recipe.factors)
    if recipe.only:
        _check_known(recipe.only, names, "metric")
        wanted = np.flatnonzero(aligned.names.isin([*recipe.only, *factors]))
        names, x = [names[j] for j in wanted], x[:, wanted]
    orders = range(2, min(recipe.interactions, len(factors)) + 1)
    size = len(names) * (1 + len(recipe.transforms)) + sum(comb(len(factors), order) for order in orders)
    fix = "Use fewer metrics, transforms or interactions."
    check_limit(size, MAX_POOL, "terms in the pool", fix)
    check_limit(size * len(x), MAX_CELLS, "values in the pool (stimuli × terms)", fix)

    built, columns, notes = _from_factors(aligned, factors, orders)
    for key in dict.fromkeys(recipe.transforms):
        values = TRANSFORMS[key](x)
        defined = (np.isnan(values) == np.isnan(x)).all(axis=0)
        for j in np.flatnonzero(defined):
            if names[j] not in factors and names[j] not in aligned.metrics.derived:
                name = TRANSFORMS[key].name(names[j])
                built[name], columns[name] = (Part(names[j], (key,)),), values[:, j]
        if not defined.all():
            undefined = count(int((~defined).sum()), "metric")
            notes.append(
                f"The {TRANSFORMS[key].label} is not defined throughout for {undefined}, and is not tried there."
            )
    for name in names if columns else ():
        columns.pop(name, None)
        built.pop(name, None)
    if columns:
        names, x = [*names, *columns], np.column_stack([x, *columns.values()])
    _check_known([*recipe.include, *recipe.exclude, *recipe.signs], names, "term")
    x = np.require(x, float, ["C", "W"])
    left_out, copies = _screen(names, x, built, recipe, notes)
    if left_out:
        kept = [j for j, name in enumerate(names) if name not in left_out]
        names, x = [names[j] for j in kept], x.take(kept, axis=1)
    return Pool(aligned, names, x, built, factors, left_out, copies, tuple(notes))


def _from_factors(
    aligned: Aligned, factors: tuple[str, ...], orders: range
) -> tuple[dict[str, tuple[Part, ...]], dict[str, np.ndarray], list[str]]:
    """Factors and their interactions. Within an interaction, each factor runs from -1 to +1."""
    columns, parts, notes = {}, {}, []
    for name in factors:
        values = factor_values(aligned, name)[0]
        low, high = float(np.fmin.reduce(values)), float(np.fmax.reduce(values))
        columns[name], parts[name] = values, Part(name, (), (low + high) / 2, (high - low) / 2 or 1.0)
    built: dict[str, tuple[Part, ...]] = {}
    for chosen in (chosen for order in orders for chosen in combinations(parts, order)):
        name = " × ".join(chosen)
        built[name] = tuple(parts[factor] for factor in chosen)
        columns[name] = product(built[name], columns)
    if factors:
        interactions = f", with {count(len(built), 'interaction')}" if built else ""
        notes.append(f"The pool holds the design's {count(len(parts), 'factor')} ({listing(parts)}){interactions}.")
    return built, columns, notes


def _screen(
    names: list[str], x: np.ndarray, built: Mapping[str, tuple[Part, ...]], recipe: Recipe, notes: list[str]
) -> tuple[dict[str, str], dict[str, str]]:
    """The terms to leave out with their reasons, and the copies among them. Adds to ``notes``."""
    z, _, gain = standardised(x)
    gaps = np.isnan(x).mean(axis=0) if np.isnan(x.sum()) else np.zeros(len(names))
    left_out = {names[j]: CONSTANT for j in np.flatnonzero(gain == 0)}
    left_out |= {names[j]: GAPS for j in np.flatnonzero(gaps > MOST_GAPS)}
    # Banning a metric or a factor bans what is built from it too.
    banned = set(recipe.exclude)
    left_out |= {name: BANNED for name, parts in built.items() if any(part.input in banned for part in parts)}
    left_out |= dict.fromkeys(recipe.exclude, BANNED)
    copies = _copies(names, z, left_out, {*recipe.include, *recipe.signs})
    for name in recipe.include:
        if name in left_out or name in copies:
            reason = left_out.get(name, "a copy of another term that is").lower()
            raise DataError(f"{listing([name])} cannot always be included ({reason}). Take it off that list.")
    for reason, words in (
        (CONSTANT, "as constant"),
        (GAPS, f"for gaps in more than {MOST_GAPS:.0%} of the stimuli"),
        (BANNED, "as banned"),
    ):
        if found := [name for name, why in left_out.items() if why == reason]:
            notes.append(f"Left out {words}: {count(len(found), 'term')} ({listing(found)}).")
    if copies:
        notes.append(f"Left out as copies of other terms: {count(len(copies), 'term')} ({listing(copies)}).")
    left_out |= {name: f"A copy of {kept}" for name, kept in copies.items()}
    if filled := [names[j] for j in np.flatnonzero(gaps) if names[j] not in left_out]:
        notes.append(
            f"Gaps in {count(len(filled), 'term')} ({listing(filled)}) are filled with the mean of the stimuli "
            "being fitted, so that no stimulus is lost."
        )
    return left_out, copies


def _copies(names: list[str], z: np.ndarray, left_out: Mapping[str, str], favoured: set[str]) -> dict[str, str]:
    """Terms that equal an earlier one but for scale, offset or sign. Sorting a random projection finds them."""
    marks = np.abs(np.resize(PROBE, len(z)) @ z) / len(z) ** 0.5
    order = np.argsort(marks)
    close = np.diff(marks[order]) < 1e-8
    edges = np.flatnonzero(np.diff(close, prepend=False, append=False)).reshape(-1, 2)
    copies = {}
    for start, stop in edges:
        kept: list[int] = []
        alike = [j for j in order[start : stop + 1] if names[j] not in left_out]
        for j in sorted(alike, key=lambda j: (names[j] not in favoured, j)):
            same = [k for k in kept if min(np.abs(z[:, j] - z[:, k]).max(), np.abs(z[:, j] + z[:, k]).max()) < 1e-8]
            if same:
                copies[names[j]] = names[same[0]]
            else:
                kept.append(j)
    return copies


def _traced(aligned: Aligned, name: str) -> Part:
    """A transformed column goes back to its metric, so that new stimuli need only that."""
    transforms: tuple[str, ...] = ()
    derived = aligned.metrics.derived
    while name in derived and derived[name][0] in aligned.names:
        name, transforms = derived[name][0], (derived[name][1], *transforms)
    return Part(name, transforms)


def _check_known(wanted: Sequence[str], names: list[str], kind: str) -> None:
    if wanted and (unknown := sorted(set(wanted) - set(names))):
        raise DataError(f"The pool has no {kind} called {listing(unknown)}. Check the spelling.")
