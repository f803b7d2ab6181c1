"""On a large corpus an epoch has several rounds, each with a dev score and a checkpoint."""

import json
from pathlib import Path

import numpy as np
import pytest

from bilstm_parser.config import resolve
from bilstm_parser.models.parameters import Optimizer, Parameters
from bilstm_parser.runtime.weights import Spec
from bilstm_parser.training import rounds
from bilstm_parser.training.checkpoint import Checkpoint, read_archive

from support import DEV, TEST, bparse, small_flags


def epoch_of(sentences, length, **settings):
    config, lengths, found = resolve("gbmin", overrides=settings), np.full(sentences, length), []
    while not found or found[-1].number < found[-1].count:
        history = [this.place for this in found]
        found.append(rounds.next_round(history, np.arange(sentences), lengths, config))
    return found


@pytest.mark.parametrize("batch_size", [1, 32])
def test_an_ordinary_treebank_has_one_round(batch_size):
    assert [this.place for this in epoch_of(20_000, 20, batch_size=batch_size)] == [{"epoch": 1}]


def test_the_rounds_of_a_large_corpus_hold_each_sentence_once():
    found = epoch_of(100_000, 20)
    assert len(found) == 6 and {len(this.minibatches) for this in found} == {520, 521}
    seen = np.concatenate([batch for this in found for batch in this.minibatches])
    assert np.array_equal(np.sort(seen), np.arange(100_000))


@pytest.mark.parametrize("arch", ["biaffine", "tbmin"])
def test_a_run_resumed_within_an_epoch_equals_an_unbroken_one(arch, own_folder, monkeypatch):
    monkeypatch.setattr(rounds, "_ROUND_UPDATES", 10)
    monkeypatch.setattr(rounds, "_ROUND_WORDS", 1)
    command = "train", "--train", TEST, "--dev", DEV, "--epochs=2", "--batch-size=1", "--resume"
    command += "--set=halving_updates=25", "--set=weight_decay=0.1", *small_flags(arch)
    bparse(*command, "--model=unbroken")

    def stop_in_the_second_epoch(self, epoch, words, all_words, loss):
        if epoch == 2 and len(self.records) == 4:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(
            "bilstm_parser.cli.progress.ProgressMonitor.progress", stop_in_the_second_epoch
        )
        bparse(*command, status=130)
    assert "resuming after epoch 2, round 1/3" in bparse(*command, "--log=log").stderr
    records = map(json.loads, Path("log").read_text().splitlines())
    assert [(r["epoch"], r["round"]) for r in records] == [
        (e, n) for e in (1, 2) for n in (1, 2, 3)
    ]
    resumed, unbroken = (read_archive(f"{name}.checkpoint") for name in ("model", "unbroken"))
    np.testing.assert_equal(resumed.arrays, unbroken.arrays)


def test_the_rate_halves_within_an_epoch_and_adam_warms_up_again():
    config = resolve("gbmin", overrides={"halving_updates": 100, "learning_rate": 1})
    parameters = Parameters({"w": Spec((1,), 0)}, {"w": np.zeros(1, np.float32)})
    optimizer, steps = Optimizer(parameters, config), []
    for done in (0, 100):
        optimizer.forget_moments()
        optimizer.start_epoch(0, 1000, 1, done)
        before = parameters.export()["w"][0]
        (parameters["w"] * 1).backward()
        optimizer.update()
        steps.append(before - parameters.export()["w"][0])
    assert steps == pytest.approx([0.1, 0.05], rel=1e-2)  # the first moment starts at a tenth


def test_patience_counts_rounds_once_all_data_has_been_seen():
    config = resolve(overrides={"patience": 2})
    history = [{"epoch": 1, "round": n, "rounds": 5, "dev_las_full": 50.0} for n in range(1, 6)]
    finished = [Checkpoint(None, {}, {}, 0, history[:n]).finished(config) for n in (4, 5)]
    assert finished == [False, True]
