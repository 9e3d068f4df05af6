"""The GIL, Ctrl-C, and other processes."""

import copy
import multiprocessing
import pickle
import signal
import subprocess
import sys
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


def test_a_forked_child_has_its_own_threads():
    x = np.ones((64, 4096), np.uint32)
    expected = rm.ntt(x, "babybear", device="cpu")
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert np.array_equal(pool.apply_async(rm.ntt, (x, "babybear"), {"device": "cpu"}).get(60), expected)


def test_what_describes_work_can_be_sent_to_another_process():
    for each in (rm.Field("babybear"), rm.Extension("goldilocks", 2, np.int64(7)), rm.Ntt(rm.Field(17))):
        assert pickle.loads(pickle.dumps(each)) == copy.deepcopy(each) == each
    key = rm.CommitKey(preset="fermat", seed=bytes(range(32)), device="cpu")
    assert pickle.loads(pickle.dumps(key)).commit(b"abc") == key.commit(b"abc")


@pytest.mark.parametrize(
    "call", ["ntt(x, 65537", "commit(x", "gfn.test(8, 1000002, on_progress=lambda *_: sum(range(999))"]
)
def test_python_can_end_while_a_daemon_thread_works(call):
    script = f"""
import threading, time, numpy, ringmill
x = numpy.ones((64, 4096), numpy.uint8)
def work():
    while True:
        ringmill.{call}, device="cpu")
threading.Thread(target=work, daemon=True).start()
time.sleep(0.3)
"""
    ended = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=60)
    assert (ended.returncode, ended.stderr) == (0, "")
