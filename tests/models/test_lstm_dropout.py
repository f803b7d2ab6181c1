"""Dropout in the papers' BiLSTM."""

import numpy as np
import pytest

from bilstm_parser.stored.model import Model

from support import DEV, bparse, small_flags


@pytest.mark.parametrize("arch", ["gbmin", "tbmin", "arc-hybrid"])
def test_it_changes_what_is_learned_and_follows_the_seed(arch, tmp_path):
    def trained(name, rate):
        settings = f"--set=lstm_dropout={rate}", "--set=tagger_iterations=1", "--epochs=1"
        data = "--train", DEV, "--dev", DEV, "--model", tmp_path / name
        bparse("train", *data, *small_flags(arch), *settings)
        return np.concatenate([w.ravel() for w in Model.load(tmp_path / name).weights.values()])

    dropped = trained("first", 0.33)
    assert np.array_equal(dropped, trained("again", 0.33))
    assert not np.array_equal(dropped, trained("off", 0))
