"""Output folders that an earlier release began."""

import hashlib
import json
import shutil
from pathlib import Path

import pytest

from bilstm_parser.config import resolve
from bilstm_parser.experiments.folders import write_record

from grids import SMALL, finished, planned, write_grid
from support import ROOT, bparse

pytestmark = pytest.mark.usefixtures("own_folder")
RELEASED = ROOT / "tests" / "released" / "experiment-1"


@pytest.fixture
def released(tmp_path):
    """The command that made the released folder, for a copy of it."""
    shutil.copytree(RELEASED, "out")
    plan = json.loads((RELEASED / "grids" / "grid.json").read_text())
    for name, column in plan["columns"].items():
        shutil.copytree(RELEASED / column["data"], f"data/{name}")
    sizes = {"word_dim": 4, "tag_dim": 4, "hidden_dim": 4, "lstm_dim": 3}
    grid = {
        "treebanks": ["one", "two"],
        "architectures": ["tbmin", "gbmin"],
        "overrides": sizes | {"learning_rate": 0.05, "tagger_l1": 1},
    }
    Path("grid.yaml").write_text(json.dumps(grid))
    return "experiment", "run", "grid.yaml", "--data", "data", "--out", "out"


def test_no_run_of_a_released_folder_is_repeated(released):
    assert planned(*released) == {}
    assert len(planned(*released, "--set", "epochs=19")) == 4
    assert len(planned(*released, "--set", "tokenizer=true")) == 4


def test_a_half_finished_released_folder_is_completed(released):
    result = Path("out/runs/gbmin-1-506e5fad45bbe2cf/result.json")
    write_record(
        result.with_name("task.json"), {"config": json.loads(result.read_text())["config"]}
    )
    result.unlink()
    before = finished(Path("out"))
    assert "1 of 4 runs to do\n" in bparse(*released).stderr
    assert finished(Path("out")) == before | {result: result.stat().st_mtime_ns}
    assert planned(*released) == {}


def test_a_row_keeps_off_a_setting_that_its_runs_predate_unless_it_is_named(tmp_path):
    grid = *write_grid(tmp_path, architectures=["biaffine"], seeds=[1, 2]), "--out", "out"
    today, without = planned(*grid), planned(*grid, "--set", "ud_rules=false")
    stored = resolve("biaffine", overrides=SMALL).to_dict()
    del stored["ud_rules"], stored["tokenizer"]
    texts = [Path(f"data/toy/{part}.conllu").read_bytes() for part in ("train", "dev", "test")]
    named = ["0.1.0", stored, hashlib.sha256(b"\0".join(texts)).hexdigest(), 1, None]
    key = hashlib.sha256(json.dumps(named, sort_keys=True).encode()).hexdigest()[:16]
    Path(f"out/runs/biaffine-1-{key}").mkdir(parents=True)
    write_record(Path(f"out/runs/biaffine-1-{key}/result.json"), {"config": stored})

    assert planned(*grid) == {"toy/biaffine/2": without["toy/biaffine/2"]}
    assert "biaffine without ud_rules" in bparse(*grid, "--dry-run").stderr
    assert planned(*grid, "--set", "ud_rules=true") == today
    assert today["toy/biaffine/2"] != without["toy/biaffine/2"]
