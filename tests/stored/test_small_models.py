"""Models in few bits, and their cards."""

import json
import pickle
from pathlib import Path

import numpy as np
import pytest
import safetensors.numpy

from bilstm_parser import ModelError, limits
from bilstm_parser.io.storage import read_archive, write_archive
from bilstm_parser.stored.model import Model
from bilstm_parser.stored.small_weights import SmallWeights

from support import DEV, TRAIN, bparse, small_flags

pytestmark = pytest.mark.usefixtures("own_folder")


def test_rounding_loses_little_even_at_odd_widths_and_in_empty_rows():
    random = np.random.default_rng(0)
    shapes = {"words": (400, 33), "layer.matrix": (90, 70), "layer.bias": (70,)}
    weights = {name: random.normal(size=shape).astype(np.float32) for name, shape in shapes.items()}
    weights["words"] *= random.uniform(0.01, 3, (400, 1)).astype(np.float32)
    weights["words"][7] = 0
    small = SmallWeights.of(weights)
    for name, most in ("words", 0.2), ("layer.matrix", 0.01), ("layer.bias", 0.001):
        assert np.linalg.norm(small[name] - weights[name]) < most * np.linalg.norm(weights[name])
    assert not small["words"][7].any()


def test_a_small_model_is_saved_again_without_further_loss(biaffine_file):
    small = Model.load(biaffine_file).made_small()
    small.save("first")
    loaded = Model.load("first")
    np.testing.assert_equal(dict(loaded.weights), dict(small.weights))
    pickle.loads(pickle.dumps(loaded)).made_small().save("second")
    assert Path("first").read_bytes() == Path("second").read_bytes()
    assert Path("first").stat().st_size < biaffine_file.stat().st_size / 3
    assert list(safetensors.numpy.load_file("first")) == ["compressed"]


def test_wrong_content_of_a_small_model_is_refused(biaffine_file, monkeypatch):
    Model.load(biaffine_file).made_small().save("small")
    archive = read_archive("small")
    archive.arrays["small/nibbles/words"] = archive.arrays["small/nibbles/words"][1:]
    write_archive("cut", archive)
    with pytest.raises(ModelError, match="wrong type or shape"):
        Model.load("cut")
    monkeypatch.setattr(limits, "MODEL_BYTES", Path("small").stat().st_size)
    with pytest.raises(ModelError, match=r"unpacked size .* past the limit"):
        Model.load("small")


def train(*flags, status=0):
    data = "--train", TRAIN, "--dev", DEV, "--epochs=1", "--set=tokenizer=false"
    return bparse("train", *data, *small_flags("biaffine"), *flags, status=status)


def card_of(model):
    return json.loads(bparse("info", model, "--json").stdout)["card"]


def test_a_card_is_shown_replaced_and_partly_inherited():
    card = {"language": "en", "name": "Mine", "licence": "CC0", "data": ["A", "B"]}
    Path("card.yaml").write_text(json.dumps(card | {"scores": {"las": 80}}))
    train("--card", "card.yaml")
    train("--resume", "--epochs=2")
    assert card_of("model") == card | {"scores": {"las": 80.0}}
    Path("card.yaml").write_text(json.dumps(card))
    train("--resume", "--epochs=2", "--card", "card.yaml")
    assert card_of("model") == card
    train("--init", "model", "--model", "tuned")
    assert card_of("tuned") == {"language": "en", "licence": "CC0", "data": ["A", "B"]}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("license: MIT", "did you mean 'licence'"),
        ("language: no", "a code such as"),
        ('name: "\\e[2J"', "must be text"),
        ("scores: {las: high}", "percentage"),
    ],
)
def test_a_wrong_card_is_refused_before_training(text, message):
    Path("card.yaml").write_text(text)
    assert message in train("--card", "card.yaml", status=2).stderr
