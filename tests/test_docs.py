"""The docs' examples run, and their links lead somewhere."""

import re
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import percepcore as pc
from tests.pages import ROOT

DOCS = {str(file.relative_to(ROOT)): file for file in [*ROOT.glob("*.md"), *sorted(ROOT.glob("docs/**/*.md"))]}
CODE = re.compile(r"^```python\n(.*?)^```", re.DOTALL | re.MULTILINE)


def read(name):
    return DOCS[name].read_text(encoding="utf-8")


@pytest.mark.parametrize("name", [name for name in DOCS if CODE.search(read(name))])
def test_the_examples_run_and_print_something(name, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    names = {"pc": pc, "np": np, "pd": pd}
    for code in CODE.findall(read(name)):
        exec(compile(code, name, "exec"), names)
    assert capsys.readouterr().out


@pytest.mark.parametrize("name", DOCS)
def test_links_and_named_files_exist(name):
    text = CODE.sub("", read(name))
    links = [DOCS[name].parent / link for link in re.findall(r"\]\((?!https?:|#)([^)#]+)", text)]
    files = [ROOT / path for path in re.findall(r"`((?:tests|benchmarks|percepcore)/[\w/.-]+)[`:]", text)]
    assert [path for path in links + files if not path.exists()] == []


def test_every_public_name_is_documented():
    text = (ROOT / "docs" / "api.md").read_text(encoding="utf-8")
    assert [name for name in pc.__all__ if not re.search(rf"[`.]{name}\b", text)] == []


def test_ci_runs_the_readmes_test_command():
    (command,) = re.findall(r"^pip install .*pytest.*$", read("README.md"), re.MULTILINE)
    assert command in (ROOT / ".ci" / "run").read_text()


def test_the_library_loads_neither_streamlit_nor_plotly():
    code = "import sys, percepcore; print(sorted({'streamlit', 'plotly'} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).strip() == "[]"
