import sys
from itertools import product

import numpy as np
from numba.core.dispatcher import Dispatcher

import percepcore.measures as pc
from percepcore.measures.comparison import EXTRAS, MEASURES
from percepcore.measures.mappings import MAPPINGS
from percepcore.measures.noise import noises_for
from tests.measures.made import metrics_from, pool, rated


def compiled():
    """Every signature of every kernel that measures can reach."""
    modules = [module for name, module in sys.modules.items() if name.startswith("percepcore.measures.")]
    kernels = {item for module in modules for item in vars(module).values() if isinstance(item, Dispatcher)}
    return {(kernel.__name__, signature) for kernel in kernels for signature in kernel.signatures}


def test_nothing_is_left_to_compile_after_warming():
    pc.warm_up()
    warmed = compiled()
    rng = np.random.default_rng(0)
    studies = [pool(0, n, m, gaps) for n, m, gaps in [(3, 1, 0), (12, 5, 0.2), (370, 2, 0), (1100, 2, 0.1)]]
    studies.append((rated(rng.normal(size=(5, 8)), "median"), metrics_from(rng.normal(size=(8, 2)))))
    for data in studies:
        for mapping, by in product(MAPPINGS, MEASURES):
            comparison = pc.compare(*data, mapping, extras=EXTRAS if by == "rmse" and len(data[0].table) < 99 else ())
            pc.tied_for_best(comparison, by)
            comparison.curve("0")
        for noise in noises_for(data[0]):
            pc.monte_carlo(*data, 3, noise=noise)
            pc.rho_draws(*data, ["0"], 1, noise=noise)
        pc.luck_line(*data, "spearman")
        pc.rank_ranges(*data, 2)
        pc.straighten(*data, "0")
    assert compiled() == warmed
    # Tests share a process, so a signature that an earlier test reached would hide among the warmed ones.
    names = sorted(name for name, _ in warmed)
    assert names == sorted([*set(names), "_add"]), "only the tally has two precisions"
