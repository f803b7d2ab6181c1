"""Model files: damaged ones are refused by name, and released ones keep opening."""

import gzip
import json
import pickle
import shutil
from contextlib import suppress

import numpy as np
import pytest
import safetensors.numpy
from hypothesis import given
from hypothesis import strategies as st

from bilstm_parser import ModelError, limits
from bilstm_parser.document.trees import read_tree
from bilstm_parser.io.storage import FORMAT_VERSION, read_archive, write_archive
from bilstm_parser.stored.model import Model

from support import DEV, ROOT, bparse, parsed, read

RELEASED = ROOT / "tests" / "released" / "format-1"
MODELS = [path for path in sorted(RELEASED.parent.glob("*/*.model")) if path.stem != "tagger"]


def test_every_format_has_its_files():
    formats = {path.parent.name for path in MODELS}
    assert formats == {f"format-{number}" for number in range(1, FORMAT_VERSION + 1)}


@pytest.mark.parametrize("path", MODELS, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_released_models_give_their_expected_output(path, tmp_path):
    flags = RELEASED / "input.txt", "--input=tokens", "--precision=float32"
    Model.load(path).save(tmp_path / "again")
    for model in (path, tmp_path / "again"):
        assert (
            bparse("parse", model, *flags).stdout_bytes == path.with_suffix(".conllu").read_bytes()
        )


@pytest.mark.parametrize("expected", sorted(RELEASED.parent.glob("*/*.text.conllu")))
def test_released_models_give_their_expected_output_for_raw_text(expected):
    model = expected.with_name(expected.name.replace(".text.conllu", ".model"))
    flags = RELEASED.parent / "format-3" / "text.txt", "--input=text", "--precision=float32"
    assert bparse("parse", model, *flags).stdout_bytes == expected.read_bytes()


def test_the_released_tagger_gives_its_expected_output():
    output = bparse("tag", RELEASED / "tagger.model", RELEASED / "input.txt", "--input=tokens")
    assert output.stdout_bytes == (RELEASED / "tagger.conllu").read_bytes()


@pytest.mark.parametrize(
    ("run", "data"),
    [
        ("format-1/tbmin", "format-1"),
        ("format-2/biaffine", "format-1"),
        ("format-3/biaffine", "format-3"),
        ("format-4/biaffine", "format-3"),
    ],
)
def test_released_checkpoints_resume(run, data, tmp_path):
    train = RELEASED.parent / data / "train.conllu"
    shutil.copy(RELEASED.parent / f"{run}.model.checkpoint", tmp_path / "model.checkpoint")
    flags = "--config", RELEASED.parent / f"{run}.yaml", "--resume", "--epochs", 41, "--log", "-"
    log = bparse("train", "--train", train, "--model", tmp_path / "model", *flags)
    records = [json.loads(line) for line in log.stdout.splitlines()]
    assert "resuming after epoch 40" in log.stderr and len(records) == 41
    assert records[-1]["loss"] < records[0]["loss"] / 2


def test_a_released_checkpoint_gives_the_architecture_and_the_settings(tmp_path):
    shutil.copy(RELEASED / "tbmin.model.checkpoint", tmp_path / "model.checkpoint")
    command = "train", "--train", RELEASED / "train.conllu", "--model", tmp_path / "model"
    assert "already finished" in bparse(*command, "--resume").stderr
    assert "epoch 41/41" in bparse(*command, "--resume", "--epochs=41").stderr
    config = Model.load(tmp_path / "model.checkpoint").config
    assert (config.arch, config.lstm_dim, config.epochs) == ("tbmin", 6, 41)


def flipped(data, place):
    return data[:place] + bytes([data[place] ^ 1]) + data[place + 1 :]


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda data: b"", "is empty or truncated"),
        (lambda data: data[:300], "truncated"),
        (lambda data: data[:-1], "truncated"),
        (lambda data: data + b"\n", "damaged"),
        (lambda data: flipped(data, len(data) // 2), "altered"),
        (lambda data: flipped(data, len(data) - 9), "altered"),
        (lambda data: b"\xff" * 8 + data[8:], "damaged"),
        (lambda data: DEV.read_bytes(), "is not a bparse model"),
        (lambda data: pickle.dumps(list(range(99))), "is not a bparse model"),
        (lambda data: safetensors.numpy.save({"w": np.zeros(9)}), "is not a bparse model"),
        (lambda data: data.replace(b'version\\": 4', b'version\\": 9'), "too new"),
    ],
)
def test_damaged_files_are_refused_by_name(damage, message, model_file, tmp_path):
    path = tmp_path / "bad.model"
    path.write_bytes(damage(model_file.read_bytes()))
    for command in (
        ["parse", path, DEV],
        ["info", path],
        ["tag", path, DEV],
        ["eval", "--model", path, DEV],
    ):
        result = bparse(*command, status=1)
        assert "bad.model" in result.stderr and message in result.stderr and not result.stdout
        assert result.stderr.count("\n") == 1


def test_missing_files_folders_and_taggers_are_no_models(tmp_path):
    assert "there is no model file" in bparse("parse", tmp_path / "m", status=1).stderr
    assert "one regular file" in bparse("parse", tmp_path, status=1).stderr
    assert "bparse tag" in bparse("parse", RELEASED / "tagger.model", status=1).stderr


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda a: a.description["config"].update(lstm_dim=10**9), "from 1 to 4,096"),
        (
            lambda a: a.description["config"].update(lstm_dim=4096, lstm_layers=8),
            "limit of 250,000,000",
        ),
        (lambda a: a.description["config"].update(hidden_dim=22), "shape"),
        (lambda a: a.description["vocabulary"].update(vector_dim=10**12), "limit of 4,096"),
        (lambda a: a.description["vocabulary"]["labels"].append("a\tb"), "malformed"),
        (lambda a: a.description["vocabulary"].update(root_labels=[]), "root_labels"),
        (lambda a: a.arrays.pop("parser/words"), "arrays do not match"),
        (lambda a: a.arrays["parser/missing"].fill(np.nan), "not finite"),
    ],
)
def test_a_right_checksum_does_not_excuse_wrong_content(change, message, model_file, tmp_path):
    archive = read_archive(model_file)
    change(archive)
    write_archive(tmp_path / "m", archive)
    with pytest.raises(ModelError, match=message):
        Model.load(tmp_path / "m")


@pytest.mark.parametrize(
    "change",
    [
        {"tags": ["a\tb"] * 15},
        {"known_share": 2.0},
        {"commonest_share": "0"},
        {"auxiliary": {}},
        {"auxiliary": {"xpos": 3, "feats": []}},
        {"crossing_share": -1.0},
        {"crossing_share": "a"},
    ],
)
def test_nor_in_a_biaffine_vocabulary(change, biaffine_file, tmp_path):
    archive = read_archive(biaffine_file)
    archive.description["vocabulary"] |= change
    write_archive(tmp_path / "m", archive)
    with pytest.raises(ModelError, match=f"damaged: .*{next(iter(change))}|classes of xpos"):
        Model.load(tmp_path / "m")


@pytest.mark.parametrize("limit", ["MODEL_BYTES", "MODEL_DESCRIPTION_BYTES"])
def test_size_limits(limit, model_file, monkeypatch):
    monkeypatch.setattr(limits, limit, 1000)
    with pytest.raises(ModelError, match="past the limit of 1,000"):
        Model.load(model_file)


def test_info(model_file):
    facts = json.loads(bparse("info", model_file, "--json").stdout)
    assert (facts["arch"], facts["format_version"]) == ("gbmin", FORMAT_VERSION)
    assert (facts["training"]["seed"], facts["training"]["sentences"]) == (1, 200)
    flags = "--tags=given", "--precision=float32", "--json"
    scores = json.loads(bparse("eval", "--model", model_file, DEV, *flags).stdout)
    assert facts["training"]["dev_las_full"] == scores["las_full"]
    assert "data_checksum" in bparse("info", model_file).stdout
    assert "features" in bparse("info", RELEASED / "tagger.model").stdout


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("storage")


@given(data=st.data())
def test_any_change_of_bytes_is_refused_or_harmless(folder, data):
    original = RELEASED / "gbmin.model"
    content = original.read_bytes()
    start = data.draw(st.integers(0, 400) | st.integers(0, 6000) | st.integers(0, len(content)))
    new = data.draw(
        st.binary(max_size=3) | st.text('0123456789[]{}",:-', max_size=2).map(str.encode)
    )
    cut = data.draw(st.sampled_from([len(new), len(new), 0, 10**9]))
    (folder / "m").write_bytes(content[:start] + new + content[start + cut :])
    with suppress(ModelError):
        np.testing.assert_equal(vars(read_archive(folder / "m")), vars(read_archive(original)))


JSON = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.integers(0, 9)
    | st.floats(allow_subnormal=False)
    | st.text(max_size=4),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=3), inner, max_size=2)
    ),
    max_leaves=3,
)


@given(path=st.sampled_from(MODELS), data=st.data())
def test_any_description_is_refused_or_parses(path, data):
    archive = read_archive(path)
    parent, key = vars(archive), "description"
    while True:
        parent = parent[key]
        key = data.draw(
            st.sampled_from(list(parent) if isinstance(parent, dict) else range(len(parent)))
        )
        if not (
            isinstance(parent[key], dict | list) and parent[key] and data.draw(st.integers(0, 3))
        ):
            break
    if data.draw(st.integers(0, 4)):
        parent[key] = data.draw(JSON)
    else:
        del parent[key]
    with suppress(ModelError):
        for sentence in parsed(Model.from_archive(archive, path), read(DEV)[:2], tags="predicted"):
            assert read_tree(sentence)


def test_a_gzipped_model_opens(model_file, tmp_path):
    Model.load(model_file).save(tmp_path / "m.gz")
    assert gzip.decompress((tmp_path / "m.gz").read_bytes()) == model_file.read_bytes()
    assert bparse("parse", tmp_path / "m.gz", DEV).stdout == bparse("parse", model_file, DEV).stdout
