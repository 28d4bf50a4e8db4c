"""What Streamlit has no setting for. Each patch has a test that shows when an upgrade undoes it."""

import hmac
import secrets

from streamlit import net_util
from streamlit.runtime import memory_media_file_storage
from streamlit.runtime.state.session_state import WStates

_KEY = secrets.token_bytes()
_remove_stale_values = WStates.remove_stale_widgets


def apply() -> None:
    # Streamlit asks outside hosts for this machine's address, for its banner and on a foreign origin's request.
    net_util.get_external_ip = net_util.get_internal_ip = lambda: None  # type: ignore[assignment]
    memory_media_file_storage._calculate_file_id = _address
    WStates.remove_stale_widgets = _remove_stale_widgets  # type: ignore[method-assign]


def _address(data: bytes, mimetype: str, filename: str | None = None) -> str:
    """Where a download or a sound is served, to anyone who knows it.

    Streamlit's own hash has no key, and only samples a large file: one user's report could be served for another's.
    """
    address = hmac.new(_KEY, repr((mimetype, filename)).encode(), "sha256")
    address.update(data)
    return address.hexdigest()


def _remove_stale_widgets(
    self: WStates, active_widget_ids: frozenset[str], fragment_ids_this_run: list[str] | None
) -> None:
    """Streamlit keeps the callbacks of every widget that a tab ever showed, and with them their tables."""
    _remove_stale_values(self, active_widget_ids, fragment_ids_this_run)
    if not fragment_ids_this_run:
        self.widget_metadata = {key: known for key, known in self.widget_metadata.items() if key in active_widget_ids}
