import gc
from unittest.mock import patch

from streamlit.runtime.media_file_storage import MediaFileKind
from streamlit.runtime.memory_media_file_storage import MemoryMediaFileStorage
from streamlit.testing.v1 import AppTest
from streamlit.web.server.server_util import is_url_from_allowed_origins

from percepcore.ui import patches


def test_large_downloads_that_differ_in_one_byte_are_served_apart():
    patches.apply()
    storage, mine = MemoryMediaFileStorage("/media"), bytes(3_000_000)
    yours = mine[:500_000] + b"x" + mine[500_001:]
    for content in (mine, yours):
        address = storage.load_and_get_id(content, "text/html", MediaFileKind.DOWNLOADABLE, "report.html")
        assert storage.get_file(address).content == content


def test_a_foreign_origin_makes_the_server_ask_nobody():
    patches.apply()
    with patch("socket.socket") as socket, patch("socket.getaddrinfo") as look_up:
        assert not is_url_from_allowed_origins("http://elsewhere.invalid")
    assert not socket.called
    assert not look_up.called


def test_a_widget_that_is_gone_keeps_nothing_alive():
    def page():
        import weakref

        import pandas as pd
        import streamlit as st

        table, shown = pd.DataFrame(), st.session_state.setdefault("shown", [])
        shown.append(weakref.ref(table))
        st.button(f"Button {len(shown)}", on_click=lambda: table)

    patches.apply()
    app = AppTest.from_function(page).run().run().run()
    gc.collect()
    assert [table() is not None for table in app.session_state["shown"]] == [False, False, True]
