"""What the model builder says about a study."""

from dataclasses import dataclass

from percepcore.study.study import Settings


@dataclass(frozen=True)
class Modelling(Settings):
    KEY = "model"
    shortlist: tuple[str, ...] = ()
    """If not empty, only these metrics enter the pool."""
