"""Runs on local workers."""

import json
import subprocess

import psutil
import pytest

from grids import SMALL, does_job, finished, outcomes, planned, status, wait_for, write_grid
from support import BPARSE, bparse

pytestmark = pytest.mark.usefixtures("own_folder")


def test_a_run_is_the_model_and_the_scores_of_train_and_eval(tmp_path):
    grid = *write_grid(tmp_path, {"tags": "predicted"}, seeds=[5]), "--out", "out"
    run = planned(*grid)["toy/gbmin/5"]
    bparse(*grid, "--jobs", 2)
    for pattern in ("runs/*/model", "tags/*/tagger/tagger", "tags/*/fold-1*/train.conllu.gz"):
        next(tmp_path.glob(f"out/{pattern}")).unlink()
    assert planned(*grid) == {}
    assert "after 2 tagging jobs" in bparse(*grid, "--jobs", 2, "--redo", "*").stderr
    data = "--train", "data/toy/train.conllu", "--dev", "data/toy/dev.conllu"
    settings = [f"--set={key}={value}" for key, value in SMALL.items()]
    settings.append("--set=tokenizer=false")
    bparse("train", "--arch", "gbmin", "--tags", "predicted", "--seed", 5, *data, *settings)
    assert (run / "model").read_bytes() == (tmp_path / "model").read_bytes()
    scores = json.loads((run / "result.json").read_text())["scores"]
    for name, flags in (("test", []), ("test_no_punct", ["--no-punct"])):
        for source in (["--model", "model", "--precision", "float32"], [run / "test.conllu.gz"]):
            printed = bparse("eval", "data/toy/test.conllu", *source, "--json", *flags).stdout
            assert scores[name].items() <= json.loads(printed).items()


def test_a_failed_run_stops_no_other_and_only_what_is_missing_or_chosen_runs_again(tmp_path):
    out = tmp_path / "out"
    rows = {"wild": {"arch": "gbmin", "optimizer": "sgd", "learning_rate": 1e30}, "gbmin": None}
    grid = *write_grid(tmp_path, {"epochs": 5}, architectures=rows), "--out", out
    jobs = planned(*grid)
    log = jobs["toy/wild/1"] / "log"
    messages = bparse(*grid, status=1).stderr
    assert f"lower learning_rate (log: {log})" in messages
    assert "Traceback" not in log.read_text()
    found = status(out)
    assert [found["progress"][0][state] for state in ("done", "failed", "pending")] == [1, 1, 0]
    assert [(job["job"], job["log"]) for job in found["jobs"]] == [("toy/wild/1", str(log))]
    assert list(planned(*grid)) == ["toy/wild/1"]

    before = finished(out)
    bparse(*grid, "--only", "gbmin")
    assert finished(out) == before
    assert status(out) == found  # a narrowed command keeps the rest of the plan
    bparse(*grid, "--only", "gbmin", "--redo", "gbmin/1")
    again = [path.parent for path, time in finished(out).items() if time != before[path]]
    assert again == [jobs["toy/gbmin/1"]]

    bparse(*write_grid(tmp_path, {"epochs": 5}), "--out", out)  # an edited grid drops the rest
    assert status(out)["jobs"] == []
    edited = bparse(*write_grid(tmp_path, {"epochs": 1}), "--out", out).stderr
    assert "1 of 1 run to do" in edited and "loses 1 finished run" in edited


def test_runs_fail_with_the_tagging_that_they_need(tmp_path):
    grid = write_grid(tmp_path, {"tags": "predicted"})
    messages = bparse(*grid, "--out", "out", "--words", 1, "--jobs", 2, status=1).stderr
    assert "2 parts need at least 2 sentences" in messages
    assert "toy/gbmin/1 failed: it needs toy: tags of fold" in messages


def test_killing_the_driver_ends_its_runs_and_starting_again_repeats_no_finished_one(tmp_path):
    out = tmp_path / "out"
    grid = write_grid(tmp_path, {"epochs": 30}, seeds=[1, 2])
    second = planned(*grid, "--out", out)["toy/gbmin/2"]
    with subprocess.Popen([*BPARSE, *map(str, grid), "--out", out]) as driver:
        wait_for((second / "epochs.jsonl").exists)
        family = psutil.Process(driver.pid).children(recursive=True)
        (run,) = [process for process in family if does_job(process, second)]
        run.suspend()
        assert [job["job"] for job in status(out)["jobs"]] == ["toy/gbmin/2"]
        driver.kill()
    wait_for(lambda: status(out)["progress"][0]["pending"] == 1)
    run.resume()
    wait_for(lambda: not run.is_running() or run.status() == psutil.STATUS_ZOMBIE)
    before = finished(out)
    assert len(before) == 2  # the tagger and the first seed

    bparse(*grid, "--out", out)
    assert before.items() < finished(out).items()
    resumed = outcomes(out)
    bparse(*grid, "--out", out, "--redo", "2")
    assert outcomes(out) == resumed
