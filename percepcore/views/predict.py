"""A study's models, applied to its new stimuli."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

import pandas as pd

from percepcore.audio.files import check_size, natural_order
from percepcore.audio.sound import Sound
from percepcore.data import DataError, Metrics, Progress, part, quiet, quote
from percepcore.data.limits import check_limit
from percepcore.data.names import name_key
from percepcore.io.join import join_metrics
from percepcore.io.source import Source
from percepcore.sparse import Model, model_from_json, model_to_json
from percepcore.study.cache import remember
from percepcore.study.measuring import MAX_SOUNDS
from percepcore.study.reading import tables_of
from percepcore.study.study import Lacking, Material, Settings, Study
from percepcore.views import model as builder
from percepcore.views import predict_blocks as blocks
from percepcore.views.blocks import Section
from percepcore.views.predict_blocks import Prediction
from percepcore.views.predict_stimuli import new_metrics
from percepcore.views.predict_whatif import what_if
from percepcore.views.titles import TITLES

open_model = remember(model_from_json)


@dataclass(frozen=True)
class Predicting(Settings):
    KEY = "predict"
    models: tuple[str, ...] = ()
    """By name. If none is, all are shown."""


@dataclass(frozen=True, eq=False)
class Outlook:
    models: Mapping[str, Model]
    """All that can be chosen, by name: the builder's current one first."""
    chosen: list[Model]
    predictions: list[Prediction]
    """Of the chosen models that can predict the new stimuli."""
    problems: list[str]
    """Why the others cannot."""

    def new_metrics(self, model: Model) -> Metrics | None:
        return next((each.metrics for each in self.predictions if each.model is model), None)


def outlook_of(study: Study, progress: Progress = quiet) -> Outlook:
    models = models_of(study, part(progress, 0, 0.5))
    chosen = [models[name] for name in study.get(Predicting).models if name in models] or list(models.values())
    predictions, problems = [], []
    for model in chosen:
        try:
            if metrics := new_metrics(study, model, part(progress, 0.5, 1)):
                predictions.append(Prediction(model, metrics, _assessed(model, metrics)))
        except DataError as error:
            problems.append(str(error))
    return Outlook(models, chosen, predictions, problems)


def models_of(study: Study, progress: Progress = quiet) -> dict[str, Model]:
    """The builder's current model and the kept ones. Names that clash are numbered."""
    texts = list(study.models)
    try:
        texts.insert(0, _written(builder.model_of(study, builder.verdict_of(study, progress))))
    except DataError as error:
        if not texts:
            page = error.page if isinstance(error, Lacking) else "model"
            raise Lacking(f"There is no model yet: open a model file here, or build one. {error}", page) from error
    models: dict[str, Model] = {}
    for model in map(open_model, dict.fromkeys(texts)):
        names = (model.name, *(f"{model.name} ({number})" for number in range(2, len(texts) + 2)))
        name = next(name for name in names if name not in models)
        models[name] = model if name == model.name else replace(model, name=name)
    return models


def with_files(study: Study, models: Iterable[Model], sources: Iterable[Source], sounds: Iterable[Sound]) -> Study:
    """Add uploads. A table or a sound takes the place of a new one of the same name.

    An example gives way to them. If no model comes with them, its model stays, marked as simulated.
    """
    models = list(models)
    if study.simulated and not models:
        with suppress(DataError):
            models = list(models_of(study).values())
    own = study.own()
    tables = {source.label: source for source in (*own.unrated.sources, *sources)}
    by_name = {name_key(sound.name): sound for sound in (*own.unrated.sounds, *sounds)}
    together = tuple(sorted(by_name.values(), key=lambda sound: natural_order(sound.name)))
    check_limit(len(together), MAX_SOUNDS, "new sounds", "Predict them in several goes.")
    check_size([*own.rated.sounds, *together])
    measured = own.unrated.measured if together == own.unrated.sounds else None
    unrated = Material(tuple(tables.values()), together, measured)
    if read := tables_of(unrated):
        # Tables that cannot be read or joined are refused now, while the study is still as it was.
        join_metrics(read)
    shown = own.choose(Predicting, models=()) if models else own
    return builder.keep(replace(shown, unrated=unrated), *models)


def section(study: Study, progress: Progress = quiet) -> Section:
    outlook = outlook_of(study, progress)
    if not outlook.predictions and not outlook.problems:
        raise Lacking("There is nothing to predict yet. Add new sounds, or a table of their metrics.", "predict")
    shown = blocks.predicted(outlook.predictions) if outlook.predictions else []
    tried = what_if(study, outlook.chosen, outlook.new_metrics)
    if tried and tried.moved:
        shown += [tried.chart(), tried.table()]
    return Section(TITLES["predict"], answer(outlook), shown, notes(outlook), blocks.method(outlook.predictions))


def answer(outlook: Outlook) -> str:
    if outlook.predictions:
        return blocks.answer(outlook.predictions[0])
    if outlook.problems:
        return f"Nothing can be predicted yet. {outlook.problems[0]}"
    return f"{quote(outlook.chosen[0].name)} is ready. Add new sounds or a table to predict, or try a what-if below."


def notes(outlook: Outlook) -> list[str]:
    said = [caution for model in outlook.chosen for caution in model.cautions]
    said += outlook.problems if outlook.predictions else outlook.problems[1:]
    for each in outlook.predictions:
        said += each.metrics.notes
    return list(dict.fromkeys(said))


@remember
def _written(model: Model) -> str:
    return model_to_json(model)


@remember
def _assessed(model: Model, metrics: Metrics) -> pd.DataFrame:
    return model.assess(metrics)
