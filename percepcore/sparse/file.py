"""The model file: plain JSON with a format version. Opening one runs nothing that it holds."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

lazy import jsonschema

from percepcore.data import DataError, listing, quote
from percepcore.data.limits import check_limit
from percepcore.data.transforms import TRANSFORMS
from percepcore.sparse.model import HeldOut, Model
from percepcore.sparse.terms import Input, Part, Term

FORMAT, VERSION = "percepcore model", 1
MAX_CHARACTERS = 50_000_000
FIX = "Download it again from the Sparse model builder."


def _record(**fields: Any) -> dict[str, Any]:
    return {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}


def _array(items: Any, **more: Any) -> dict[str, Any]:
    return {"type": "array", "items": items, **more}


TEXT, FLAG, OBJECT = {"type": "string"}, {"type": "boolean"}, {"type": "object"}
NUMBER = {"type": "number", "minimum": -1e200, "maximum": 1e200}
SIZE = NUMBER | {"minimum": 0}
PART = _record(
    input=TEXT,
    transforms=_array({"enum": list(TRANSFORMS)}, maxItems=10),
    middle=NUMBER,
    half_range=NUMBER | {"exclusiveMinimum": 0},
)
INPUT = _record(
    **dict.fromkeys(["low", "high", "mean", "lower_quartile", "upper_quartile"], NUMBER),
    unit=TEXT,
    levels=_array(TEXT, maxItems=2, **{"not": {"minItems": 1, "maxItems": 1}}),
)
SCHEMA = _record(
    terms=_array(_record(name=TEXT, parts=_array(PART, minItems=1), coefficient=NUMBER, mean=NUMBER, had_gaps=FLAG)),
    intercept=NUMBER,
    penalty=SIZE,
    inputs={"type": "object", "additionalProperties": INPUT},
    stimuli=SIZE | {"type": "integer"},
    whitening=_array(_array(NUMBER)),
    held_out=_record(r2=NUMBER, rmse=SIZE, p_value=SIZE, reliable=FLAG, half_width=SIZE) | {"type": ["object", "null"]},
    name=TEXT,
    score_label=TEXT,
    high_means=TEXT,
    simulated=FLAG,
    settings=OBJECT,
    audio=OBJECT | {"properties": {"caveat": TEXT}},
)


def model_to_json(model: Model) -> str:
    """The notes stay behind: they can name stimuli, and a model is often passed on without its data."""
    content = {"format": FORMAT, "version": VERSION, **asdict(model)}
    del content["notes"]
    return json.dumps(content, indent=1, ensure_ascii=False, allow_nan=False)


def model_from_json(text: str | bytes, name: str = "model file") -> Model:
    """``name`` is for messages."""
    check_limit(len(text), MAX_CHARACTERS, f"characters in {quote(name)}", FIX)
    try:
        content = json.loads(text)
        # Writing it back refuses what Python reads but JSON or UTF-8 cannot hold, such as NaN.
        json.dumps(content, ensure_ascii=False, allow_nan=False).encode()
    except ValueError, RecursionError:
        content = None
    if not isinstance(content, dict) or content.pop("format", None) != FORMAT:
        raise DataError(f"{quote(name)} is not a percepcore model file. {FIX}")
    if (version := content.pop("version", None)) != VERSION:
        raise DataError(
            f"{quote(name)} has format version {quote(version)}, and this percepcore reads version {VERSION}. "
            "Update percepcore."
        )
    if error := next(jsonschema.Draft202012Validator(SCHEMA).iter_errors(content), None):
        raise DataError(f"{quote(name)} is damaged at {quote(error.json_path)}: {quote(error.message)}. {FIX}")
    model = _model(content)
    if fault := _fault(model):
        raise DataError(f"{quote(name)} is damaged: {fault}. {FIX}")
    return model


def save_model(model: Model, path: str | Path) -> None:
    Path(path).write_text(model_to_json(model), encoding="utf-8")


def load_model(path: str | Path) -> Model:
    try:
        return model_from_json(Path(path).read_bytes(), Path(path).name)
    except OSError as error:
        raise DataError(f"{quote(path)} cannot be opened ({error.strerror}). Check the path.") from None


def _model(content: dict[str, Any]) -> Model:
    terms = []
    for term in content["terms"]:
        parts = tuple(Part(**part | {"transforms": tuple(part["transforms"])}) for part in term["parts"])
        terms.append(Term(**term | {"parts": parts}))
    built: dict[str, Any] = {
        "terms": tuple(terms),
        "inputs": {name: Input(**seen | {"levels": tuple(seen["levels"])}) for name, seen in content["inputs"].items()},
        "whitening": tuple(map(tuple, content["whitening"])),
        "held_out": content["held_out"] and HeldOut(**content["held_out"]),
    }
    return Model(**content | built)


def _fault(model: Model) -> str:
    """What the schema cannot see."""
    size = len(model.terms)
    if odd := {part.input for term in model.terms for part in term.parts} ^ set(model.inputs):
        return f"its terms and its inputs disagree on {listing(sorted(odd))}"
    if len({term.name for term in model.terms}) < size:
        return "two terms have the same name"
    if model.whitening and {len(model.whitening), *map(len, model.whitening)} != {size}:
        return "its whitening does not have a row and a column for each term"
    if odd := {name for name, seen in model.inputs.items() if not seen.low < seen.high}:
        return f"the range of {listing(sorted(odd))} is empty"
    return ""
