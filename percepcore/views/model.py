"""What the model builder says about a study: its settings, and the verdicts that follow from them."""

from dataclasses import dataclass, replace

from percepcore.data import DataError, Metrics, Progress, Scores, align, count, listing, part, quiet
from percepcore.sparse import Model, Verdict, model_to_json, validate_sparse
from percepcore.sparse.factors import default_factors, possible_factors
from percepcore.sparse.pool import build_pool
from percepcore.sparse.recipe import RECIPES, TERM_TRANSFORMS, Recipe
from percepcore.sparse.selection import LEAST_GROUPS, LEAST_STIMULI
from percepcore.study.cache import remember
from percepcore.study.reading import metrics_of
from percepcore.study.scoring import scores_of
from percepcore.study.study import Settings, Study
from percepcore.views import model_blocks as blocks
from percepcore.views import model_words as words
from percepcore.views.blocks import Section
from percepcore.views.titles import TITLES

PAPER_ALPHAS = (1.0, 0.66, 0.33)
MOST_TERMS, MOST_FOLDS, MOST_INTERACTING = 30, 20, 6
MAX_MODELS = 20
MOST_CELLS_FOR_ALPHAS = 500_000
"""Stimuli times metrics. Past it, the report would wait minutes for two more verdicts that nobody asked for."""


@dataclass(frozen=True)
class Modelling(Settings):
    KEY = "model"
    shortlist: tuple[str, ...] = ()
    """If not empty, only these metrics enter the pool."""
    alpha: float = 1.0
    max_terms: int = 10
    recipe: str = "refit"
    groups: str = ""
    folds: int = 8
    seed: int = 0
    factors: tuple[str, ...] = ()
    """Beside those that are recognised."""
    interactions: int = 1
    transforms: tuple[str, ...] = ()
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    positive: tuple[str, ...] = ()
    negative: tuple[str, ...] = ()
    standard_first: bool = True
    name: str = ""


@dataclass(frozen=True, eq=False)
class Columns:
    """What a study offers the controls."""

    metrics: list[str]
    design: list[str]
    other_factors: list[str]
    groups: list[str]
    from_sounds: bool


def columns_of(study: Study) -> Columns:
    return _columns(scores_of(study), metrics_of(study))


def terms_of(study: Study) -> list[str]:
    """The pool, before any term is included, banned or signed."""
    return _terms(scores_of(study), metrics_of(study), _pool_recipe(study))


def recipe_of(study: Study) -> Recipe:
    """The stored choices, less those that name what the study no longer has."""
    chosen = study.get(Modelling)
    if both := sorted(set(chosen.positive) & set(chosen.negative)):
        raise DataError(f"{listing(both)} cannot both raise and lower the score. Choose one sign.")
    signs = dict.fromkeys(chosen.positive, 1) | dict.fromkeys(chosen.negative, -1)
    known = set(terms_of(study)) if chosen.include or chosen.exclude or signs else set()
    return replace(
        _pool_recipe(study),
        alpha=min(max(chosen.alpha, 0), 1),
        max_terms=min(max(chosen.max_terms, 1), MOST_TERMS),
        folds=min(max(chosen.folds, 2), MOST_FOLDS),
        recipe=chosen.recipe if chosen.recipe in RECIPES else Modelling.recipe,
        seed=max(chosen.seed, 0),
        standard_first=chosen.standard_first,
        groups=chosen.groups if chosen.groups in columns_of(study).groups else None,
        include=[name for name in chosen.include if name in known],
        exclude=[name for name in chosen.exclude if name in known],
        signs={name: sign for name, sign in signs.items() if name in known},
    )


def verdict_of(study: Study, progress: Progress = quiet) -> Verdict:
    return _verdict(scores_of(study), metrics_of(study), recipe_of(study), progress=progress)


def alphas_of(study: Study, progress: Progress = quiet) -> dict[float, Verdict]:
    """The paper's three alphas, under the study's other settings."""
    share = 1 / len(PAPER_ALPHAS)
    return {
        alpha: verdict_of(study.choose(Modelling, alpha=alpha), part(progress, place * share, (place + 1) * share))
        for place, alpha in enumerate(PAPER_ALPHAS)
    }


def model_of(study: Study, verdict: Verdict, own_name: bool = True) -> Model:
    """The verdict's model, named and marked for use elsewhere."""
    name = study.get(Modelling).name.strip() if own_name else ""
    return replace(verdict.model, name=name or words.title(verdict.model), simulated=study.simulated)


def keep(study: Study, *models: Model) -> Study:
    kept = tuple(dict.fromkeys([*study.models, *map(model_to_json, models)]))
    if len(kept) > MAX_MODELS:
        raise DataError(f"A study keeps at most {MAX_MODELS} models. Remove some on the Predict page.")
    return replace(study, models=kept)


def swap(study: Study, term: str, stand_in: str) -> Study:
    """Ban a term, and always include its stand-in."""
    chosen = study.get(Modelling)
    include = (*(name for name in chosen.include if name != term), stand_in)
    return study.choose(Modelling, include=include, exclude=(*chosen.exclude, term))


def notes(study: Study, verdict: Verdict) -> list[str]:
    chosen, only = study.get(Modelling), verdict.settings["only"]
    said = [*words.advice(verdict), *verdict.notes, *metrics_of(study).notes]
    if caveat := verdict.model.audio.get("caveat"):
        said.insert(0, caveat)
    if only:
        said.append(
            f"Only the shortlist of {count(len(only), 'metric')} is in the pool. If it was picked by looking at these "
            "scores, the held-out error and the shuffle test are too kind."
        )
    if include := verdict.settings["include"]:
        said.append(
            f"Always included: {listing(include)}. Held-out error cannot allow for a choice that you made after "
            "seeing these scores, and is then too kind."
        )
    if signs := verdict.settings["signs"]:
        said.append(f"The sign is fixed for {listing(signs)}.")
    used = {*only, *verdict.settings["include"], *verdict.settings["exclude"], *verdict.settings["signs"]}
    named = (*chosen.shortlist, *chosen.include, *chosen.exclude, *chosen.positive, *chosen.negative)
    if stale := [name for name in dict.fromkeys(named) if name not in used]:
        said.append(f"Choices about {listing(stale)} are passed over, as the pool has no such term.")
    return list(dict.fromkeys(said))


def section(study: Study, progress: Progress = quiet) -> Section:
    small = metrics_of(study).table.size <= MOST_CELLS_FOR_ALPHAS
    verdict = verdict_of(study, part(progress, 0, 0.3 if small else 1))
    shown = [block for make in blocks.TABS.values() for block in make(verdict)]
    shown += blocks.alphas(alphas_of(study, part(progress, 0.3, 1))) if small else []
    return Section(TITLES["model"], words.answer(verdict), shown, notes(study, verdict), words.method(verdict))


def _pool_recipe(study: Study) -> Recipe:
    chosen, columns = study.get(Modelling), columns_of(study)
    metrics, others = set(columns.metrics), set(columns.other_factors)
    return Recipe(
        only=[name for name in chosen.shortlist if name in metrics],
        factors=[*columns.design, *(name for name in chosen.factors if name in others)],
        interactions=min(max(chosen.interactions, 1), MOST_INTERACTING),
        transforms=[key for key in chosen.transforms if key in TERM_TRANSFORMS],
    )


@remember
def _columns(scores: Scores, metrics: Metrics) -> Columns:
    aligned = align(scores, metrics, LEAST_STIMULI)
    design, sizes = default_factors(aligned), aligned.info.nunique()
    others = [name for name in possible_factors(aligned) if name not in design]
    groups = [name for name, size in sizes.items() if LEAST_GROUPS <= size < len(aligned.rows)]
    return Columns(aligned.names.tolist(), design, others, groups, bool(metrics.audio))


@remember
def _terms(scores: Scores, metrics: Metrics, recipe: Recipe) -> list[str]:
    pool = build_pool(align(scores, metrics, LEAST_STIMULI), recipe)
    return [*pool.names, *pool.copies]


@remember
def _verdict(scores: Scores, metrics: Metrics, recipe: Recipe, *, progress: Progress) -> Verdict:
    return validate_sparse(scores, metrics, **vars(recipe), progress=progress)
