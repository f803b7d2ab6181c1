"""Compressed input and output."""

import bz2
import gzip
import lzma
import random
import subprocess
import sys
from contextlib import suppress

import pytest

from bilstm_parser.errors import FileError
from bilstm_parser.io.compression import COMPRESSED_ENDINGS
from bilstm_parser.io.files import open_input
from bilstm_parser.io.output import write_file

from support import BPARSE, DEV, bparse

TEXT = DEV.read_bytes()


def content(path):
    with open_input(path) as stream:
        return stream.read()


@pytest.mark.parametrize(("ending", "module"), [(".gz", gzip), (".xz", lzma), (".bz2", bz2)])
def test_the_standard_library_reads_our_output(tmp_path, ending, module):
    write_file(tmp_path / f"out{ending}", TEXT)
    assert module.decompress((tmp_path / f"out{ending}").read_bytes()) == TEXT


@pytest.mark.parametrize("ending", COMPRESSED_ENDINGS)
def test_output_is_reproducible_and_is_read_under_any_name(tmp_path, ending):
    first, second = tmp_path / f"first{ending}", tmp_path / f"second{ending}"
    write_file(first, TEXT)
    write_file(second, TEXT)
    packed = first.read_bytes()
    assert packed == second.read_bytes() and len(packed) < len(TEXT) / 2
    assert ending != ".gz" or packed[4:8] == bytes(4)  # the time in the header
    (tmp_path / "joined").write_bytes(packed * 2)
    assert content(tmp_path / "joined") == TEXT * 2


@pytest.mark.parametrize("ending", COMPRESSED_ENDINGS)
def test_damage_gets_one_message(tmp_path, ending):
    path = tmp_path / f"data{ending}"
    write_file(path, TEXT)
    packed = path.read_bytes()
    for damaged in (packed[:-20], packed[:12] + bytes(40) + packed[52:]):
        path.write_bytes(damaged)
        with pytest.raises(FileError, match="cut short or damaged"):
            content(path)


@pytest.mark.parametrize("padding", [4, 20_000])
def test_xz_streams_may_be_padded(tmp_path, padding):
    (tmp_path / "in").write_bytes((lzma.compress(TEXT) + bytes(padding)) * 3)
    assert content(tmp_path / "in") == TEXT * 3


@pytest.mark.parametrize("module", [lzma, bz2, gzip])
def test_no_change_to_a_later_stream_loses_text_in_silence(tmp_path, module):
    """Every byte of the later streams is changed once, and the file is cut short at each."""
    texts = [b"The dog sleeps.\n", b"", b"She reads a book.\n", b"He swims.\n"]
    streams = [module.compress(text) for text in texts]
    packed, path, draw = b"".join(streams), tmp_path / "in", random.Random(0)
    path.write_bytes(packed)
    assert content(path) == b"".join(texts)
    for place in range(len(streams[0]), len(packed)):
        changed = bytearray(packed)
        changed[place] ^= draw.randrange(1, 256)
        path.write_bytes(changed)
        with suppress(FileError):
            assert content(path) == b"".join(texts)
    for end in range(len(packed) - len(streams[-1]) + 2, len(packed)):
        path.write_bytes(packed[:end])
        with pytest.raises(FileError, match="cut short or damaged"):
            content(path)


@pytest.mark.parametrize("module", [lzma, bz2])
def test_a_damaged_second_stream_in_a_pipe_fails_the_command(model_file, module):
    packed = module.compress(TEXT)
    result = bparse("parse", model_file, stdin=packed + b"?" + packed[1:], status=1)
    assert "<stdin>: the compressed data is cut short or damaged" in result.stderr


def test_plain_text_is_read_whatever_its_name_and_first_letters(tmp_path):
    (tmp_path / "unpacked.gz").write_bytes(b"BZh9 is a word\n")
    assert content(tmp_path / "unpacked.gz") == b"BZh9 is a word\n"


def test_parsing_plain_files_imports_neither_xopen_nor_filelock(model_file):
    command = [sys.executable, "-X", "importtime", *BPARSE[1:], "parse", model_file, DEV]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "webencodings" in imports and "xopen" not in imports and "filelock" not in imports
