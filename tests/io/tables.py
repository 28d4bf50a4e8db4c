"""Small tables written in place, and typed data as plain values to compare."""

import io
import re
from textwrap import dedent

import percepcore as pc


def file(text):
    """Rows are lines, or are parted by " | "."""
    return io.BytesIO((re.sub(r" \|\s+", "\n", dedent(text).strip("\n")) + "\n").encode())


def read(text, **choices):
    return pc.read_test(file(text), **choices)


def metrics(text, **choices):
    return pc.read_metrics(file(text), **choices)


def rows(test):
    """A summary's scores by stimulus, or the sorted answers."""
    if isinstance(test, pc.Summary):
        return test.table["score"].to_dict()
    return sorted(map(tuple, test.table.astype(object).to_numpy().tolist()))


def shape(test):
    """The type, the listeners (None if they are not known) and the stimuli."""
    named = not isinstance(test, pc.Summary) and not test.anonymous
    return type(test).__name__, " ".join(test.listeners) if named else None, ", ".join(test.stimuli)


def said(result, words):
    return any(words in note for note in result.notes)


def wins(test):
    """How often each stimulus was chosen over each other."""
    found = {}
    for _, a, b, wins_a, wins_b in rows(test):
        for pair, times in (((a, b), wins_a), ((b, a), wins_b)):
            found[">".join(pair)] = found.get(">".join(pair), 0) + times
    return {pair: times for pair, times in found.items() if times}
