"""`train --jobs`: several processes that update the same weights."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest

import bilstm_parser
from bilstm_parser.config import resolve
from bilstm_parser.io.storage import read_archive
from bilstm_parser.stored.model import Model
from bilstm_parser.training.rounds import next_round

from support import BPARSE, DEV, TRAIN, bparse, read, small_flags, small_settings

pytestmark = [
    pytest.mark.usefixtures("own_folder"),
    pytest.mark.skipif(sys.platform != "linux", reason="looks at processes in /proc"),
]
QUICK = {"batch_size": 1, "tokenizer": False, "lemmatizer": False, "lstm_layers": 1}
COMMAND = ["train", "--train", TRAIN, "--dev", DEV, *small_flags("biaffine")]
COMMAND += [f"--set={key}={value}" for key, value in QUICK.items()]


def train(**settings):
    return bilstm_parser.train(TRAIN, DEV, **small_settings("biaffine") | QUICK | settings)


def descendants(pid):
    lists = Path(f"/proc/{pid}/task").glob("*/children")
    children = [int(child) for path in lists for child in path.read_text().split()]
    return children + [below for child in children for below in descendants(child)]


def test_workers_decay_the_same_weights_as_one_job_does():
    """With such a rate, only the decay moves the weights: to a tenth, in steps of 4% at most."""
    still = {"optimizer": "sgd", "learning_rate": 1e-9, "weight_decay": 1, "halving_updates": 500}
    raw = []
    for jobs in 1, 3:
        train(model=f"{jobs}", jobs=jobs, epochs=3, **still)
        raw.append(np.abs(read_archive(f"{jobs}.checkpoint").group("raw")["words"]).mean())
    assert raw[1] == pytest.approx(raw[0], rel=0.05)


def test_it_learns_each_word_once_an_epoch_and_resumes_with_other_jobs():
    before = descendants(os.getpid()), Path("/proc/self/maps").read_text().count(" rw-s ")
    for epochs, jobs in (1, 1), (3, 2), (4, 1):
        train(model="model", log="log", resume=True, exact_resume=True, epochs=epochs, jobs=jobs)
    records = [json.loads(line) for line in Path("log").read_text().splitlines()]
    assert [record["words"] for record in records] == [sum(map(len, read(TRAIN)))] * 4
    losses = [record["loss"] for record in records]
    assert losses == sorted(losses, reverse=True) and losses[2] < 0.8 * losses[0]
    assert (descendants(os.getpid()), Path("/proc/self/maps").read_text().count(" rw-s ")) == before


def test_each_worker_has_its_own_noise_in_each_round():
    sentences, lengths = np.arange(9), np.full(9, 5)
    rounds = [next_round(past, sentences, lengths, resolve()) for past in ([], [{"epoch": 1}])]
    noises = [this.noise_for(worker) for this in rounds for worker in range(3)]
    assert len({seed for _, seed in noises}) == len({own.random() for own, _ in noises}) == 6


@pytest.mark.parametrize(
    ("victim", "number", "status", "message"),
    [
        ("first", signal.SIGKILL, 1, "a worker died"),
        ("second", signal.SIGKILL, 1, "Add --resume"),
        ("group", signal.SIGINT, 130, "Add --resume"),
        ("command", signal.SIGKILL, -signal.SIGKILL, ""),
    ],
)
def test_a_stopped_run_leaves_its_checkpoint_and_no_process(victim, number, status, message):
    command = [*BPARSE, *map(str, COMMAND), "--jobs=2", "--epochs=9999", "--patience=0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, process_group=0) as process:
        try:
            while not Path("model").exists() and process.poll() is None:
                time.sleep(0.02)
            first, second = descendants(process.pid)[-2:]
            pids = {"first": first, "second": second, "group": -process.pid, "command": process.pid}
            os.kill(pids[victim], number)
            _, log = process.communicate(timeout=120)  # the workers hold this pipe until they end
        finally:
            process.kill()
    assert process.returncode == status and message in log and "Traceback" not in log
    assert Model.load("model.checkpoint").training["epoch"] >= 1


def test_messages_and_errors_of_workers_reach_the_user():
    flags = "--jobs=2", "--set=optimizer=sgd", "--lr=1e30"
    log = bparse(*COMMAND, *flags, status=1).stderr
    assert "training biaffine on 200 sentences" in log
    assert "not finite in epoch 1; there is no model yet" in log


def test_without_fork_one_job_learns(monkeypatch):
    monkeypatch.delattr(os, "fork")
    assert "in one job" in bparse(*COMMAND, "--jobs=2", "--epochs=1", "--batch-size=50").stderr


def test_jobs_must_be_a_count():
    with pytest.raises(bilstm_parser.ConfigError, match="jobs is 0"):
        train(jobs=0)
