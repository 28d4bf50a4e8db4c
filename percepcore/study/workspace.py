"""One visitor's study, kept in their folder on the server. All their tabs share it, so none overwrites another."""

import hashlib
import json
import shutil
import threading
import time
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from percepcore.data import DataError
from percepcore.study import archive, cache, store
from percepcore.study.study import Study

CURRENT = "study.zip"
NO_FOLDER = "this browser has no cookie from the server"


class Workspace:
    """Without a folder, or when the folder fails, it works from memory, and ``trouble`` says why."""

    def __init__(self, study: Study, folder: Path | None = None) -> None:
        self.folder = folder
        self._lock = threading.RLock()
        self._start(study)

    def _start(self, study: Study) -> None:
        self.study = study
        self.trouble = "" if self.folder else NO_FOLDER
        self._worked_on = False
        self._saved: Study | None = None
        self._choices_file = ""
        self._held: dict[str, Study] = {}

    def update(self, study: Study) -> None:
        with self._lock:
            self.study, self._worked_on = study, True
            self._save()

    def open(self, study: Study) -> None:
        """Turn to another study. The visitor's own work is set aside, never lost."""
        with self._lock:
            if self._worked_on and self.study.holds_own_data():
                name = _earlier_file()
                self._held[name] = self.study
                with self._keeping() as folder:
                    if folder:
                        store.write(folder / name, archive.pack(self.study))
                        del self._held[name]
            self.study, self._worked_on = study, False
            # If the earlier study could not be written, its last save must stay.
            if not self._held:
                self._save()

    def earlier(self) -> dict[str, tuple[str, float]]:
        """The title and time of each study that was set aside, newest first."""
        files = self.folder.glob("earlier-*.zip") if self.folder else ()
        titles = {file.name: archive.title_of(file) for file in files}
        titles |= {name: study.title for name, study in self._held.items()}
        return {name: (titles[name], int(name[8:-4]) / 1e9) for name in sorted(titles, reverse=True)}

    def bring_back(self, name: str) -> None:
        with self._lock:
            if name in self._held:
                self.open(self._held.pop(name))
            elif self.folder and (file := self.folder / name).exists():
                self.open(archive.unpack("The earlier study", file.read_bytes()))
                if self._saved is self.study:
                    file.unlink()
            self._worked_on = True

    def delete(self, fresh: Study) -> None:
        """Remove the study, earlier studies and shared links, from disk and from memory."""
        with self._lock:
            self._start(fresh)
            cache.forget_all()
            try:
                if self.folder and self.folder.exists():
                    shutil.rmtree(self.folder)
            except OSError as error:
                raise DataError(f"Your files could not be deleted: {error.strerror}. Tell whoever runs it.") from error

    def _save(self) -> None:
        study, saved = self.study, self._saved
        with self._keeping() as folder:
            if not folder:
                return
            # Moving a control rewrites a small file of choices, not the sounds.
            if saved and study.has_data_of(saved) and (folder / CURRENT).exists():
                store.write(folder / self._choices_file, json.dumps(study.settings).encode())
            else:
                data = archive.pack(study)
                store.write(folder / CURRENT, data)
                self._choices_file = _choices_file(data)
                for file in folder.glob("choices-*.json"):
                    file.unlink()
            self._saved, self.trouble = study, ""

    def _load(self, folder: Path) -> None:
        with self._keeping():
            if not (folder / CURRENT).exists():
                return
            data = (folder / CURRENT).read_bytes()
            try:
                study = archive.unpack("Your saved study", data)
            except DataError:
                # A later release, or a higher limit, may yet open it.
                (folder / CURRENT).rename(folder / _earlier_file())
                return
            self._choices_file = _choices_file(data)
            if (choices := folder / self._choices_file).exists():
                study = replace(study, settings=json.loads(choices.read_bytes()))
            self.study, self._saved, self._worked_on = study, study, True

    @contextmanager
    def _keeping(self) -> Iterator[Path | None]:
        try:
            yield self.folder
        except OSError as error:
            self.trouble = error.strerror or "the server's folder cannot be used"


def _earlier_file() -> str:
    return f"earlier-{time.time_ns()}.zip"


def _choices_file(data: bytes) -> str:
    """Named after the study file that it belongs to, so a crash between two writes cannot mismatch them."""
    return f"choices-{hashlib.sha256(data).hexdigest()[:16]}.json"


_open: weakref.WeakValueDictionary[Path, Workspace] = weakref.WeakValueDictionary()
_opening = threading.Lock()


def workspace_of(secret: str | None, fresh: Callable[[], Study]) -> Workspace:
    """The workspace that a cookie's secret names. It stays in memory while any tab holds it."""
    if not secret:
        return Workspace(fresh())
    folder = store.folder_of(secret)
    store.touch(folder)
    workspace = Workspace(fresh(), folder)
    with workspace._lock:
        with _opening:
            known = _open.setdefault(folder, workspace)
        if known is workspace:
            workspace._load(folder)
    with known._lock:
        return known
