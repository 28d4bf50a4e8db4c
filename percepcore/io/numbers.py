"""What each distinct text of a table is: a number, a gap or a word."""

import re
import unicodedata
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

GAP, NUMBER, DOUBTFUL, WORD = range(4)
"""``DOUBTFUL`` is a number such as 1,234, when nothing tells a decimal mark from a thousands mark."""

GAPS = (
    r"(?i)^(|n[./]?a\.?|<na>|[+-]?nan|null|none|missing|[-–—.?]|--+|[+-]?inf(inity)?|-?∞"
    r"|#(n/a|nv|div/0!|value!|wert!|ref!|num!|name\?|null!))$"
)
PLAIN = r"^[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?$"
EITHER = r"^[+-]?[1-9]\d{0,2}[.,]\d{3}$"
DRESSED = r"^[\pN\pZ+\-−–.．,'’%eE]*\pN[\pN\pZ.,'’%]*$|^-?\d+ *[-–:=(] *\pL|\pL \(-?\d+\)$"
GROUPED = re.compile(r"([+-]?[1-9]\d{0,2}([ '’.,])\d{3}(?:\2\d{3})*)(?:(?!\2)([.,]\d+))?")
LABELLED = re.compile(r"(-?\d+)(?: +[-:=] +| *[:=] +| +\()[^\W\d]\D*|\D+ \((-?\d+)\)")
"""A survey's scale points: "4 - Good", "Good (4)"."""


@dataclass(frozen=True, eq=False)
class Numbers:
    values: np.ndarray
    """NaN unless the text is a number."""
    kinds: np.ndarray
    decimal: str
    """The decimal mark, or "" if the table does not show it."""


def read_numbers(words: pa.Array, decimal: str | None, separator: str = "") -> Numbers:
    """``decimal`` only settles numbers such as 1,234 and 1.234. Every other number shows its own mark."""
    kinds = np.full(len(words), NUMBER, dtype=np.int8)
    rest = np.flatnonzero(~_matches(words, PLAIN))
    others = words.take(rest)
    kinds[rest] = np.where(_matches(others, GAPS), GAP, WORD)
    dressed = np.zeros(len(words), dtype=bool)
    dressed[rest] = _matches(others, DRESSED)
    if dressed.any():
        bare = pa.array(map(_undress, words.filter(dressed).to_pylist()), pa.string())
        kinds[dressed] = np.where(_matches(bare, PLAIN), NUMBER, WORD)
        words = pc.replace_with_mask(words, dressed, bare)

    numeric = np.flatnonzero(kinds == NUMBER)
    texts = words.take(numeric)
    commas = pc.match_substring(texts, ",").to_numpy(zero_copy_only=False)
    thousands = np.zeros(len(texts), dtype=bool)
    if commas.any() or decimal in (",", ""):
        either = _matches(texts, EITHER)
        if decimal is None:
            points = pc.match_substring(texts, ".").to_numpy(zero_copy_only=False)
            decimal = _decimal_mark(commas, points, either, separator)
        thousands = either & (commas != (decimal == ","))
        kinds[numeric[either]] = NUMBER if decimal else DOUBTFUL
        texts = pc.replace_substring(texts, ",", ".")
    found = texts.cast(pa.float64()).to_numpy()
    values = np.full(len(words), np.nan)
    values[numeric] = found
    values[numeric[thousands]] = np.round(1000 * found[thousands])
    kinds[np.isinf(values)] = GAP
    values[kinds != NUMBER] = np.nan
    return Numbers(values, kinds, "." if decimal is None else decimal)


def _decimal_mark(commas: np.ndarray, points: np.ndarray, either: np.ndarray, separator: str) -> str:
    """The mark of most plain numbers, unless that would make thousands of others: those are never guessed."""
    lead = int((commas & ~either).sum()) - int((points & ~either).sum())
    if lead > 0 or (lead == 0 and separator == ";"):
        return "" if (points & either).any() else ","
    return "" if (commas & either).any() else "."


def _undress(word: str) -> str:
    """Without thousands marks, a per cent sign, typographic signs or a label."""
    word = unicodedata.normalize("NFKC", word).replace("−", "-").replace("–", "-").removesuffix("%").strip()
    if labelled := LABELLED.fullmatch(word):
        return labelled[1] or labelled[2]
    if not re.match(EITHER, word) and (grouped := GROUPED.fullmatch(word)):
        return grouped[1].replace(grouped[2], "") + (grouped[3] or "")
    return word


def _matches(words: pa.Array, pattern: str) -> np.ndarray:
    return pc.match_substring_regex(words, pattern).to_numpy(zero_copy_only=False)
