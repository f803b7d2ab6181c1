"""A frozen transformer as an input, on a tiny encoder that the tests make."""

import json
import os
import shutil
import subprocess
import sys

import numpy as np
import pytest

from bilstm_parser.config import resolve
from bilstm_parser.document.corpus import Corpus
from bilstm_parser.document.sentence import FORM
from bilstm_parser.errors import ModelError
from bilstm_parser.io.storage import read_archive, write_archive
from bilstm_parser.models.backend import values
from bilstm_parser.models.parameters import Parameters
from bilstm_parser.runtime.batches import Batch
from bilstm_parser.runtime.network import embed
from bilstm_parser.runtime.parsers.biaffine import IMITATION
from bilstm_parser.runtime.transformer.features import FeatureSource, feature_source
from bilstm_parser.stored.model import Model
from bilstm_parser.training.checkpoint import run_files
from bilstm_parser.training.imitation import Imitation

from support import DEV, TRAIN, bparse, read, small_flags
from tiny_encoder import LETTERS, PIECES, WINDOW, save_encoder

NEEDS_EXTRA = "needs the extra: pip install -e '.[transformer]'"
torch = pytest.importorskip("torch", reason=NEEDS_EXTRA)
transformers = pytest.importorskip("transformers", reason=NEEDS_EXTRA)


@pytest.fixture(scope="module")
def encoder(tmp_path_factory):
    return save_encoder(tmp_path_factory.mktemp("encoder"))


def train(encoder, model, *flags, status=0):
    data = "--train", TRAIN, "--dev", DEV, "--transformer", encoder, "--model", model
    small = *small_flags("biaffine"), "--set", "tokenizer=false", "--epochs", 2
    return bparse("train", *data, *small, *flags, status=status)


@pytest.fixture(scope="module")
def model(encoder, tmp_path_factory):
    path = tmp_path_factory.mktemp("teacher") / "model"
    train(encoder, path)
    return path


def reference(encoder, pieces):
    """The mean of layers 1 and 2 of the whole encoder, in float32."""
    ids = [PIECES.index(piece) for piece in ("[CLS]", *pieces, "[SEP]")]
    with torch.no_grad():
        whole = transformers.BertModel.from_pretrained(encoder).eval()
        layers = whole(torch.tensor([ids]), output_hidden_states=True).hidden_states
    return ((layers[1] + layers[2]) / 2)[0, 1:-1].numpy()


def test_features_are_the_mean_over_layers_and_pieces(encoder):
    sentences = [["ab", "\u200b", "c"], ["a", "b", "c", "d"]]  # U+200B gives no piece
    found, _ = FeatureSource(encoder, 2, 2).features(sentences)
    pieces = reference(encoder, ["a", "##b", "[UNK]", "c"])
    np.testing.assert_allclose(found, [pieces[:2].mean(axis=0), *pieces[2:]], atol=0.02)


def test_a_sentence_past_the_window_is_read_in_overlapping_windows(encoder):
    forms = np.random.default_rng(0).choice([*LETTERS], 100).tolist()
    (found,) = FeatureSource(encoder, 2, 2).features([forms])
    first, second, third = (reference(encoder, forms[n : n + WINDOW]) for n in (0, 30, 60))
    expected = np.concatenate([first[:45], second[15:45], third[15:]])
    np.testing.assert_allclose(found, expected, atol=0.02)


def test_both_faces_read_the_same_standardised_features(model):
    loaded = Model.load(model)
    batch = Batch.encode(read(TRAIN), loaded.vocabulary, loaded.config)
    parameters = Parameters(loaded.network.specs(), loaded.weights)
    parameters.new_graph()
    vectors = embed(loaded.weights, batch)
    np.testing.assert_allclose(values(parameters.embed(batch)), vectors, atol=1e-5)
    features = vectors[batch.layout.word_rows, -32:]
    np.testing.assert_allclose(features.mean(axis=0), 0, atol=0.01)
    np.testing.assert_allclose(features.std(axis=0), 0.25, atol=0.01)


def test_commands_take_the_model(model, tmp_path):
    scores = json.loads(
        bparse("eval", "--model", model, DEV, "--precision=float32", "--json").stdout
    )
    assert scores["las_full"] == Model.load(model).training["dev_las_full"]
    bparse("tag", model, DEV)
    bparse("analyze", "suspects", DEV, "--model", model)
    bparse("analyze", "impact", model, DEV)
    bparse("train", "--init", model, "--train", DEV, "--epochs", 1, "--model", tmp_path / "tuned")


def test_a_resumed_run_computes_no_features(encoder, model, tmp_path, monkeypatch):
    for ending in ("", ".checkpoint", ".features"):
        shutil.copy(f"{model}{ending}", tmp_path / f"model{ending}")
    monkeypatch.setattr(FeatureSource, "_encoder", None)
    assert "epoch 3/3" in train(encoder, tmp_path / "model", "--resume", "--epochs", 3).stderr


def test_other_weights_are_refused(tmp_path):
    folder = save_encoder(tmp_path / "encoder")
    train(folder, tmp_path / "model", "--epochs", 1)
    save_encoder(folder, seed=1)
    feature_source.cache_clear()
    assert "not those that this model" in bparse("parse", tmp_path / "model", DEV, status=1).stderr


def test_a_teacher_follows_its_encoder_to_another_folder(tmp_path, monkeypatch):
    folder, model = save_encoder(tmp_path / "encoder"), tmp_path / "model"
    train(folder, model, "--epochs", 1)
    usual = bparse("parse", model, DEV).stdout
    moved = shutil.move(folder, tmp_path / "moved")
    feature_source.cache_clear()
    assert "set BPARSE_TRANSFORMER" in bparse("parse", model, DEV, status=1).stderr
    monkeypatch.setenv("BPARSE_TRANSFORMER", save_encoder(tmp_path / "other", seed=1))
    assert "not those that this model" in bparse("parse", model, DEV, status=1).stderr
    monkeypatch.setenv("BPARSE_TRANSFORMER", str(moved))
    assert bparse("parse", model, DEV).stdout == usual
    bparse("train", "--init", model, "--train", DEV, "--epochs", 1, "--model", tmp_path / "tuned")


def test_info_shows_the_last_layer_that_the_encoder_has(model):
    assert json.loads(bparse("info", model, "--json").stdout)["config"]["transformer_layer"] == 3


@pytest.mark.parametrize("wrong", [{"layer": "3"}, {"revision": "../x"}, {"files": ["a"]}])
def test_a_malformed_record_is_refused(wrong, model, tmp_path):
    archive = read_archive(model)
    archive.description["vocabulary"]["transformer"] |= wrong
    write_archive(tmp_path / "model", archive)
    with pytest.raises(ModelError, match="record of its transformer is malformed"):
        Model.load(tmp_path / "model")


def test_no_pickle_is_loaded_and_no_code_is_run(encoder, tmp_path):
    folder = shutil.copytree(encoder, tmp_path / "encoder")
    own_code = {"model_type": "own", "auto_map": {"AutoConfig": "own.Config"}}
    (folder / "config.json").write_text(json.dumps(own_code))
    (folder / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    with pytest.raises(ModelError, match="no code of its own"):
        FeatureSource(str(folder), 2, 2).features([read(DEV)[0].column(FORM)])
    assert not (tmp_path / "ran").exists()
    (folder / "model.safetensors").rename(folder / "pytorch_model.bin")
    assert "loads no pickle" in train(folder, tmp_path / "model", status=1).stderr


def test_no_network_gets_one_line(tmp_path):
    command = [sys.executable, "-m", "bilstm_parser", "train", "--train", TRAIN, "--quiet"]
    offline = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path)}
    result = subprocess.run(
        [*command, "--transformer", "no/such"], env=offline, cwd=tmp_path, capture_output=True
    )
    announcement, error = result.stderr.decode().splitlines()
    assert "downloading" in announcement and "cannot get the transformer" in error


def test_no_extra_gets_one_line(model, monkeypatch):
    feature_source.cache_clear()
    monkeypatch.setattr("importlib.util.find_spec", lambda name: None)
    (line,) = bparse("parse", model, DEV, status=1).stderr.splitlines()
    assert ".[transformer]" in line


def train_student(encoder, model, *flags):
    data = "--train", TRAIN, "--dev", DEV, "--imitate", encoder, "--model", model
    small = *small_flags("biaffine"), "--set", "tokenizer=false", "--batch-size", 8, "--lr", 0.02
    bparse("train", *data, *small, *flags)
    with run_files(model, resume=True, force=False) as files:
        return files.resumed()  # only the checkpoint keeps what imitation needs


def test_a_student_learns_to_guess_the_features_and_then_needs_no_encoder(encoder, tmp_path):
    own = shutil.copytree(encoder, tmp_path / "encoder")
    student = train_student(own, tmp_path / "model", "--epochs", 6)
    corpus, network = Corpus.of(read(TRAIN)), student.network
    targets = Imitation(student.config, corpus).targets(corpus)
    batch = Batch.of(corpus, network.inputs)
    vectors = network.encode(student.prepared_weights, batch, network.reading(batch.layout))
    guesses = vectors[batch.layout.word_rows] @ student.weights[IMITATION]
    assert np.square(guesses - targets).sum() < 0.9 * np.square(targets).sum()

    shutil.rmtree(own)
    feature_source.cache_clear()
    bparse("parse", tmp_path / "model", DEV)
    data = "--train", DEV, "--dev", TRAIN, "--epochs", 1
    bparse("train", "--init", tmp_path / "model", *data, "--model", tmp_path / "tuned")
    bparse("parse", tmp_path / "tuned", DEV)


def test_the_targets_are_the_principal_components_of_the_features(encoder):
    sentences = read(TRAIN)
    corpus, config = Corpus.of(sentences), resolve(overrides={"imitate": str(encoder)})
    forms = [sentence.column(FORM) for sentence in sentences]
    features = np.concatenate(FeatureSource(encoder, 8, 4).features(forms)).astype(float)
    left, sizes, _ = np.linalg.svd((features - features.mean(0)) / features.std(0), False)
    expected = left * np.sqrt(sizes / sizes.mean() * len(features))
    targets = Imitation(config, corpus).targets(corpus)
    np.testing.assert_allclose(targets[:50] @ targets.T, expected[:50] @ expected.T, atol=0.05)


def test_a_student_resumes(encoder, tmp_path):
    first = train_student(encoder, tmp_path / "model", "--epochs", 1)
    resumed = train_student(encoder, tmp_path / "model", "--epochs", 4, "--resume")
    assert resumed.training["epoch"] > 1
    assert np.vdot(first.weights[IMITATION], resumed.weights[IMITATION]) > 0


def test_reading_and_imitating_at_once_is_refused(encoder, tmp_path):
    refusal = train(encoder, tmp_path / "model", "--imitate", encoder, status=2)
    assert "need not imitate" in refusal.stderr


def test_a_few_gold_words_give_no_huge_targets(encoder):
    few = Corpus.of(read(TRAIN)[:1])
    imitation = Imitation(resolve(overrides={"imitate": str(encoder)}), few)
    targets = imitation.targets(Corpus.of(read(DEV)))
    assert 0 < np.count_nonzero(targets.any(axis=0)) < few.lengths.sum()


@pytest.mark.parametrize("key", ["transformer", "imitate"])
def test_a_folder_in_a_configuration_file_is_recorded_in_full(key, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "encoder").mkdir()
    (tmp_path / "own.yaml").write_text(f"{key}: encoder")
    assert getattr(resolve(files=["own.yaml"]), key) == str(tmp_path / "encoder")
