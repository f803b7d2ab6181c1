"""A new release orphans no checkpoint."""

import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from bilstm_parser.config import presets
from bilstm_parser.stored import catalogue
from bilstm_parser.stored.model import Model

from support import DEV, TEST, bparse, small_flags

pytestmark = pytest.mark.usefixtures("own_folder")


@pytest.mark.parametrize("flags", [[], ["--config", "mine.yaml"]])
def test_a_run_resumes_after_its_preset_has_changed(flags, monkeypatch):
    Path("mine.yaml").write_text("extends: biaffine\nseed: 3\n")
    command = "train", "--train", DEV, "--resume", *small_flags("biaffine"), *flags
    bparse(*command, "--epochs=1")
    begun = Model.load("model").config
    later = Path(shutil.copytree(presets.packaged(), "presets"))
    with open(later / "biaffine.yaml", "a") as preset:
        preset.write("l2: 0.5\n")
    monkeypatch.setattr(presets, "packaged", lambda: later)
    assert presets.resolve("biaffine").l2 == 0.5
    assert "resuming after epoch 1" in bparse(*command, "--epochs=2").stderr
    assert Model.load("model.checkpoint").config == replace(begun, epochs=2)
    assert "l2 was 0.0, not 0.5" in bparse(*command, "--set=l2=0.5", status=1).stderr


def test_fine_tuning_resumes_after_the_packaged_model_has_changed(biaffine_file, monkeypatch):
    released = Model.load(biaffine_file)
    Path("packaged").mkdir()
    monkeypatch.setattr(catalogue, "packaged_files", lambda: {"en": "packaged/en.model"})
    released.save("packaged/en.model")
    command = "train", "--init", "en", "--resume", "--train"
    bparse(*command, DEV, "--epochs=1")
    replace(released, training={"run": "another"}).save("packaged/en.model")
    assert "other data" in bparse(*command, TEST, "--epochs=2", status=1).stderr
    for epochs in (2, 3):
        log = bparse(*command, DEV, "--epochs", epochs).stderr
        assert "has changed" in log and f"epoch {epochs}/{epochs}" in log
