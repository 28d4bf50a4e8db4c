"""The study: everything that a user loaded or chose. Every result is computed from it, never stored in it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, ClassVar

from percepcore.audio.sound import Sound
from percepcore.data import DataError, Frozen, Metrics
from percepcore.io.source import Source


class Lacking(DataError):
    """The study lacks something that a page needs. ``page`` is where to get it."""

    def __init__(self, message: str, page: str = "upload") -> None:
        super().__init__(message)
        self.page = page


@dataclass(frozen=True)
class Settings:
    """A group of choices. Every field has a default, and holds JSON scalars or tuples of them.

    ``KEY`` and the field names are part of the study file's format.
    """

    KEY: ClassVar[str]


@dataclass(frozen=True, eq=False)
class Material(Frozen):
    """The tables and sounds of one set of stimuli."""

    sources: tuple[Source, ...] = ()
    sounds: tuple[Sound, ...] = ()
    measured: Metrics | None = None
    """The sounds' metrics. They take seconds to compute, so they are kept."""


@dataclass(frozen=True, eq=False)
class Study(Frozen):
    title: str = "My study"
    simulated: bool = False
    rated: Material = field(default_factory=Material)
    unrated: Material = field(default_factory=Material)
    """New sounds to predict."""
    models: tuple[str, ...] = ()
    """Kept or uploaded models, as the JSON of their files."""
    settings: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)

    def get[S: Settings](self, group: type[S]) -> S:
        chosen = self.settings.get(group.KEY, {})
        return group(**{item.name: _tuples(chosen[item.name]) for item in fields(group) if item.name in chosen})

    def choose(self, group: type[Settings], **values: Any) -> Study:
        """The same study with some of a group's choices changed."""
        chosen = vars(replace(self.get(group), **values))
        return replace(self, settings={**self.settings, group.KEY: chosen})

    def own(self) -> Study:
        """What a user's files are added to: real data never mixes with an example."""
        return Study() if self.simulated else self

    def holds_own_data(self) -> bool:
        materials = (self.rated, self.unrated)
        return bool(self.models) or (not self.simulated and any(part.sources or part.sounds for part in materials))

    def has_data_of(self, other: Study) -> bool:
        """Whether the two differ in their settings at most."""
        names = (item.name for item in fields(self) if item.name != "settings")
        return all(getattr(self, name) == getattr(other, name) for name in names)


def _tuples(value: Any) -> Any:
    return tuple(map(_tuples, value)) if isinstance(value, list | tuple) else value
