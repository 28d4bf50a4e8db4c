"""The study file: a ZIP of JSON, CSV tables and the sounds as they came. docs/hosting.md describes it.

A file written by any release must open in every later one. To change the format, raise ``VERSION``, migrate older
manifests in ``_manifest``, and add a sample beside ``tests/study/version-1.zip``.
"""

import io
import json
import zipfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from percepcore import config
from percepcore.audio.sound import Sound
from percepcore.data import DataError, Metrics, quote
from percepcore.data.zips import open_zip, read_member
from percepcore.io.export import to_csv
from percepcore.io.source import Source
from percepcore.study.study import Material, Study

FORMAT, VERSION = "percepcore-study", 1
MANIFEST = "study.json"
SOUND_EXTENSIONS = {b"RIFF": ".wav", b"fLaC": ".flac", b"OggS": ".ogg", b"FORM": ".aiff"}


def pack(study: Study) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", compresslevel=1) as archive:

        def add(path: str, content: bytes | str) -> str:
            # Sound barely shrinks, and would make every save slow.
            archive.writestr(path, content, zipfile.ZIP_STORED if "/sound-" in path else zipfile.ZIP_DEFLATED)
            return path

        manifest = {
            "format": FORMAT,
            "version": VERSION,
            "title": study.title,
            "simulated": study.simulated,
            "rated": _pack_material(study.rated, "rated", add),
            "unrated": _pack_material(study.unrated, "unrated", add),
            "models": [add(f"models/model-{number}.json", text) for number, text in enumerate(study.models, 1)],
            "settings": study.settings,
        }
        add(MANIFEST, json.dumps(manifest, indent=1))
    return file.getvalue()


def unpack(name: str, data: bytes) -> Study:
    with open_zip(name, data, config.study_bytes()) as archive:
        read = partial(_read_once, archive, set())
        try:
            manifest = _manifest(name, read)
            return Study(
                title=str(manifest["title"]),
                simulated=bool(manifest["simulated"]),
                rated=_unpack_material(manifest["rated"], read),
                unrated=_unpack_material(manifest["unrated"], read),
                models=tuple(read(path).decode() for path in manifest["models"]),
                settings={key: dict(group) for key, group in manifest["settings"].items()},
            )
        except DataError:
            raise
        except (LookupError, TypeError, ValueError, AttributeError, RecursionError) as error:
            raise DataError(f"{quote(name)} is not a whole study file. Use one made by “Save study”.") from error


def title_of(file: Path) -> str:
    """The title of one of the server's own study files, without reading the rest."""
    try:
        with zipfile.ZipFile(file) as archive:
            return json.loads(archive.read(MANIFEST))["title"]
    except zipfile.BadZipFile, LookupError, ValueError:
        return "A damaged study"


def _manifest(name: str, read: Callable[[str], bytes]) -> dict[str, Any]:
    manifest = json.loads(read(MANIFEST))
    if manifest["format"] != FORMAT:
        raise ValueError(manifest["format"])
    if manifest["version"] > VERSION:
        raise DataError(f"{quote(name)} was saved by a newer percepcore. Upgrade to open it.")
    return manifest


def _read_once(archive: zipfile.ZipFile, seen: set[str], path: str) -> bytes:
    # A manifest that named one member many times would multiply the size that was checked.
    if path in seen:
        raise ValueError(path)
    seen.add(path)
    return read_member(archive, path)


def _pack_material(material: Material, folder: str, add: Callable[[str, bytes], str]) -> dict[str, Any]:
    tables = []
    for number, source in enumerate(material.sources, 1):
        csv, choices = source.pack()
        tables.append({"file": add(f"{folder}/table-{number}.csv", csv), "choices": choices})
    sounds = []
    for number, sound in enumerate(material.sounds, 1):
        path = f"{folder}/sound-{number}{SOUND_EXTENSIONS.get(sound.data[:4], '')}"
        sounds.append({"file": add(path, sound.data), "name": sound.name})
    measured = None
    if metrics := material.measured:
        measured = {
            "file": add(f"{folder}/measured.csv", to_csv(metrics.table.rename_axis("stimulus"))),
            # The CSV guards names against spreadsheets, so the exact ones stand here.
            "stimuli": metrics.table.index.tolist(),
            "metrics": metrics.table.columns.tolist(),
            "units": dict(metrics.units),
            "audio": dict(metrics.audio),
            "notes": metrics.notes,
        }
    return {"tables": tables, "sounds": sounds, "measured": measured}


def _unpack_material(entry: dict[str, Any], read: Callable[[str], bytes]) -> Material:
    return Material(
        sources=tuple(Source.unpack(read(table["file"]), table["choices"]) for table in entry["tables"]),
        sounds=tuple(Sound(str(sound["name"]), read(sound["file"])) for sound in entry["sounds"]),
        measured=entry["measured"] and _unpack_measured(entry["measured"], read),
    )


def _unpack_measured(entry: dict[str, Any], read: Callable[[str], bytes]) -> Metrics:
    cells = pd.read_csv(io.BytesIO(read(entry["file"])), index_col=0).to_numpy(float)
    stimuli, names = pd.Index(entry["stimuli"], dtype=str, name="stimulus"), pd.Index(entry["metrics"], dtype=str)
    if np.isinf(cells).any() or not (stimuli.is_unique and names.is_unique):
        raise ValueError(entry["file"])
    table = pd.DataFrame(cells, stimuli, names)
    return Metrics(table, units=dict(entry["units"]), audio=dict(entry["audio"]), notes=tuple(entry["notes"]))
