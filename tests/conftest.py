import logging
import os
import signal

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # before NumPy loads

import pytest
from hypothesis import HealthCheck, settings

from bilstm_parser import native

from support import DEV, TRAIN, bparse, small_flags

# A shell starts background jobs with SIGINT ignored, which the commands under test would inherit.
signal.signal(signal.SIGINT, signal.default_int_handler)

_QUIET = {"deadline": None, "database": None, "suppress_health_check": list(HealthCheck)}
settings.register_profile("seeded", derandomize=True, max_examples=100, **_QUIET)
settings.register_profile("fuzz", max_examples=3_000, derandomize=False, **_QUIET)  # make fuzz
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _library_logging():
    """The command line adds a log handler, which must not outlive a test."""
    logger = logging.getLogger("bilstm_parser")
    yield
    logger.handlers = logger.handlers[:1]
    logger.setLevel(logging.NOTSET)


@pytest.fixture(scope="session")
def model_file(tmp_path_factory):
    """A small gbmin model, trained on the sample."""
    path = tmp_path_factory.mktemp("model") / "model"
    flags = "--epochs", 6, "--lr", 0.02, *small_flags()
    bparse("train", "--train", TRAIN, "--dev", DEV, "--model", path, *flags)
    return path


@pytest.fixture
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def biaffine_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("biaffine") / "model"
    flags = "--epochs", 8, "--lr", 0.02, "--batch-size", 8, *small_flags("biaffine")
    bparse("train", "--train", TRAIN, "--dev", DEV, "--model", path, *flags)
    return path


@pytest.fixture(params=["portable", "neon-dot", "avx2", "avx512", "avx512-vnni", "amx"])
def kernels(request):
    usual = native.kernels()
    if not native.use_kernels(request.param):
        pytest.skip(f"this processor has no {request.param}")
    yield
    native.use_kernels(usual)
