"""What the log says of the dev scores."""

import json
import re
from pathlib import Path

import pytest

from bilstm_parser.document.sentence import UPOS

from support import DEV, TEST, blanked, bparse, conllu_text, read, small_flags

pytestmark = pytest.mark.usefixtures("own_folder")


def train(*flags, arch="gbmin", dev=DEV):
    flags = "--epochs=2", "--lr=0.03", "--batch-size=4", "--log=log", *small_flags(arch), *flags
    return bparse("train", "--train", TEST, "--dev", dev, *flags).stderr


def test_a_score_with_gold_tags_comes_with_that_from_word_forms():
    log = train()
    scores = re.search(r"kept .* LAS (\S+) with gold tags, and (\S+) from word forms alone", log)
    for shown, tags in zip(scores.groups(), ("given", "predicted"), strict=True):
        flags = "--tags", tags, "--precision=float32", "--json"
        result = json.loads(bparse("eval", "--model=model", DEV, *flags).stdout)
        assert shown == f"{result['las_full']:.2f}"
    assert scores[1] != scores[2] and log.count("with gold tags") == 3


@pytest.mark.parametrize(
    ("arch", "flags", "blank_share", "tags"),
    [
        ("biaffine", [], 0, "predicted"),
        ("gbmin", ["--tags=predicted", "--set=folds=2"], 0, "predicted"),
        ("gbmin", [], 1, "predicted"),
        ("gbmin", [], 0.5, "partly gold"),
        ("gbmin", ["--set=tag_dim=0"], 0, "none"),
    ],
)
def test_each_score_names_its_tags(arch, flags, blank_share, tags):
    Path("dev").write_text(conllu_text(blanked(read(DEV), UPOS, share=blank_share)), "utf-8")
    lines = [line for line in train(*flags, arch=arch, dev="dev").splitlines() if "LAS" in line]
    lines = [line for line in lines if "from raw text" not in line]
    phrase = "with partly gold tags" if tags == "partly gold" else "from word forms alone"
    assert len(lines) == 3 and all(phrase in line for line in lines)
    assert json.loads(Path("log").read_text().splitlines()[-1])["dev_tags"] == tags


def test_a_run_whose_last_epoch_is_the_best_names_the_remedy():
    assert "the last epoch was the best" in (log := train()) and "--resume and --epochs 4" in log
    assert "--batch-size" not in log
    assert "--force and --batch-size 8" in train("--force", "--batch-size=9", "--epochs=1")
    assert "may help" not in train("--force", "--batch-size=9", "--lr=1e-9")
