"""Times rm.ntt on PyTorch's and CuPy's arrays, on a side stream. It prints lines as `ringmill bench --json` does."""

import json
import statistics
import time
from collections.abc import Callable
from typing import Any

import cupy
import numpy as np
import torch

import ringmill as rm


def device_microseconds(work: Callable[[], object], stream: Any) -> float:
    """The median between events, after a warm-up."""
    on = cupy.cuda.Stream.from_external(stream)
    events = [cupy.cuda.Event() for _ in range(102)]
    for event in events:
        work()
        event.record(on)
    events[-1].synchronize()
    return 1e3 * float(statistics.median(map(cupy.cuda.get_elapsed_time, events[50:-1], events[51:])))


def host_microseconds(work: Callable[[], object]) -> float:
    """The median over runs of 100 calls, which are too few to fill the driver's queue."""
    runs = []
    for _ in range(51):
        cupy.cuda.runtime.deviceSynchronize()
        start = time.perf_counter()
        for _ in range(100):
            work()
        runs.append((time.perf_counter() - start) * 1e4)
    return statistics.median(runs)


def measure(library: str, there: Callable[[Any], Any], back: Callable[[Any], Any], stream: Any) -> None:
    for field, dtype in (("goldilocks", np.uint64), ("babybear", np.uint32)):
        for log_size, count in ((20, 128), (10, 1)):
            host = np.random.default_rng(1).integers(0, 2**30, (count, 2**log_size), dtype)
            x = there(host)

            def transform(out: Any = x, x: Any = x, field: str = field) -> Any:
                return rm.ntt(x, field, output_order="bit-reversed", out=out)

            expected = rm.ntt(host[-1], field, output_order="bit-reversed", device="cpu")
            checked = bool(np.array_equal(back(transform()[-1]), expected))
            for form, work in (("", transform), ("/new-array", lambda: transform(None))):
                us = device_microseconds(work, stream) if count > 1 else host_microseconds(work)
                case = f"python/{library}/ntt/{field}/2^{log_size}x{count}/nr{form}{'' if count > 1 else '/host-time'}"
                print(json.dumps({"case": case, "us": round(us, 2), "checked": checked}))


if __name__ == "__main__":
    with torch.cuda.stream(side := torch.cuda.Stream()):
        measure("torch", lambda x: torch.from_numpy(x).cuda(), lambda x: x.cpu().numpy(), side)
    with cupy.cuda.Stream(non_blocking=True) as other:
        measure("cupy", cupy.asarray, cupy.asnumpy, other)
