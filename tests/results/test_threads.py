"""Every change to a shared Sums or Window, and every snapshot, is atomic."""

import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from lsfit import Sums, Window


@pytest.fixture(autouse=True)
def switch_threads_often():
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    yield
    sys.setswitchinterval(interval)


def in_four_threads(work, meanwhile=lambda: None):
    with ThreadPoolExecutor(4) as pool:
        jobs = [pool.submit(work, thread) for thread in range(4)]
        while not all(job.done() for job in jobs):
            meanwhile()
        for job in jobs:
            job.result()


def test_no_add_is_lost():
    sums = Sums()

    def work(thread):
        for x in range(25_000):
            sums.add(x, thread)

    in_four_threads(work, lambda: Sums.from_json(sums.to_json()))
    assert (sums.n, sums.sum_x, sums.sum_y) == (100_000, 4 * sum(range(25_000)), 6 * 25_000)


def test_no_other_change_is_lost():
    sums, one = Sums(), Sums()
    one.add(1, 1)

    def work(thread):
        for _ in range(1000):
            sums.extend([2, 3], [5, thread])
            sums.__iadd__(one)
            sums.remove(2, 5)
            sums.__isub__(one)

    in_four_threads(work)
    assert (sums.n, sums.sum_x, sums.sum_y) == (4000, 12_000, 6000)


@pytest.mark.parametrize(("extent", "held"), [({"size": 50}, 50), ({"span": 10}, 40)])
def test_a_shared_window(extent, held):
    window = Window(**extent)

    def work(thread):
        for x in range(4000):
            window.add(x, 2 * x + 1)

    def snapshot():
        assert len(Window.from_json(window.to_json())) <= held

    in_four_threads(work, snapshot)
    assert (len(window), window.fit().coefficients) == (held, (1, 2))
    assert Window.from_json(window.to_json()).fit().sums == window.fit().sums
