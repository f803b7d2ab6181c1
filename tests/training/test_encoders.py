"""Encoders of each family: their pieces, their files, and where a trained model finds them."""

import hashlib
import importlib.util
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from itertools import pairwise
from types import SimpleNamespace

import numpy as np
import pytest
import safetensors.numpy
from tiny_families import FAMILIES, WORDS

from bilstm_parser.errors import BparseError, ModelError
from bilstm_parser.runtime.transformer.features import FeatureSource

from tiny_encoder import save_encoder

NEEDS_EXTRA = "needs the extra: pip install -e '.[transformer]'"
torch = pytest.importorskip("torch", reason=NEEDS_EXTRA)
transformers = pytest.importorskip("transformers", reason=NEEDS_EXTRA)
huggingface_hub = pytest.importorskip("huggingface_hub", reason=NEEDS_EXTRA)

FIRST, SECOND = "a" * 40, "b" * 40


@pytest.fixture
def folder(tmp_path):
    save_encoder(tmp_path / "encoder")
    return tmp_path / "encoder"


def made(family, folder):
    if family in ("xlm_roberta", "deberta", "t5"):
        pytest.importorskip("sentencepiece", reason=NEEDS_EXTRA)
    FAMILIES[family](folder)
    return folder


def source(name):
    return FeatureSource(str(name), 8, 1)


def features(name, record=None):
    return source(name).features([WORDS], record)[0]


def format_3_record(folder):
    digest = hashlib.sha256((folder / "model.safetensors").read_bytes()).digest()
    return {"checksum": hashlib.sha256(digest).hexdigest()}


def last_layer(folder, pieces_by_word):
    """Each word's mean, by the library alone."""
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    framed = tokenizer("a", return_special_tokens_mask=True)
    ids, special = framed["input_ids"], framed["special_tokens_mask"]
    opening, closing = ids[: special.index(0)], ids[len(ids) - special[::-1].index(0) :]
    model = transformers.AutoModel.from_pretrained(folder).eval()
    model = model.get_encoder() if model.config.is_encoder_decoder else model
    pieces = [piece for word in pieces_by_word for piece in word]
    with torch.no_grad():
        vectors = model(input_ids=torch.tensor([opening + pieces + closing])).last_hidden_state
    own = vectors[0, len(opening) :][: len(pieces)].split(list(map(len, pieces_by_word)))
    return np.array([word.mean(dim=0).numpy() for word in own])


@pytest.mark.parametrize("family", FAMILIES)
def test_the_pieces_are_those_of_running_text(family, tmp_path):
    tokenizer = transformers.AutoTokenizer.from_pretrained(made(family, tmp_path))
    texts = [" ".join(["a", *WORDS[:count]]) for count in range(len(WORDS) + 1)]
    running = tokenizer(texts, add_special_tokens=False)["input_ids"]
    pieces = [after[len(before) :] for before, after in pairwise(running)]
    assert tokenizer.unk_token_id not in running[-1]
    own = source(tmp_path)
    assert own._encoder(None)._pieces(WORDS) == dict(zip(WORDS, pieces, strict=True))
    np.testing.assert_allclose(own.features([WORDS])[0], last_layer(tmp_path, pieces), atol=0.15)
    assert FeatureSource(str(tmp_path), 2, 2).new_record()["layer"] == 2


def test_no_space_is_read_before_a_chinese_word(tmp_path):
    tokenizer = transformers.AutoTokenizer.from_pretrained(made("modernbert", tmp_path))
    ours = source(tmp_path)._encoder(None)._pieces(["猫", "냥"])
    assert [tokenizer.decode(ours[form]) for form in ("猫", "냥")] == ["猫", " 냥"]


def test_a_teacher_of_format_3_keeps_the_pieces_that_it_learned_from(tmp_path):
    tokenizer = transformers.AutoTokenizer.from_pretrained(made("modernbert", tmp_path))
    unspaced = tokenizer(WORDS, add_special_tokens=False)["input_ids"]
    found = features(tmp_path, format_3_record(tmp_path))
    np.testing.assert_allclose(found, last_layer(tmp_path, unspaced), atol=0.15)
    assert not np.allclose(found, features(tmp_path), atol=0.15)


def drop_weights(folder, part):
    path = folder / "model.safetensors"
    kept = {
        name: own for name, own in safetensors.numpy.load_file(path).items() if part not in name
    }
    safetensors.numpy.save_file(kept, path)


def test_missing_weights_are_refused_unless_no_feature_needs_them(folder):
    usual = FeatureSource(str(folder), 2, 1).features([WORDS])
    drop_weights(folder, "pooler")
    drop_weights(folder, "layer.2.output.dense.weight")
    np.testing.assert_array_equal(FeatureSource(str(folder), 2, 1).features([WORDS]), usual)
    with pytest.raises(ModelError, match=r"lack 1 array .* encoder\.layer\.2\.output"):
        features(folder)


def swap_two_pieces(folder):
    path = folder / "vocab.txt"
    path.write_text(path.read_text().replace("\na\nb\n", "\nb\na\n"))


@pytest.mark.parametrize("name", ["vocab.txt", "config.json", "tokenizer_config.json"])
def test_a_changed_or_new_file_is_refused_by_name(name, folder):
    record = source(folder).new_record()
    with open(folder / name, "a") as stream:
        stream.write("\n")
    with pytest.raises(ModelError, match=f"trained with: see {name};"):
        features(folder, record)


def test_unrelated_files_change_nothing(folder):
    records, usual = (source(folder).new_record(), format_3_record(folder)), features(folder)
    for name in "model-backup.safetensors", "teacher.model", "tokens.txt":
        (folder / name).write_text("other")
    for record in records:
        np.testing.assert_array_equal(features(folder, record), usual)


def test_each_shard_of_the_weights_counts(folder, tmp_path):
    shards = tmp_path / "shards"
    transformers.AutoModel.from_pretrained(folder).save_pretrained(shards, max_shard_size="30KB")
    shutil.copy(folder / "vocab.txt", shards)
    record = source(shards).new_record()
    np.testing.assert_array_equal(features(shards, record), features(folder))
    last = max(shards.glob("model-*"))
    last.write_bytes(last.read_bytes()[:-1] + b"x")
    with pytest.raises(ModelError, match=last.name):
        features(shards, record)


def kept_features(folder, path, record=None):
    with (own := source(folder)).kept_in(path):
        return own.features([WORDS, WORDS[:3], WORDS[:5]], record)[0]


@pytest.mark.parametrize("is_format_3", [False, True])
def test_kept_features_of_another_tokeniser_are_not_used(is_format_3, folder, tmp_path):
    record = format_3_record(folder) if is_format_3 else None
    before = kept_features(folder, tmp_path / "kept", record)
    swap_two_pieces(folder)
    after = kept_features(folder, tmp_path / "kept")
    np.testing.assert_array_equal(after, features(folder))
    assert not np.allclose(before, after, atol=0.1)


def test_a_student_shares_the_features_of_its_teacher(folder, tmp_path):
    kept_features(folder, tmp_path / "kept", source(folder).new_record())
    np.testing.assert_array_equal(kept_features(folder, tmp_path / "kept"), features(folder))
    with closing(sqlite3.connect(tmp_path / "kept")) as store:
        assert store.execute("SELECT count(*) FROM features").fetchone() == (3,)


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """A hub of folders, one for each revision of `own/encoder`, with an empty cache."""
    state = SimpleNamespace(main=FIRST, root=tmp_path / "hub", cache=tmp_path / "cache", up=True)
    repository = state.cache / "models--own--encoder"

    def model_info(name, revision):
        if not state.up:
            raise ConnectionError
        paths = (state.root / (revision or state.main)).iterdir()
        return SimpleNamespace(siblings=[SimpleNamespace(rfilename=path.name) for path in paths])

    def download(name, file, revision=None):
        if revision is None:
            revision = state.main
            (repository / "refs").mkdir(parents=True, exist_ok=True)
            (repository / "refs" / "main").write_text(revision)
        (repository / "snapshots" / revision).mkdir(parents=True, exist_ok=True)
        return str(shutil.copy(state.root / revision / file, repository / "snapshots" / revision))

    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(state.cache))
    monkeypatch.setattr(huggingface_hub, "model_info", model_info)
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", download)
    state.download = lambda file: download("own/encoder", file)
    return state


def test_a_teacher_keeps_its_revision_when_the_main_branch_moves(hub):
    save_encoder(hub.root / FIRST)
    save_encoder(hub.root / SECOND, seed=1)
    record, usual = source("own/encoder").new_record(), features("own/encoder")
    shutil.rmtree(hub.cache)
    hub.main = SECOND
    assert not np.allclose(features("own/encoder"), usual, atol=0.1)
    np.testing.assert_array_equal(features("own/encoder", record), usual)
    hub.up = False
    for own in record, format_3_record(hub.root / FIRST):
        np.testing.assert_array_equal(features("own/encoder", own), usual)


@pytest.mark.parametrize(("family", "cached"), [("bert", []), ("phobert", ["vocab.txt"])])
def test_a_cache_without_the_tokenisers_files_is_filled(family, cached, hub):
    made(family, hub.root / FIRST)
    for name in "config.json", "model.safetensors", *cached:
        hub.download(name)
    hub.up = False
    with pytest.raises(ModelError, match=r"lacks .*(vocab\.txt|bpe\.codes)"):
        features("own/encoder")
    hub.up = True
    np.testing.assert_array_equal(features("own/encoder"), features(hub.root / FIRST))


def test_a_missing_sentencepiece_is_named(tmp_path, monkeypatch):
    own, real = source(made("deberta", tmp_path)), importlib.util.find_spec
    monkeypatch.setattr(
        "importlib.util.find_spec", lambda name: None if name == "sentencepiece" else real(name)
    )
    with pytest.raises(BparseError, match="needs sentencepiece"):
        own.features([WORDS])


@pytest.mark.parametrize("name", ["./encodr", "../encodr", "/no/encodr", "my/own/encodr", "encodr"])
def test_a_mistyped_folder_is_called_one(name, hub):
    hub.up = False
    with pytest.raises(ModelError, match=r"there is no (such )?folder"):
        features(name)


def test_a_folder_without_an_encoder_is_not_blamed_on_pickles(tmp_path):
    with pytest.raises(ModelError, match=r"holds no transformer: it lacks config\.json"):
        features(tmp_path)


FORKING = """
import multiprocessing, sys, torch
from bilstm_parser.runtime.transformer.features import FeatureSource

def count(word):
    torch.ones(2**20).exp()  # as large as a real encoder's arrays, so that threads are used
    return len(source.features([[word] * 5])[0])

torch.set_num_threads(2)
source = FeatureSource(sys.argv[1], 2, 2)
with source.kept_in(sys.argv[2]):
    count("a")
    with multiprocessing.get_context("fork").Pool(2) as pool:
        print(pool.map_async(count, "abcb").get(60))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks by default")
def test_an_encoder_that_has_run_works_after_a_fork(folder, tmp_path):
    command = [sys.executable, "-c", FORKING, folder, tmp_path / "kept"]
    assert subprocess.check_output(command, text=True) == "[5, 5, 5, 5]\n"
