"""Locks against a second run."""

import os
import subprocess
import sys
import threading

import pytest

from bilstm_parser.errors import FileError
from bilstm_parser.io.locks import is_locked, lock_beside, locked

HOLDER = """
import sys
from bilstm_parser.io.locks import locked
with locked(sys.argv[1]):
    print(flush=True)
    sys.stdin.read()
"""


def test_a_second_run_is_refused_through_any_link_and_no_file_stays(tmp_path):
    (tmp_path / "link").symlink_to(tmp_path / "model")
    with locked(lock_beside(tmp_path / "model"), "busy"):
        with pytest.raises(FileError, match="busy"), locked(lock_beside(tmp_path / "link"), "busy"):
            pass
        assert is_locked(lock_beside(tmp_path / "model"))
    assert os.listdir(tmp_path) == ["link"]


def test_a_killed_holder_leaves_no_lock(tmp_path):
    command, pipe = [sys.executable, "-c", HOLDER, tmp_path / "lock"], subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe) as holder:
        holder.stdout.readline()
        assert is_locked(tmp_path / "lock")
        holder.kill()
    assert not is_locked(tmp_path / "lock")
    with locked(tmp_path / "lock", "busy"):
        assert is_locked(tmp_path / "lock")


def test_runs_that_wait_take_turns(tmp_path):
    counter = tmp_path / "counter"
    counter.write_text("0")

    def count():
        for _ in range(50):
            with locked(tmp_path / "lock"):
                counter.write_text(str(int(counter.read_text()) + 1))

    threads = [threading.Thread(target=count) for _ in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert counter.read_text() == "200"
