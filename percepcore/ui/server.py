"""What happens once for the whole server: start-up, housekeeping, and errors that no page expected."""

import asyncio
import gc
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import streamlit as st
from starlette.middleware import Middleware
from streamlit import net_util

from percepcore import audio, examples, measures, report
from percepcore.data import DataError
from percepcore.study import store
from percepcore.ui import show
from percepcore.ui.cookie import VisitorCookie

MIDDLEWARE = [Middleware(VisitorCookie)]
SWEEP_SECONDS = 3600


def stay_offline() -> None:
    """Streamlit asks outside hosts for this machine's address, for its banner and on a foreign origin's request.

    It has no setting against that.
    """
    net_util.get_external_ip = net_util.get_internal_ip = lambda: None


@asynccontextmanager
async def lifespan(app: st.App) -> AsyncIterator[None]:
    print("  Preparing percepcore. The very first start also compiles its numerical code.", flush=True)
    await asyncio.to_thread(warm_up)
    # Streamlit collects garbage after every run; frozen objects are not searched.
    gc.freeze()
    sweeper = asyncio.create_task(_sweep_forever())
    yield
    sweeper.cancel()


def warm_up() -> None:
    """Compile the kernels and fill the cache, so that no visitor waits for either."""
    for example in examples.EXAMPLES.values():
        report.sections(example())
    # The examples bring their sound metrics with them, and use only the default measures.
    audio.audio_metrics(examples.jury_example().rated.sounds[:1])
    measures.warm_up()


def on_script_error(error: Exception) -> bool:
    if isinstance(error, DataError):
        show.problem(error)
    else:
        logging.getLogger("percepcore").error("Unexpected error", exc_info=error)
        show.problem("Something went wrong in percepcore. Your study is unchanged, and the server's log has details.")
    return True


async def _sweep_forever() -> None:
    while True:
        await asyncio.to_thread(store.sweep)
        await asyncio.sleep(SWEEP_SECONDS)
