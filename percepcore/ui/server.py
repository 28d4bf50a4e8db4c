"""What happens once for the whole server: start-up, housekeeping, and errors that no page expected."""

import asyncio
import gc
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

import streamlit as st
from starlette.middleware import Middleware
from streamlit import cli_util
from streamlit.web.server.server_util import get_display_address, get_url

from percepcore import audio, examples, measures, report
from percepcore.data import DataError
from percepcore.study import store
from percepcore.ui import show
from percepcore.ui.cookie import VisitorCookie

MIDDLEWARE = [Middleware(VisitorCookie)]
SWEEP_SECONDS, COLLECT_SECONDS = 3600, 10
UNEXPECTED = "Something went wrong in percepcore. Your study is unchanged, and the server's log has details."


@asynccontextmanager
async def lifespan(app: st.App) -> AsyncIterator[None]:
    print("  Preparing percepcore. The very first start also compiles its numerical code.", flush=True)
    await asyncio.to_thread(warm_up)
    # The collector need not search the libraries and the examples again and again.
    gc.freeze()
    if not st.get_option("server.headless"):
        # Streamlit opens the browser for a plain script, but not for an st.App.
        cli_util.open_browser(get_url(get_display_address(st.get_option("server.address") or "localhost")))
    # Closed sessions hold their studies in reference cycles, which an idle server would never free.
    chores = [
        asyncio.create_task(_every(*chore)) for chore in ((SWEEP_SECONDS, store.sweep), (COLLECT_SECONDS, gc.collect))
    ]
    yield
    for chore in chores:
        chore.cancel()


def warm_up() -> None:
    """Compile the kernels and fill the cache, so that no visitor waits for either."""
    for example in examples.EXAMPLES.values():
        report.sections(example())
    # The examples bring their sound metrics with them, and use only the default measures.
    audio.audio_metrics(examples.jury_example().rated.sounds[:1])
    measures.warm_up()


def on_script_error(error: Exception) -> bool:
    """Streamlit has logged the error. Its text stays off the page, unless it was written for users."""
    show.problem(error if isinstance(error, DataError) else UNEXPECTED)
    return True


async def _every(seconds: float, chore: Callable[[], object]) -> None:
    while True:
        await asyncio.to_thread(chore)
        await asyncio.sleep(seconds)
