"""Spread sounds over threads, or over a Dask cluster, while the calling thread reports progress."""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait
from dataclasses import dataclass
from functools import partial
from typing import Any

from joblib import Parallel, delayed, parallel_config

from percepcore.audio.sound import Recording, Sound
from percepcore.data import DataError, Progress, quote

CHECK_IN_SECONDS = 0.1
CLUSTER_WAIT_SECONDS = 10


@dataclass(frozen=True)
class Workers:
    threads: int = -1
    """As joblib counts them: -1 is one a core."""
    scheduler: str | None = None
    """The address of a Dask cluster, to use in place of threads."""


def spread[T](job: Callable[..., T], sounds: Sequence[Recording], workers: Workers, progress: Progress) -> list[T]:
    """``job(sound, progress=...)`` for each sound, in order.

    The threads rest while ``progress`` runs, so that it can hold the work back, and they stop if it raises.
    """
    done = [0.0] * len(sounds)
    gate, stopped = threading.Lock(), threading.Event()

    def check_in(position: int, share: float) -> None:
        with gate:
            done[position] = share
        if stopped.is_set():
            raise CancelledError

    def work() -> list[T]:
        calls = (delayed(job)(sound, progress=partial(check_in, position)) for position, sound in enumerate(sounds))
        if workers.scheduler:
            results = _on_cluster(job, sounds, workers.scheduler)
        else:
            results = Parallel(workers.threads, backend="threading", return_as="generator")(calls)
        kept = []
        for position, result in enumerate(results):
            kept.append(result)
            check_in(position, 1.0)
        return kept

    progress(0.0)
    with ThreadPoolExecutor(1) as helper:
        future = helper.submit(work)
        try:
            while not wait([future], CHECK_IN_SECONDS).done:
                with gate:
                    progress(sum(done) / len(done))
        finally:
            stopped.set()
    results = future.result()
    progress(1.0)
    return results


def _on_cluster[T](job: Callable[..., T], sounds: Sequence[Recording], address: str) -> Iterator[Any]:
    try:
        import dask
        from distributed import Client
    except ImportError:
        raise DataError("Dask is not installed. Install it with: pip install 'percepcore[dask]'") from None
    try:
        client = Client(address, timeout=CLUSTER_WAIT_SECONDS)
    except OSError, ValueError:
        raise DataError(f"No Dask scheduler answers at {quote(address)}. Check the address.") from None
    # The content is sent, a few files at a time, since the workers may not see this disk. It goes through the
    # scheduler, which can then repeat the task of a lost worker, so Dask's advice against large tasks does not apply.
    loaded = (Sound(sound.name, sound.data) for sound in sounds)
    with client, dask.config.set({"distributed.admin.large-graph-warning-threshold": "1 TB"}):
        try:
            client.wait_for_workers(1, CLUSTER_WAIT_SECONDS)
        except TimeoutError:
            raise DataError(f"The Dask cluster at {quote(address)} has no worker. Start one.") from None
        with parallel_config(backend="dask"):
            yield from Parallel(-1, batch_size=1, return_as="generator")(map(delayed(job), loaded))
