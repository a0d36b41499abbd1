"""Threads, the GIL and fork."""

import multiprocessing
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import shoal

pytestmark = pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")


def sorts_rightly(seed, device=None):
    a = np.random.default_rng(seed).integers(0, 1000, 200_000)
    return np.array_equal(shoal.argsort(a, threads=2, device=device), np.argsort(a, kind="stable"))


def test_threads_sort_at_once():
    with ThreadPoolExecutor(8) as pool:
        assert all(pool.map(sorts_rightly, range(16)))


SPIN = "__global__ void spin(volatile int *x, int n) { while (n--) *x += 1; }"


@pytest.mark.parametrize("work", ["sort", "argsort", "lexsort", "launch"])
def test_the_gil_is_released(work):
    a = np.random.default_rng(1).random(1 << 18)
    spin = shoal.compile(SPIN).kernel()
    call = {
        "sort": lambda: shoal.sort(a, in_place=True, threads=1),
        "argsort": lambda: shoal.argsort(a, threads=1),
        "lexsort": lambda: shoal.lexsort([a], threads=1),
        "launch": lambda: spin.launch(np.zeros(1, np.int32), 1 << 20, items=1),
    }[work]
    started, has_run = threading.Event(), []
    other = threading.Thread(target=lambda: has_run.append(started.wait()))
    interval = sys.getswitchinterval()
    # With no switches by time, the other thread runs only if a call gives up the GIL.
    sys.setswitchinterval(1000)
    try:
        other.start()
        started.set()
        deadline = time.monotonic() + 120
        while not has_run and time.monotonic() < deadline:
            call()
        assert has_run
    finally:
        sys.setswitchinterval(interval)
        other.join()


def test_the_cpu_works_after_fork():
    assert sorts_rightly(0)
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert pool.map_async(sorts_rightly, range(4)).get(60) == [True] * 4


def test_a_used_driver_fails_after_fork():
    if len(shoal.devices()) == 1:
        pytest.skip("there is no OpenCL or CUDA device")
    device = shoal.devices()[1]
    assert sorts_rightly(0, device)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        pending = pool.apply_async(sorts_rightly, (1, device))
        with pytest.raises(shoal.Error, match="fork"):
            pending.get(60)
