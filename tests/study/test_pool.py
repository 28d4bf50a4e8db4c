import threading

import pytest

from percepcore.study.pool import Pool


def give_up():
    raise TimeoutError


def test_a_full_pool_makes_a_job_wait_until_another_leaves():
    pool = Pool(2)
    pool.take_turn("a", give_up)
    pool.take_turn("b", give_up)
    with pytest.raises(TimeoutError):
        pool.take_turn("c", give_up)
    pool.leave("a")
    pool.take_turn("c", give_up)


def test_a_long_job_lets_a_waiting_one_through_at_its_next_check_in():
    pool, order, queued = Pool(1), [], threading.Event()

    def short():
        pool.take_turn("short", queued.set)
        order.append("short")
        pool.leave("short")

    pool.take_turn("long", give_up)
    thread = threading.Thread(target=short)
    thread.start()
    queued.wait()
    pool.take_turn("long", lambda: None)
    order.append("long")
    thread.join()
    assert order == ["short", "long"]
