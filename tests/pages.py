"""Run a page without a browser."""

import html
import re
from pathlib import Path

from streamlit.testing.v1 import AppTest

from percepcore.study.workspace import Workspace

ROOT = Path(__file__).parent.parent


def open_page(name, study=None):
    """The app on one of ``pages/``, holding ``study``; without one, as on a first visit."""
    app = AppTest.from_file(ROOT / "tests" / "entry.py", default_timeout=120)
    if study is not None:
        app.session_state["workspace"] = Workspace(study)
    app.session_state["test.page"] = name
    app.run()
    assert not app.exception
    return app


def study_in(app):
    return app.session_state["workspace"].study


def texts(app, kind="answer"):
    """The page's sentences of one kind: answer, problem, notes, caption or heading."""
    found = [element.value for element in app.main.html if f'class="pc-{kind}"' in element.value]
    return [html.unescape(re.sub("<[^>]+>", " ", text)).strip() for text in found]


def click(app, label):
    next(button for button in app.button if button.label == label).click().run()
    assert not app.exception
    return app


def drop(app, files):
    """Give the page's first uploader these contents, by file name."""
    contents = {name: data if isinstance(data, bytes) else data.encode() for name, data in files.items()}
    app.file_uploader[0].set_value([(name, data, "text/plain") for name, data in contents.items()]).run()
    assert not app.exception
    return app
