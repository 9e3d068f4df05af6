"""Measures what a user waits for: a process's first call, and how time grows with the work.

usage: python bench/waiting.py [DEVICE]     It prints a line of JSON for each case, in seconds by the wall clock.
"""

import json
import multiprocessing
import os
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import numpy as np

import ringmill as rm

Work = Callable[[], object]


def ones(count: int) -> np.typing.NDArray[np.uint64]:
    return np.ones((count, 2**20), np.uint64)


def small_tests(count: int) -> object:
    return rm.gfn.search(10, [10**9 - 2 * i for i in range(count)])


def seconds(work: Work) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def first_call(work: Work) -> float:
    """In a new process, once the driver has started."""
    rm.bit_reverse(np.zeros((0, 1), np.uint32), 17)
    return seconds(work)


def measure_first_calls() -> None:
    cases: dict[str, Work] = {
        "commit/default/2^10": partial(rm.commit, bytes(2**10)),
        "commit/default/2^24": partial(rm.commit, bytes(2**24)),
        "commit/zpu/2^24": partial(rm.commit, bytes(2**24), preset="zpu"),
        "ntt/goldilocks/2^20": partial(rm.ntt, ones(1), "goldilocks"),
        "ntt/babybear/2^20": partial(rm.ntt, ones(1).astype(np.uint32), "babybear"),
        "extend/goldilocks/2^20": partial(rm.extend, ones(1), "goldilocks", 2),
        "evaluate/goldilocks/2^20": partial(rm.evaluate, ones(1), [2, 3], "goldilocks"),
    }
    for name, work in cases.items():
        with tempfile.TemporaryDirectory() as cache:
            os.environ.update(RINGMILL_CACHE_DIR=cache, CUDA_CACHE_DISABLE="1")
            for state in ("cold", "warm"):
                with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
                    taken = process.submit(first_call, work).result()
                print(json.dumps({"case": f"first-call/{name}/{state}", "seconds": round(taken, 3)}), flush=True)


def measure_growth() -> None:
    cases: dict[str, Callable[[int], Work]] = {
        "commit/400MiB": lambda times: partial(rm.commit, ones(50 * times).view(np.uint8).ravel()),
        "ntt/goldilocks/2^20x32": lambda times: partial(rm.ntt, x := ones(32 * times), "goldilocks", out=x),
        "evaluate/goldilocks/2^20x32": lambda times: partial(rm.evaluate, ones(32 * times), 5, "goldilocks"),
        "gfn/10/512-numbers": lambda times: partial(small_tests, 512 * times),
    }
    for name, sized in cases.items():
        once, tenfold = (min(map(seconds, [sized(times)] * 3)) for times in (1, 10))
        line = {"case": f"growth/{name}", "seconds": round(once, 4), "ten_times_takes": round(tenfold / once, 1)}
        print(json.dumps(line), flush=True)


if __name__ == "__main__":
    if len(sys.argv) > 1:
        os.environ["RINGMILL_DEVICE"] = sys.argv[1]
    measure_growth()
    measure_first_calls()
