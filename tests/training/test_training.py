"""`bparse train`: its data, its files, and what survives an interruption."""

import json
import os
import re
import resource
import signal
import subprocess
from contextlib import suppress

import numpy as np
import pytest

from bilstm_parser.config import architectures, resolve
from bilstm_parser.document.sentence import UPOS
from bilstm_parser.models.parameters import Optimizer, Parameters
from bilstm_parser.runtime.weights import Spec
from bilstm_parser.stored.model import Model
from bilstm_parser.training import checkpoint
from bilstm_parser.training.averaging import Average
from bilstm_parser.training.checkpoint import Checkpoint
from bilstm_parser.training.minibatches import minibatches

from support import (
    BPARSE,
    DEV,
    TEST,
    TRAIN,
    bparse,
    bparse_process,
    conllu_text,
    read,
    sentence_of,
    small_flags,
)

pytestmark = pytest.mark.usefixtures("own_folder")


def command(*flags, data=TRAIN, dev=DEV, arch="gbmin"):
    return ["train", "--train", data, "--dev", dev, "--epochs", 2, *small_flags(arch), *flags]


def train(*flags, status=0, stdin=None, **options):
    return bparse(*command(*flags, **options), status=status, stdin=stdin).stderr


def records(path="log"):
    with open(path) as log:
        return [json.loads(line) for line in log]


def content(path="model"):
    with open(path, "rb") as file:
        return file.read()


@pytest.mark.parametrize("arch", architectures())
def test_one_seed_gives_the_same_model_twice(arch):
    train("--model", "here", arch=arch)
    env = os.environ | {"PYTHONHASHSEED": "77"}
    result = bparse_process(*command("--model", "there", arch=arch), env=env)
    assert result.stdout == b"" and content("here") == content("there")
    train("--model", "other", "--seed", 2, arch=arch)
    assert not np.array_equal(*(Model.load(name).weights["words"] for name in ("here", "other")))


def test_the_best_epoch_is_kept_and_patience_stops_the_run():
    train("--epochs", 60, "--patience", 2, "--lr", 0.05, "--log", "log")
    scores = [record["dev_las_full"] for record in records()]
    best = scores.index(max(scores)) + 1
    assert len(scores) == best + 2 < 60 and Model.load("model").training["epoch"] == best
    scored = bparse("eval", "--model=model", DEV, "--tags=given", "--precision=float32", "--json")
    assert json.loads(scored.stdout)["las_full"] == max(scores)
    assert all(record["loss"] > 0 and record["words_per_second"] > 0 for record in records())


def test_without_dev_a_tenth_is_held_out():
    log = bparse("train", "--train", TRAIN, "--train", DEV, "--epochs", 1, *small_flags()).stderr
    assert "held out a tenth" in log and Model.load("model").training["sentences"] == 207


def test_the_papers_protocol_updates_after_each_sentence_and_does_not_average(monkeypatch):
    updates, update = [], Optimizer.update
    monkeypatch.setattr(Optimizer, "update", lambda self: updates.append(update(self)))
    train("--config", "falenska-kuhn", data=TEST)
    archive = checkpoint.read_archive("model.checkpoint")
    assert len(updates) == 2 * 30
    np.testing.assert_equal(archive.group("raw"), archive.group("averaged"))


def test_the_average_warms_up_and_then_reaches_back_as_far_as_asked():
    average = Average({"w": np.float32([99])}, epochs=2)
    assert average.schedule(10) == {3, 5, 8, 10} and average.schedule(1) == {1}
    average.add({"w": np.float32([0])}, 4)
    assert average.weights["w"] == 0
    for step in range(1, 200):
        average.add({"w": np.float32([step])}, 4)
    assert average.weights["w"] == pytest.approx(199 - 7, abs=1e-3)  # mean age of 8 snapshots


def test_splitting_a_large_minibatch_changes_nothing(monkeypatch):
    flags = (
        "--epochs=1",
        "--set=word_dropout=0",
        "--set=tag_dropout=0",
        "--set=optimizer=sgd",
        "--batch-size=100",
    )
    train(*flags, "--model", "whole")
    monkeypatch.setattr("bilstm_parser.training.updates._GRAPH_ROWS", 40)
    train(*flags, "--model", "split")
    whole, split = (Model.load(name).weights for name in ("whole", "split"))
    for name in whole:
        np.testing.assert_allclose(split[name], whole[name], atol=1e-6)


def test_predicted_tags_equal_the_jackknifing_pipeline():
    train("--tags", "predicted", "--model", "direct")
    quick = "--set", "tagger_iterations=15"
    bparse("jackknife", TRAIN, "-o", "train", *quick)
    bparse("tag", "--train", TRAIN, DEV, "-o", "dev", *quick)
    train(dev="dev", data="train")
    np.testing.assert_equal(Model.load("direct").weights, Model.load("model").weights)
    assert content("train") != content(TRAIN)
    assert bparse("tag", "direct", DEV).stdout_bytes == content("dev")


@pytest.mark.parametrize("arch", ["arc-hybrid", "chen-manning"])
def test_projective_parsers_report_what_they_leave_out(arch):
    assert f"left out 6 training sentences that {arch} cannot build: 6 non-projective" in train(
        arch=arch
    )
    crossing = sentence_of([3, 0, 2]).to_conllu()
    assert "no training sentence is left" in train(
        "--force", arch=arch, data="-", stdin=crossing, status=1
    )


@pytest.mark.parametrize("tags", ["given", "predicted"])
def test_a_treebank_without_tags_trains(tags):
    sentences = read(TRAIN)
    for sentence in sentences:
        sentence.set_column(UPOS, "_" * len(sentence))
    assert "will not tag" in train("--tags", tags, data="-", stdin=conllu_text(sentences))
    result = bparse("parse", "model", "--input", "tokens", stdin="The dog sleeps\n")
    assert result.stdout.count("\troot\t") == 1 and "Warning" not in result.stderr
    assert "has no tagger" in bparse("tag", "model", DEV, status=1).stderr


def test_faults_of_all_files_are_listed_before_training(tmp_path):
    bad = [sentence_of([2, 1]), sentence_of([0, 5]), sentence_of(["_"]), sentence_of([0], ["_"])]
    (tmp_path / "a").write_text(conllu_text(bad) + TRAIN.read_text("utf-8"), "utf-8")
    (tmp_path / "b").write_text("1\tword\n\n" * 9 + DEV.read_text("utf-8"), "utf-8")
    log = train(dev="b", data="a", arch="tbmin", status=1)
    listed = "13 invalid.*a:1: .*cycle.*a:5: HEAD is '5'.*a:7: HEAD is _.*a:9: DEPREL"
    listed += ".*b:1: .*and 3 more"
    assert re.search(listed, log, re.DOTALL) and "--skip-invalid" in log
    assert sorted(os.listdir()) == ["a", "b"]
    assert "skipped 13 invalid" in train("--skip-invalid", dev="b", data="a", arch="tbmin")
    train("--model", "clean", arch="tbmin")
    assert content() == content("clean")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no usable sentences"),
        ("# comment\n", "no usable"),
        (sentence_of([0]).to_conllu(), "is a root"),
    ],
)
def test_data_that_teaches_nothing(text, message):
    assert message in train(data="-", stdin=text, status=1)


@pytest.mark.parametrize(
    ("flags", "status", "message"),
    [
        (["--model", "absent/model"], 1, "folder does not exist"),
        (["--log", "absent/log"], 1, "folder does not exist"),
        (["--model", "data", "--force"], 2, "would destroy"),
        (["--log", "data"], 2, "would destroy"),
        (["--log", "model"], 2, "would destroy"),
        (["--model", "-"], 2, "file name"),
    ],
)
def test_paths_are_checked_before_the_data_is_read(flags, status, message, tmp_path):
    (tmp_path / "data").write_text("not a treebank")
    assert message in train(*flags, data="data", status=status)


def interrupt_in_epoch(monkeypatch, epoch):
    start = Optimizer.start_epoch

    def start_or_stop(self, finished, *rest):
        if finished + 1 == epoch:
            raise KeyboardInterrupt
        start(self, finished, *rest)

    monkeypatch.setattr(Optimizer, "start_epoch", start_or_stop)


@pytest.mark.parametrize("arch", ["gbmin", "chen-manning"])
def test_without_optimiser_state_a_resumed_run_equals_an_unbroken_one(arch, monkeypatch):
    flags = "--epochs=4", "--set=optimizer=sgd", "--lr=0.003", "--tags=predicted", "--resume"
    train(*flags, "--model=unbroken", arch=arch)
    with monkeypatch.context() as patch:
        interrupt_in_epoch(patch, 3)
        train(*flags, "--log=log", arch=arch, status=130)
    assert len(records()) == 2
    assert "resuming after epoch 2" in train(*flags, "--log=log", arch=arch)
    assert [record["epoch"] for record in records()] == [1, 2, 3, 4]
    assert content() == content("unbroken")
    np.testing.assert_equal(
        *(checkpoint.read_archive(f"{n}.checkpoint").arrays for n in ("model", "unbroken"))
    )


def test_a_model_is_replaced_only_with_force_and_only_at_the_end(monkeypatch):
    train("--seed=5")
    old = content()
    assert "--force" in train(status=1)
    with monkeypatch.context() as patch:
        interrupt_in_epoch(patch, 2)
        train("--force", status=130)
    assert content() == old and Model.load("model.checkpoint").config.seed == 1
    assert "--force" in train("--resume", status=1) and content() == old
    train("--force", "--resume")
    assert Model.load("model").config.seed == 1


def test_resuming_a_finished_run():
    train()
    before = content(), os.stat("model").st_ino
    assert "already finished" in train("--resume")
    assert "seed was 1, not 2" in train("--resume", "--seed=2", status=1)
    assert "arch was gbmin, not tbmin" in train("--resume", "--force", arch="tbmin", status=1)
    assert "other data" in train("--resume", data=TEST, status=1)
    assert "other data" in train("--resume", dev=TEST, status=1)
    assert (content(), os.stat("model").st_ino) == before
    os.remove("model")  # as if killed between writing the checkpoint and the model
    train("--resume")
    assert content() == before[0]
    assert "epoch 3/3" in train("--resume", "--epochs=3")


@pytest.mark.parametrize("arch", architectures())
def test_a_non_finite_loss_keeps_the_best_model(arch, monkeypatch):
    start = Optimizer.start_epoch

    def diverge_in_epoch_two(self, finished, *rest):
        start(self, finished, *rest)
        if finished:
            self._trainer.learning_rate = float("inf")

    with monkeypatch.context() as patch:
        patch.setattr(Optimizer, "start_epoch", diverge_in_epoch_two)
        assert "not finite in epoch 2; the best model so far is kept" in train(arch=arch, status=1)
    assert Model.load("model").training["epoch"] == 1
    assert "epoch 2/2" in train("--resume", arch=arch)


@pytest.mark.parametrize(
    ("number", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, 143), (signal.SIGKILL, -9)]
)
def test_after_a_signal_the_model_is_whole_and_the_run_resumes(number, status):
    arguments = [*BPARSE, *map(str, command("--epochs=1000", "--log=log"))]
    default = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731  (`&` ignores it)
    with subprocess.Popen(arguments, stderr=subprocess.PIPE, text=True, preexec_fn=default) as run:
        assert any("epoch 3/" in line for line in run.stderr)
        run.send_signal(number)
        assert "Traceback" not in run.stderr.read() and run.wait() == status
    assert Model.load("model").training["epoch"] >= 1
    epochs = len(records()) + 2
    train("--resume", "--log=log", "--epochs", epochs)
    assert [record["epoch"] for record in records()] == list(range(1, epochs + 1))
    assert sorted(os.listdir()) == ["log", "model", "model.checkpoint"]


@pytest.mark.parametrize("room", [0, 3000, 60_000])
def test_a_full_disk_loses_nothing(room):
    def fill_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    train()
    before = content(), content("model.checkpoint")
    for flags in (["--resume", "--epochs=3"], ["--model=new"]):
        result = bparse_process(*command(*flags), preexec_fn=fill_disk, text=True)
        assert result.returncode == 1 and "Error: cannot write" in result.stderr, result.stderr
    assert (content(), content("model.checkpoint")) == before and len(os.listdir()) == 2
    assert "epoch 3/3" in train("--resume", "--epochs=3")


def test_a_terminal_gets_a_progress_bar():
    ours, theirs = os.openpty()
    arguments, shown = [*BPARSE, *map(str, command("--epochs=8"))], b""
    with subprocess.Popen(
        arguments, stderr=theirs, env=os.environ | {"TERM": "xterm", "COLUMNS": "100"}
    ):
        os.close(theirs)
        with suppress(OSError):  # how Linux reports the end
            while data := os.read(ours, 65536):
                shown += data
    os.close(ours)
    assert re.search(
        r"━.*epoch \d/8: loss [\d.]+, [\d,]+ words/s, 0:\d\d:\d\d left", shown.decode()
    )


def test_a_fresh_run_keeps_the_last_checkpoint_until_it_has_its_own(monkeypatch):
    train()
    old = content("model.checkpoint")
    with monkeypatch.context() as patch:
        interrupt_in_epoch(patch, 1)
        assert "without --resume" in train("--force", "--seed=2", status=130)
    assert content("model.checkpoint.previous") == old
    train("--force", "--seed=2", "--resume")
    assert sorted(os.listdir()) == ["model", "model.checkpoint"]


def test_dev_tags_from_another_tag_set_get_a_warning():
    other = DEV.read_text("utf-8").replace("\tNOUN\t", "\tNN\t")
    assert "the model has not seen" in train(dev="-", stdin=other)


def test_the_stack_lstm_learns_under_dyers_protocol():
    train("--config", "dyer", "--log", "log", data=TEST, arch="stack-lstm")
    assert records()[1]["loss"] < records()[0]["loss"]


def test_batches_by_words_hold_each_sentence_once_within_both_limits():
    random = np.random.default_rng(0)
    lengths, sentences = random.integers(1, 40, 1000), np.arange(0, 1000, 2)
    config = resolve("biaffine", overrides={"batch_words": 100, "batch_size": 16})
    batches = minibatches(sentences, lengths, config, random)
    assert sorted(np.concatenate(batches)) == sentences.tolist()
    words = [lengths[batch].sum() for batch in batches]
    assert max(map(len, batches)) <= 16 and max(words) < 140 and np.median(words) > 80


def test_the_rate_halves_and_the_weights_decay_as_the_settings_say():
    settings = {"optimizer": "sgd", "weight_decay": 0.5, "halving_updates": 160}
    config = resolve("biaffine", overrides=settings | {"learning_rate": 1e-9})
    specs = {"matrix": Spec((2, 2), 0), "table": Spec((3, 2), 0, sparse=True)}
    parameters = Parameters(
        specs, {name: np.ones(s.shape, np.float32) for name, s in specs.items()}
    )
    optimizer = Optimizer(parameters, config)
    for finished in (0, 2):
        optimizer.start_epoch(finished, 80, 1)
        for _ in range(80):
            optimizer.update()
    for weights in parameters.export().values():
        np.testing.assert_allclose(weights, np.exp(-0.5 - 0.25), rtol=1e-5)


@pytest.mark.parametrize(
    ("scores", "min_gain", "finished"),
    [
        ([50, 60], 20, False),
        ([50, 60, 60.05, 60.08], 0.1, True),
        ([50, 60, 60.05, 60.08], 0, False),
        ([50, 60, 60.06, 60.12], 0.1, False),
        ([50, 60, 59, 60], 0, True),
    ],
)
def test_a_run_ends_when_its_last_epochs_together_gain_too_little(scores, min_gain, finished):
    config = resolve(overrides={"patience": 2, "min_gain": min_gain})
    history = [{"epoch": n, "dev_las_full": score} for n, score in enumerate(scores, 1)]
    assert Checkpoint(None, {}, {}, 0, history).finished(config) == finished
