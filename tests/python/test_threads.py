"""The GIL, and Ctrl-C."""

import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import ringmill as rm


def test_threads_share_plans_and_keys(device):
    def work(seed):
        x = np.random.default_rng(seed % 2).integers(0, 256, (8, 1024), np.uint8)
        return rm.ntt(x, "babybear", device=device).tobytes(), rm.commit(x, device=device)

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, range(16))) == [work(0), work(1)] * 8


@pytest.mark.parametrize(
    "endless",
    [
        lambda: rm.commit(Path("/dev/zero"), device="cpu"),
        lambda: rm.gfn.sieve(17, range(10**6, 2 * 10**6), 2**62, device="cpu"),
        lambda: rm.gfn.search(16, [1000002, 1000004], device="cpu"),
    ],
)
def test_another_thread_runs_and_can_interrupt(endless):
    threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        endless()


def test_an_interrupted_test_resumes(tmp_path):
    notices = []
    for _ in range(2):
        sent = []

        def interrupt(done, total, sent=sent):
            if done and not sent:
                sent.append(signal.raise_signal(signal.SIGINT))

        with pytest.raises(KeyboardInterrupt):
            rm.gfn.test(14, 1000002, stem=tmp_path / "g", on_progress=interrupt, on_notice=notices.append, device="cpu")
    assert [notice.split(" at ")[0] for notice in notices] == ["Resuming from a checkpoint"]
