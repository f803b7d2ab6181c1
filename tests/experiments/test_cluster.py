"""A real Dask scheduler and its workers, on loopback."""

import json
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from types import SimpleNamespace

import psutil
import pytest
from distributed import Client

from grids import does_job, finished, outcomes, planned, wait_for, write_grid
from support import BPARSE, DEV, TEST, TRAIN, bparse, bparse_process

pytestmark = pytest.mark.usefixtures("own_folder")
LOOPBACK = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"


@contextmanager
def started(*command, **options):
    with subprocess.Popen(list(map(str, command)), **options) as process:
        try:
            yield process
        finally:
            process.kill()


@pytest.fixture
def cluster(tmp_path_factory, request):
    home = tmp_path_factory.mktemp("cluster")  # not the driver's working folder
    contact = home / "scheduler.json"
    with ExitStack() as stack:

        def dask(*arguments):
            command = sys.executable, "-m", "dask", *arguments, *LOOPBACK
            return stack.enter_context(started(*command, "--scheduler-file", contact, cwd=home))

        scheduler = dask("scheduler", "--port", 0)
        flags = "--nthreads", getattr(request, "param", 1), "--no-nanny", "--local-directory", home
        workers = [dask("worker", *flags) for _ in range(2)]
        wait_for(lambda: contact.exists() and contact.read_text().rstrip().endswith("}"))
        address = json.loads(contact.read_text())["address"]
        yield SimpleNamespace(flag=("--scheduler", address), scheduler=scheduler, workers=workers)


def frozen_in_mid_run(cluster, folder):
    """The worker that has this run, and the run's process, stopped after its first epoch."""
    wait_for((folder / "epochs.jsonl").exists)
    for worker in cluster.workers:
        for run in psutil.Process(worker.pid).children():
            if does_job(run, folder):
                run.suspend()
                assert not (folder / "result.json").exists()
                return worker, run
    pytest.fail("the run ended too soon")


def wait_for_running_tasks(cluster, count):
    def running(dask_worker):
        return len(dask_worker.active_threads)

    with Client(cluster.flag[1], set_as_default=False) as client:
        wait_for(lambda: sum(client.run(running).values()) == count)


def test_a_cluster_that_loses_a_worker_gives_the_local_results(tmp_path, cluster):
    grid = write_grid(tmp_path, {"tags": "predicted", "epochs": 30}, seeds=[1, 2])
    bparse(*grid, "--out", "local", "--jobs", 2)
    folder = planned(*grid, "--out", tmp_path / "out")["toy/gbmin/1"]
    with started(*BPARSE, *grid, "--out", "out", *cluster.flag) as driver:
        worker, run = frozen_in_mid_run(cluster, folder)
        worker.kill()
        worker.wait()
        run.resume()
        assert driver.wait(200) == 0
    assert len(outcomes(tmp_path / "local")) == 2
    assert outcomes(tmp_path / "out") == outcomes(tmp_path / "local")


# Two threads each, since Dask may give the new task to the worker that still has the old one.
@pytest.mark.parametrize("cluster", [2], indirect=True)
def test_a_new_driver_waits_for_the_run_that_a_killed_one_left_and_reports_a_lost_scheduler(
    tmp_path, cluster
):
    out = tmp_path / "out"
    grid = *write_grid(tmp_path, {"epochs": 30}), "--out", out
    folder = planned(*grid)["toy/gbmin/1"]
    with started(*BPARSE, *grid, *cluster.flag):
        _, run = frozen_in_mid_run(cluster, folder)
    before, begun = finished(out), (folder / "task.json").stat().st_mtime_ns
    with started(*BPARSE, *grid, *cluster.flag, stderr=subprocess.PIPE, text=True) as driver:
        assert driver.stderr.readline() == "grid: 1 of 1 run to do\n"
        wait_for_running_tasks(cluster, 2)  # the new one, beside the one that was left
        run.resume()
        assert driver.wait(200) == 0
    assert before.items() < finished(out).items()
    assert (folder / "task.json").stat().st_mtime_ns == begun

    (folder / "epochs.jsonl").unlink()
    again = *BPARSE, *grid, *cluster.flag, "--redo", "*"
    with started(*again, stderr=subprocess.PIPE, text=True) as driver:
        _, run = frozen_in_mid_run(cluster, folder)
        cluster.scheduler.kill()
        messages = driver.communicate(timeout=200)[1]
        run.kill()
    assert driver.returncode == 1
    assert "lost the scheduler" in messages and "Traceback" not in messages, messages


def test_jackknife_and_parse_on_a_cluster(tmp_path, cluster, model_file, monkeypatch):
    folds = "jackknife", TRAIN, "--folds", 3, "--set", "tagger_iterations=5"
    assert bparse_process(*folds, *cluster.flag).stdout.decode() == bparse(*folds).stdout
    (tmp_path / "model").symlink_to(model_file)
    (tmp_path / "bad.conllu").write_text("1\tword\n")
    files = DEV, "bad.conllu", TEST
    result = bparse_process("parse", "model", *files, "--output-dir", "out", *cluster.flag)
    assert result.returncode == 1 and b"bad.conllu:1: " in result.stderr
    for path in (DEV, TEST):
        assert (tmp_path / "out" / path.name).read_text() == bparse("parse", "model", path).stdout
    monkeypatch.setattr("bilstm_parser.parallel.cluster.__version__", "99")
    assert "need bparse 99, but one has" in bparse(*folds, *cluster.flag, status=1).stderr


@pytest.mark.parametrize("address", ["smoke://signals", "tcp://127.0.0.1:port"])
def test_a_bad_address_is_one_message(address):
    result = bparse_process("jackknife", DEV, "--scheduler", address)
    assert result.returncode == 2
    assert b"dask scheduler" in result.stderr and b"Traceback" not in result.stderr


def test_the_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    result = bparse("jackknife", DEV, "--scheduler", "tcp://127.0.0.1:1", status=1)
    assert "'.[cluster]'" in result.stderr
