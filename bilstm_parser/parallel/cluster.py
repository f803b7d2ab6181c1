"""A Dask cluster as an executor."""

import logging
import pkgutil
import threading
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Executor, Future
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

from distributed import Client, KilledWorker
from distributed.comm import get_address_host_port

from bilstm_parser import __version__
from bilstm_parser.errors import ConfigError, TrainingError, quote
from bilstm_parser.parallel.malloc import keep_freed_memory

_SECONDS_BETWEEN_CHECKS, _CHECKS_BETWEEN_WARNINGS = 5.0, 12
log = logging.getLogger(__name__)


class _Cluster(Executor):
    def __init__(self, client: Client) -> None:
        self._client = client
        # Not pure: a task writes files, so Dask must not answer it from an earlier result.
        self._executor = client.get_executor(pure=False)

    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        if self._client.status != "running":
            raise CancelledError
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")  # a fold, which is sent once
            # As one object, or Dask would search the arguments for tasks of its own.
            future: Future[Any] = self._executor.submit(partial(_on_worker, fn, *args, **kwargs))
        return future


def _on_worker(fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
    keep_freed_memory()
    return fn(*args, **kwargs)


@contextmanager
def cluster(address: str) -> Iterator[Executor]:
    for name in ("distributed", "distributed.client"):  # they log their errors as tracebacks
        logging.getLogger(name).setLevel(logging.CRITICAL)
    with _connect(address) as client:
        _check_installed(client)
        finished = threading.Event()
        threading.Thread(target=_watch, args=(client, address, finished), daemon=True).start()
        try:
            yield _Cluster(client)
        except CancelledError:
            raise TrainingError(
                f"lost the scheduler at {address}; start it again, and repeat the command"
            ) from None
        except KilledWorker:
            raise TrainingError(
                "a task killed several workers; see their logs for a lack of memory or of a package"
            ) from None
        finally:
            finished.set()


def _watch(client: Client, address: str, finished: threading.Event) -> None:
    """Dask waits for workers without a word, so say it for as long as there are none."""
    empty_checks = 0
    while not finished.is_set():
        with suppress(Exception):  # the waiting task reports a lost scheduler
            if client.nthreads():
                empty_checks = 0
            else:
                if empty_checks % _CHECKS_BETWEEN_WARNINGS == 0:
                    log.warning(f"{address} has no workers; waiting until one is started")
                empty_checks += 1
        finished.wait(_SECONDS_BETWEEN_CHECKS)


def _connect(address: str) -> Client:
    example = "give the address that `dask scheduler` prints, such as tcp://HOST:8786"
    try:
        # Checked first: a client that fails on its address takes a minute to close.
        if not all(get_address_host_port(address)):
            raise ValueError("it needs a host and a port")
        log.info(f"connecting to {address}")
        return Client(address, set_as_default=False)
    except (ValueError, TypeError) as error:
        raise ConfigError(f"--scheduler {quote(address)}: {error}; {example}") from None
    except OSError:
        raise TrainingError(f"no Dask scheduler answers at {address}; {example}") from None


def _check_installed(client: Client) -> None:
    """Or the first task would end a worker. The probe itself needs only the standard library."""
    probe = pkgutil.resolve_name, "bilstm_parser:__version__"
    try:
        found = {client.run_on_scheduler(*probe), *client.run(*probe).values()}
    except ImportError:
        found = {"none"}
    if others := found - {__version__}:
        raise TrainingError(
            f"the scheduler and every worker need bparse {__version__}, but one has {min(others)}; "
            "install it there"
        )
