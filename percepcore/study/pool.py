"""The turns that heavy jobs take, so that one user's large job leaves the others room."""

import threading
from collections.abc import Callable


class Pool:
    """Jobs stand in a line, and the first few run. At each check-in a job goes to the back."""

    def __init__(self, size: int) -> None:
        self.size = size
        self._line: list[object] = []
        self._moved = threading.Condition()

    def take_turn(self, job: object, waiting: Callable[[], None]) -> None:
        """Return when it is the job's turn. ``waiting`` is called meanwhile, and may raise to give up."""
        with self._moved:
            self.leave(job)
            self._line.append(job)
        while True:
            with self._moved:
                if self._moved.wait_for(lambda: job in self._line[: self.size], timeout=0.2):
                    return
            waiting()

    def leave(self, job: object) -> None:
        with self._moved:
            if job in self._line:
                self._line.remove(job)
                self._moved.notify_all()
