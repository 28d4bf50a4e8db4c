"""The ``percepcore`` command: start the dashboard, or measure a folder of sounds."""

import sys
from pathlib import Path

lazy from streamlit.web import cli

lazy from percepcore import cli_metrics

USAGE = """\
percepcore [STREAMLIT FLAGS]               start the dashboard, for example with --server.port 8080
percepcore metrics FOLDER -o metrics.csv   compute the sound metrics of a folder; see percepcore metrics --help
"""


def main() -> int:
    arguments = sys.argv[1:]
    if arguments[:1] == ["metrics"]:
        return cli_metrics.main(arguments[1:])
    if arguments[:1] in (["-h"], ["--help"]):
        print(USAGE)
        return 0
    return cli.main(["run", str(_app()), *arguments], prog_name="percepcore")


def _app() -> Path:
    """A wheel holds the dashboard inside the package; a clone has it at the top."""
    package = Path(__file__).parent
    installed = package / "dashboard" / "app.py"
    return installed if installed.exists() else package.parent / "app.py"
