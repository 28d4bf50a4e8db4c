"""How long work checks in: it calls ``progress(share_done)`` between chunks. The callback may raise to stop it."""

from collections.abc import Callable

Progress = Callable[[float], None]


def quiet(done: float) -> None:
    """The default callback: nobody is watching."""


def part(progress: Progress, start: float, stop: float) -> Progress:
    """The callback for a step that covers ``start`` to ``stop`` of a larger job."""
    return lambda done: progress(start + done * (stop - start))
