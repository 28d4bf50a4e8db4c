"""The example's sounds, and the tables that are kept for them."""

import numpy as np
import pandas as pd
import pytest

from percepcore.examples import sounds as example


@pytest.mark.parametrize(
    ("machine", "load"), [(example.RATED, example.rated_sounds), (example.UNRATED, example.unrated_sounds)]
)
def test_the_kept_tables_are_what_the_code_computes(machine, load):
    sounds, metrics, design = load()
    fresh = example.measure_anew(machine)
    assert [sound.name for sound in sounds] == fresh.index.tolist() == design.index.tolist()
    assert fresh.columns.equals(metrics.table.columns) and len(design.drop_duplicates()) == 16
    # Processors round single precision differently, so a value near 0 is judged against its column.
    assert ((fresh - metrics.table).abs() <= 1e-3 * fresh.abs().max()).all(axis=None)


def test_each_factor_moves_its_own_metric():
    _, metrics, design = example.rated_sounds()
    table = metrics.table[["Loudness", "Roughness", "Tone-to-noise ratio", "Sharpness"]]
    effects = pd.DataFrame(np.where(design == "high", 1, -1), design.index, design.columns).T @ table
    assert effects.idxmax().tolist() == ["F1", "F2", "F3", "F4"]
