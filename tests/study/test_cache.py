import numpy as np

from percepcore import config
from percepcore.study import cache


@cache.remember
def result(name, size):
    # It weighs its size, but takes no memory.
    return np.broadcast_to(np.uint8(0), size)


def test_large_results_push_each_other_out_but_not_a_small_one():
    third = int(config.cache_bytes() / 3)
    small, large = result("verdict", 100_000), result("first", third)
    assert result("first", third) is large
    for name in "abc":
        result(name, third)
    assert result("verdict", 100_000) is small
    assert result("first", third) is not large


def test_forgetting_leaves_no_result_of_any_size():
    sizes = (10, 10 * cache.SMALL_BYTES)
    before = [result("mine", size) for size in sizes]
    cache.forget_all()
    assert not any(result("mine", size) is old for size, old in zip(sizes, before, strict=True))
