"""Pretrained vectors: their formats, and their way into a model."""

import gzip
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bilstm_parser import BparseError, DataError
from bilstm_parser.config import architectures
from bilstm_parser.stored.model import Model
from bilstm_parser.vocabulary.vectors import read_vectors

from support import DEV, TRAIN, bparse, sentence_of, small_flags

WORDS = ["the", "2", "café", "zebra"]
TABLE = np.float32([[0.5, -1, 2], [0, 3, 1e-3], [4, 5, 6], [-7, 8.25, 9]])
TEXT = "".join(
    f"{w} {' '.join(map(str, row))}\n" for w, row in zip(WORDS, TABLE, strict=True)
).encode()


def binary(end):
    rows = zip(WORDS, TABLE.astype("<f4"), strict=True)
    return b"4 3\n" + b"".join(f"{word} ".encode() + row.tobytes() + end for word, row in rows)


FORMATS = {
    "glove": TEXT,
    "word2vec text": b"4 3\n" + TEXT,
    "fasttext": b"4 3\n" + TEXT.replace(b"\n", b" \n"),
    "windows": b"\xef\xbb\xbf4 3\r\n" + TEXT.replace(b"\n", b"\r\n") + b"\r\n",
    "tabs": TEXT.replace(b" ", b"\t").rstrip(),
    "decomposed": TEXT.replace("é".encode(), "e\u0301".encode()),
    "word2vec binary": binary(b"\n"),
    "gensim binary": binary(b""),
}


def load(data, folder, most=100):
    (folder / "v").write_bytes(data)
    return read_vectors(folder / "v", most)


@pytest.mark.parametrize("name", FORMATS)
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("most", [2, 100])
def test_formats(name, pack, most, tmp_path):
    vectors, kept = load(pack(FORMATS[name]), tmp_path, most), TABLE[:most]
    assert vectors.words == WORDS[:most] and not vectors.table[0].any()
    np.testing.assert_allclose(
        vectors.table[1:], kept / np.linalg.norm(kept, axis=1).mean(), rtol=1e-6
    )


def test_words_with_spaces_and_repeated_words(tmp_path):
    vectors = load(b"a 1 0\n. . . 0 1\na 9 9\n", tmp_path)
    assert (vectors.words, vectors.table.tolist()) == (["a", ". . ."], [[0, 0], [1, 0], [0, 1]])


@pytest.mark.parametrize("order", [1, -1])
def test_the_header_decides_where_a_word_ends(order, tmp_path):
    lines = [b"owls 1 0\n", b"  5 5\n", b"route 66 0 1\n"][::order]
    vectors = load(b"3 2\n" + b"".join(lines), tmp_path)
    found = dict(zip(vectors.words, vectors.table[1:].tolist(), strict=True))
    assert found == {"owls": [1, 0], "route 66": [0, 1]}


@pytest.mark.parametrize("saved_as", ["utf-8", "latin-1"])
def test_words_may_have_the_treebanks_encoding(saved_as, tmp_path, caplog):
    (tmp_path / "v").write_text("2 2\nSan José 1 0\nZoë 0 1\n", saved_as)
    assert read_vectors(tmp_path / "v", 9, "latin-1").words == ["San José", "Zoë"]
    assert not caplog.text
    read_vectors(tmp_path / "v", 9)
    assert ("encoding of 2 words" in caplog.text) == (saved_as == "latin-1")


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (TEXT + b"short 1 2\n", "v:5: expected a word and 3 values, found 2"),
        (b"\n" + TEXT + b"long 1 2 3 4\n", "v:6: expected a word and 3 values, found 4"),
        (b"4 2\n" + TEXT, "v:4: expected a word and 2 values, found 3"),
        (binary(b"\n").replace(b"zebra", b"New York"), "vector 4, or a word .* holds a space"),
        (binary(b"").replace(b"the", b"New York"), "vector 1, or a word .* holds a space"),
        (binary(b"\n").replace(b"the", b"a b"), "holds a space"),
        (b"4 5\n" + TEXT, "v:2: expected a word and 5 values"),
        (TEXT + b"comma 1,5 2 3\n", "v:5: '1,5' is not a number"),
        (TEXT + b"huge 1e99 2 3\n", "v:5: a value is not finite"),
        (b"9 3\n" + TEXT, "promises 9 vectors"),
        (binary(b"\n")[:-5], "vector 4 is cut short"),
        (b"1 999999999\n", "limit is 1 to 4,096"),
        (TEXT.decode().encode("utf-16"), "neither UTF-8 text nor word2vec binary"),
        (b"", "holds no vectors"),
    ],
)
def test_faults(data, message, tmp_path):
    with pytest.raises(DataError, match=message):
        load(data, tmp_path)


@given(name=st.sampled_from(list(FORMATS)), start=st.integers(0, 80), new=st.binary(max_size=5))
def test_any_bytes_give_vectors_or_our_own_error(tmp_path_factory, name, start, new):
    data = FORMATS[name][:start] + new + FORMATS[name][start + 2 :]
    with suppress(BparseError):
        vectors = load(data, tmp_path_factory.getbasetemp())
        assert len(vectors.table) == len(vectors.words) + 1 and np.isfinite(vectors.table).all()


@pytest.mark.parametrize("arch", architectures())
def test_the_model_keeps_and_uses_its_vectors(arch, tmp_path):
    expected, path = load(TEXT, tmp_path).table, tmp_path / "model"
    command = (
        "train",
        "--train",
        TRAIN,
        "--dev",
        DEV,
        "--model",
        path,
        *small_flags(arch),
        "--resume",
    )
    command += "--batch-size=8", "--lr=0.02"
    log = bparse(*command, "--epochs=1", "--vectors", tmp_path / "v").stderr
    assert "kept 4 vectors of 3 values; they cover" in log
    assert "other data" in bparse(*command, "--epochs=2", status=1).stderr
    bparse(*command, "--epochs=6", "--vectors", tmp_path / "v")
    (tmp_path / "v").unlink()
    model = Model.load(path)
    np.testing.assert_array_equal(model.weights["vectors"], expected)
    assert model.vocabulary.vector_ids(["Zebra", "cafe\u0301", "yak"]).tolist() == [4, 3, 0]
    before = bparse("parse", path, DEV).stdout
    model.weights["vectors"][1] *= -100
    model.save(path)
    assert bparse("parse", path, DEV).stdout != before


def test_training_reads_vectors_in_the_treebanks_encoding(tmp_path):
    treebank, vectors = tmp_path / "treebank", tmp_path / "v"
    treebank.write_text(sentence_of([2, 0], forms=["José", "sings"]).to_conllu(), "latin-1")
    vectors.write_text("José 1 0\nsings 0 1\n", "latin-1")
    flags = "--encoding=latin-1", "--vectors", vectors, "--epochs=1", *small_flags()
    log = bparse("train", "--train", treebank, "--model", tmp_path / "model", *flags).stderr
    assert "cover 100.0% of the training words" in log
