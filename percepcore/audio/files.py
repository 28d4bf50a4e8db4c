"""From users' files, folders and ZIPs to sounds, each under a name of its own."""

import os
import posixpath
import re
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePosixPath
from typing import Any, BinaryIO

from percepcore import config
from percepcore.audio.sound import Recording, Sound, SoundOnDisk
from percepcore.data import DataError, count, listing, quote
from percepcore.data.limits import check_limit
from percepcore.data.names import name_key
from percepcore.data.zips import open_zip, read_member

EXTENSIONS = (
    *("wav", "wave", "flac", "mp3", "ogg", "oga", "opus", "aif", "aiff", "aifc", "w64", "rf64", "bwf", "caf"),
    *("au", "snd", "nist", "sph", "voc", "ircam", "sf", "paf", "pvf", "avr", "svx", "htk", "sds"),
)
MAX_SOUNDS = 50_000

Input = str | os.PathLike[str] | BinaryIO | Recording


def gather(inputs: Input | Iterable[Input]) -> tuple[tuple[Recording, ...], tuple[str, ...]]:
    """The sounds in files, open files, folders and ZIPs, and notes on what was passed over."""
    several = isinstance(inputs, Iterable) and not isinstance(inputs, str | bytes) and not hasattr(inputs, "read")
    items: Any = inputs if several else [inputs]
    skipped: list[str] = []
    return _named_apart([entry for item in items for entry in _find(item, skipped)], skipped)


def unpack(files: Iterable[tuple[str, bytes]]) -> tuple[tuple[Sound, ...], tuple[str, ...]]:
    """The same for uploads, each a file's name and content. Together they may not unpack past a study's limit."""
    found: list[tuple[str, Sound]] = []
    skipped: list[str] = []
    for name, data in files:
        found.extend(_unpack(name, data, skipped))
        check_size(sound for _, sound in found)
    return _named_apart(found, skipped)


def check_size(sounds: Iterable[Sound]) -> None:
    fix = "Save them as FLAC, or measure them with the command “percepcore metrics” and upload its table."
    check_limit(
        sum(len(sound.data) for sound in sounds) / config.MB, config.study_bytes() / config.MB, "MB of sounds", fix
    )


def natural_order(name: str) -> str:
    """A sort key that puts "car2" before "car10"."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(12), name.casefold())


def _find(item: Input, skipped: list[str]) -> Iterator[tuple[str, Recording]]:
    if isinstance(item, Recording):
        yield item.name, item
    elif hasattr(item, "read"):
        yield from _unpack(Path(str(getattr(item, "name", "sound"))).name, item.read(), skipped)
    elif not isinstance(item, str | os.PathLike):
        raise DataError(f"Give the sounds as paths or open files, not as {type(item).__name__}.")
    elif (path := Path(item)).is_dir():
        inside = (file.relative_to(path).as_posix() for file in path.rglob("*") if file.is_file())
        for inner, name in _named(_audio_among(inside, skipped)):
            yield str(path / inner), SoundOnDisk(name, path / inner)
    elif not path.exists():
        raise DataError(f"There is no file or folder {quote(path)}.")
    elif path.suffix.lower() == ".zip":
        yield from _unpack(path.name, path.read_bytes(), skipped)
    else:
        yield str(path), SoundOnDisk(path.stem, path)


def _unpack(name: str, data: bytes, skipped: list[str]) -> Iterator[tuple[str, Sound]]:
    if not name.lower().endswith(".zip"):
        yield name, Sound(PurePosixPath(name).stem, data)
        return
    with open_zip(name, data, config.study_bytes()) as archive:
        inside = (info.filename for info in archive.infolist() if not info.is_dir())
        for member, stimulus in _named(_audio_among(inside, skipped)):
            yield member, Sound(stimulus, read_member(archive, member))


def _audio_among(paths: Iterable[str], skipped: list[str]) -> Iterator[str]:
    for name in sorted(paths, key=natural_order):
        path = _posix(name)
        # What operating systems leave in folders is not worth a note.
        if any(part.startswith(".") or part.lower() in ("__macosx", "thumbs.db", "desktop.ini") for part in path.parts):
            continue
        if path.suffix[1:].lower() in EXTENSIONS:
            yield name
        else:
            skipped.append(name)


def _named(files: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Each file of a folder or ZIP with its stem, or, if stems repeat, with its path below their common folder."""
    paths = {file: _posix(file).with_suffix("") for file in files}
    if len({name_key(path.name) for path in paths.values()}) == len(paths):
        return ((file, path.name) for file, path in paths.items())
    common = posixpath.commonpath([path.parent for path in paths.values()])
    return ((file, str(path.relative_to(common))) for file, path in paths.items())


def _posix(name: str) -> PurePosixPath:
    return PurePosixPath(name.replace("\\", "/"))


def _named_apart[R: Recording](found: list[tuple[str, R]], skipped: list[str]) -> tuple[tuple[R, ...], tuple[str, ...]]:
    others = f"{count(len(skipped), 'file')} of other kinds ({listing(skipped)})"
    if not found:
        raise DataError(f"No sound file was found{', only ' + others if skipped else ''}. Add WAV or FLAC files.")
    check_limit(len(found), MAX_SOUNDS, "sounds", "Measure them in parts.")
    places: dict[str, str] = {}
    for place, sound in found:
        if (key := name_key(sound.name)) in places:
            raise DataError(
                f"{quote(places[key])} and {quote(place)} would both be the stimulus {quote(sound.name)}. "
                "Rename one of them, or leave it out."
            )
        places[key] = place
    notes = [f"Passed over: {others}."] if skipped else []
    if nested := [sound.name for place, sound in found if "/" in sound.name and place != sound.name]:
        notes.append(f"File names repeat between folders, so the sounds are named with theirs, as {quote(nested[0])}.")
    return tuple(sound for _, sound in found), tuple(notes)
