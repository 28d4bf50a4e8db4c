"""What a report holds: each page's section, and where the numbers came from."""

import hashlib
import platform
from collections.abc import Sequence
from importlib.metadata import version

import pandas as pd

import percepcore
from percepcore.data import DataError, Progress, part, quiet
from percepcore.io.export import to_excel
from percepcore.study.study import Lacking, Study
from percepcore.views import compare, listeners, model, predict, ranking, sounds, upload
from percepcore.views.blocks import Section, Table
from percepcore.views.titles import TITLES

VIEWS = {
    "upload": upload,
    "listeners": listeners,
    "sounds": sounds,
    "compare": compare,
    "ranking": ranking,
    "model": model,
    "predict": predict,
}
LIBRARIES = ("numpy", "scipy", "pandas", "numba", "scikit-learn")
SIMULATED = "This study is a simulation. No listener took part, and the data is not from either paper."


def sections(study: Study, progress: Progress = quiet) -> list[Section]:
    """A page with nothing to say is left out. One that refuses the data gives its reason."""
    found = []
    for position, (page, view) in enumerate(VIEWS.items()):
        try:
            found.append(view.section(study, part(progress, position / len(VIEWS), (position + 1) / len(VIEWS))))
        except Lacking:
            continue
        except DataError as error:
            found.append(Section(TITLES[page], f"Not computed. {error}"))
    return found


def provenance(study: Study) -> list[Table]:
    inputs = []
    for use, material in (("Rated", study.rated), ("To predict", study.unrated)):
        inputs += [(source.name, f"{use}: table", source.pack()[0]) for source in material.sources]
        inputs += [(sound.name, f"{use}: sound", sound.data) for sound in material.sounds]
    inputs += [(f"Model {number}", "Model file", text.encode()) for number, text in enumerate(study.models, 1)]
    digests = [(name, use, hashlib.sha256(content).hexdigest()) for name, use, content in inputs]
    versions = {"percepcore": percepcore.__version__, "Python": platform.python_version()}
    versions |= {library: version(library) for library in LIBRARIES}
    return [
        Table(
            "Inputs",
            pd.DataFrame(digests, columns=["Name", "Use", "SHA-256"]),
            "Each digest is of a file inside the saved study. A table there holds only the columns in use.",
        ),
        Table("Versions", pd.DataFrame(versions.items(), columns=["Program", "Version"])),
    ]


def to_workbook(study: Study, found: Sequence[Section]) -> bytes:
    rows = [(study.title, "Note", SIMULATED)] if study.simulated else []
    for section in found:
        said = [("Answer", section.answer), *(("Note", note) for note in section.notes), ("Method", section.method)]
        rows += [(section.title, kind, text) for kind, text in said if text]
    tables = [block for section in found for block in section.blocks if isinstance(block, Table)]
    summary = Table("Summary", pd.DataFrame(rows, columns=["Page", "Kind", "Text"]))
    return to_excel((table.title, table.frame) for table in [summary, *tables, *provenance(study)])
