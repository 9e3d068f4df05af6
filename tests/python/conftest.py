"""Tests of the installed module. $RINGMILL_TEST_DEVICES names the devices for host arrays, by default the CPU."""

import os
import signal

import pytest
from hypothesis import HealthCheck, settings

FULL = "RINGMILL_TEST_FULL" in os.environ
DEVICES = os.environ.get("RINGMILL_TEST_DEVICES", "cpu").split(",")

settings.register_profile(
    "ringmill",
    deadline=None,
    derandomize=True,
    database=None,
    max_examples=300 if FULL else 40,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("ringmill")

# A shell starts a background job with Ctrl-C ignored, and the tests that interrupt endless work would then never end.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(params=DEVICES, scope="session")
def device(request):
    return request.param
