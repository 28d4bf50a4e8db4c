"""A visitor without a browser: it speaks Streamlit's own protocol to a real server, and so costs almost nothing."""

import html
import json
import re
import secrets
import time
import urllib.request
from dataclasses import dataclass
from typing import Any

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect

from percepcore import config
from percepcore.study import archive, store, workspace
from percepcore.ui import cookie
from percepcore.ui.server import UNEXPECTED

PATIENCE = 600


@dataclass(frozen=True)
class Control:
    kind: str
    label: str
    proto: Any
    options: tuple[str, ...] = ()

    def move(self, rng):
        """A value that a user might give it, as a field of a widget's state."""
        proto, options = self.proto, list(self.options)
        match self.kind:
            case "selectbox" | "radio" | "tab_container" if options:
                others = [option for option in options if option != getattr(proto, "raw_value", None)]
                return {"string_value": rng.choice(others or options)}
            case "multiselect" | "button_group":
                return {"string_array_value": {"data": rng.sample(options, min(len(options), rng.randint(1, 2)))}}
            case "slider" if not options:
                steps = round((proto.max - proto.min) / proto.step)
                value = rng.choice([proto.min, proto.max, proto.min + proto.step * rng.randint(0, steps)])
                return {"double_array_value": {"data": [min(value, proto.max)]}}
            case "number_input":
                value = (proto.value if proto.HasField("value") else proto.min) + proto.step * rng.randint(-3, 3)
                return {"double_value": min(max(value, proto.min), proto.max if proto.has_max else value)}
            case "checkbox":
                return {"bool_value": not proto.value}
            case "expandable" | "popover":
                return {"bool_value": True}
            case "text_input" | "text_area":
                return {"string_value": rng.choice(["1", "(", "<b>é</b> *"])}
            case "button":
                return {"trigger_value": True}
            case "dataframe":
                return {"string_value": json.dumps({"selection": {"rows": [0]}})}
            case "plotly_chart" if proto.selection_mode:
                data = next(
                    (trace["customdata"] for trace in json.loads(proto.spec)["data"] if "customdata" in trace), 0
                )
                points = [{"customdata": data[0], "point_index": 0}] if isinstance(data, list) and data else []
                return {"string_value": json.dumps({"selection": {"points": points}})}
        return None


class Client:
    """Comes to the server with ``study`` already kept for it. Each action returns its seconds, click to result."""

    def __init__(self, server, study):
        secret = secrets.token_hex(32)
        folder = server.home / store.folder_of(secret).relative_to(config.home())
        folder.mkdir(parents=True)
        (folder / workspace.CURRENT).write_bytes(archive.pack(study))
        self.url, self.page, self.session = server.url, "", ""
        self._elements = {}
        self._connection = connect(
            f"{server.url.replace('http', 'ws')}/_stcore/stream",
            origin=server.url,
            additional_headers={"Cookie": f"{cookie.NAME}={secret}"},
            subprotocols=["streamlit"],
            max_size=None,
            ping_interval=None,
            proxy=None,
        )

    def __enter__(self):
        self._socket = self._connection.__enter__()
        return self

    def __exit__(self, *error):
        self._connection.__exit__(*error)

    def open(self, page):
        return self._run(page_name="" if page == "upload" else page)

    def set(self, control, value):
        return self._run(page_script_hash=self.page, widget_states={"widgets": [{"id": control.proto.id, **value}]})

    def download(self, control):
        """The file's bytes."""
        request = {"session_id": self.session, "deferred_file": {"file_id": control.proto.deferred_file_id}}
        self._socket.send(BackMsg(backend_operation_request=request).SerializeToString())
        while not (message := self._receive()).HasField("backend_operation_response"):
            pass
        response = message.backend_operation_response
        assert not response.error_msg, control.label
        with urllib.request.urlopen(self.url + response.deferred_file.url) as file:
            return file.read()

    def controls(self):
        """Those that can be used, in the order of the page. The sidebar's are last."""
        found = []
        for path, (kind, proto) in sorted(self._elements.items()):
            if getattr(proto, "id", "") and not getattr(proto, "disabled", False):
                options = [getattr(option, "content", option) for option in getattr(proto, "options", ())]
                if kind == "tab_container":
                    options = [tab.label for at, (_, tab) in sorted(self._elements.items()) if at[:-1] == path]
                label = getattr(proto, "label", "") or getattr(proto, "alt", "") or "Tabs"
                found.append(Control(kind, label, proto, tuple(options)))
        return found

    def control(self, label):
        return next(control for control in self.controls() if control.label.startswith(label))

    def texts(self, kind):
        bodies = (proto.body for name, proto in self._elements.values() if name == "html")
        return [html.unescape(re.sub("<[^>]+>", "", body)) for body in bodies if f'class="pc-{kind}"' in body]

    def _receive(self):
        return ForwardMsg.FromString(self._socket.recv(PATIENCE))

    def _run(self, **state):
        start = time.perf_counter()
        self._socket.send(BackMsg(rerun_script=state).SerializeToString())
        while True:
            message = self._receive()
            match message.WhichOneof("type"):
                case "new_session":
                    self._elements, self.session = {}, message.new_session.initialize.session_id
                case "navigation":
                    self.page = message.navigation.page_script_hash
                case "delta":
                    part = getattr(message.delta, message.delta.WhichOneof("type"))
                    if message.delta.WhichOneof("type") != "new_transient" and (kind := part.WhichOneof("type")):
                        self._elements[tuple(message.metadata.delta_path)] = kind, getattr(part, kind)
                case "script_finished" if message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN:
                    break
        seconds = time.perf_counter() - start
        assert not any(kind == "exception" for kind, _ in self._elements.values())
        assert UNEXPECTED not in self.texts("problem"), "See the server's log."
        return seconds
