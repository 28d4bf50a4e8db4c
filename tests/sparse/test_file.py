import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import percepcore as pc
from benchmarks.simulated_sparse import as_study
from percepcore.sparse import model_from_json, model_to_json
from tests.sparse.made import DESIGNED, designed, linear

VERSION_1 = Path(__file__).with_name("model_version_1.json")


def test_a_version_1_file_opens_and_predicts():
    """Users keep such files for years: never rewrite this one. It holds 1 + 2 A + 1.5 A B + 3 ln(Loudness)."""
    model = pc.load_model(VERSION_1)
    table = model.assess(pd.DataFrame({"Loudness": [np.e, 100], "A": ["high", "low"], "B": "low"}))
    assert list(table["prediction"]) == pytest.approx([4.5, 0.5 + 3 * np.log(100)])
    assert list(table["high"] - table["low"]) == pytest.approx([1, 1]) and list(table["outside"]) == [False, True]
    assert model.audio["full_scale_db"] == 100 and model.inputs["Loudness"].unit == "sone"


@pytest.mark.parametrize(
    "asked",
    [
        DESIGNED,
        {"alpha": 0},
        {"include": np.array(["gappy"]), "signs": {"A": np.int64(1)}, "seed": np.int64(1), "recipe": "paper"},
        {"groups": {f"s{i}": i % 5 for i in range(32)}, "standard_first": np.False_},
    ],
)
def test_a_saved_model_gives_the_same_answers_and_names_no_stimulus(tmp_path, asked):
    scores, metrics = designed()
    model = pc.validate_sparse(scores, metrics, **asked, shuffles=19, resamples=0).model
    pc.save_model(model, tmp_path / "model.json")
    opened = pc.load_model(tmp_path / "model.json")
    pd.testing.assert_frame_equal(opened.assess(metrics), model.assess(metrics), check_exact=True)
    assert model_to_json(opened) == model_to_json(model) and '"s1"' not in model_to_json(model)


def test_a_model_without_terms_travels_too():
    x, y = linear()
    model = model_from_json(model_to_json(pc.fit_sparse(*as_study(x[:, :1], y), signs={"m0": -1})))
    assert not model.terms and model.predict(pd.DataFrame(index=["new"])).item() == pytest.approx(y.mean())


@pytest.mark.parametrize("text", [b"", b"[]", b"{}", b"\x80\x04K\x01.", b"[" * 100_000, b'{"format": NaN}'], ids=len)
def test_other_files_are_refused(text):
    with pytest.raises(pc.DataError, match=r"“notes\.json” is not a percepcore model file"):
        model_from_json(text, "notes.json")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 2}, "Update percepcore"),
        ({"intercept": "1"}, "damaged at “\\$.intercept”"),
        ({"intercept": float("inf")}, "not a percepcore model"),
        ({"inputs": {}}, "disagree on"),
        ({"whitening": [[1.0]]}, "whitening"),
    ],
)
def test_damage_is_named(change, message):
    with pytest.raises(pc.DataError, match=message):
        model_from_json(json.dumps(json.loads(VERSION_1.read_bytes()) | change))


def test_an_absent_file_is_named(tmp_path):
    with pytest.raises(pc.DataError, match="cannot be opened"):
        pc.load_model(tmp_path / "absent.json")
