"""What every suite shares: a clock, and one row of the results."""

import os
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

REFERENCE = Path(os.environ.get("PERCEPCORE_REFERENCE_DATA", Path(__file__).parents[2] / "shared" / "data"))


def cpu(job: Callable[[], object], budget: float = 1.0, warm: bool = True) -> float:
    """The least CPU seconds of one call, over as many calls as fit in the budget."""
    if warm:
        job()
    times: list[float] = []
    while sum(times) < budget and len(times) < 200:
        start = time.process_time()
        job()
        times.append(time.process_time() - start)
    return min(times)


@dataclass(frozen=True)
class Row:
    case: str
    seconds: float
    peer: str = ""
    peer_seconds: float | None = None
    target: float | None = None
    """The ratio aimed for: the peer's time over ours."""
    remark: str = ""

    HEADER = "| Case | percepcore | Peer | Peer's time | Ratio | Target | Remark |\n|---|--:|---|--:|--:|--:|---|"

    def __str__(self) -> str:
        cells = [self.case, _duration(self.seconds), self.peer, "", "", "", self.remark]
        if self.peer_seconds is not None:
            ratio = self.peer_seconds / self.seconds
            cells[3:5] = (
                _duration(self.peer_seconds),
                f"{ratio:,.{2 if ratio < 1 else 1 if ratio < 100 else 0}f}×",
            )
            if self.target:
                cells[5] = f"{self.target:,.4g}×" + ("" if ratio >= self.target else " (missed)")
        return "| " + " | ".join(cells) + " |"


def _duration(seconds: float) -> str:
    return f"{seconds * 1000:.3g} ms" if seconds < 0.9995 else f"{seconds:,.1f} s"
