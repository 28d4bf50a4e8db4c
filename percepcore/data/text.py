"""Words for the user. Messages and notes are plain text: whoever shows them escapes them."""

from collections.abc import Iterable

LONGEST_QUOTE = 80


class DataError(ValueError):
    """Input that percepcore cannot use. The message names the cause and the fix."""


def quote(name: object) -> str:
    """A user's name or value inside a sentence."""
    text = str(name)
    return f"“{text if len(text) <= LONGEST_QUOTE else '…' + text[-LONGEST_QUOTE:]}”"


def count(number: int, one: str, many: str = "") -> str:
    """``count(1, "sound")`` is "1 sound"; ``count(1200, "stimulus", "stimuli")`` is "1,200 stimuli"."""
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def listing(names: Iterable[object], most: int = 5) -> str:
    """“a”, “b” and “c”, or “a”, “b” and 7 more."""
    names = list(names)
    parts = [quote(name) for name in names[:most]]
    if len(names) > most:
        parts.append(f"{len(names) - most:,} more")
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))
