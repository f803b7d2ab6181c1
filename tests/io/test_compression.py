"""Compressed input and output."""

import bz2
import gzip
import lzma
import subprocess
import sys

import pytest

from bilstm_parser.errors import FileError
from bilstm_parser.io.compression import COMPRESSED_ENDINGS
from bilstm_parser.io.files import open_input
from bilstm_parser.io.output import write_file

from support import BPARSE, DEV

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


def test_plain_text_is_read_whatever_its_name_and_first_letters(tmp_path):
    (tmp_path / "unpacked.gz").write_bytes(b"BZh9 is a word\n")
    assert content(tmp_path / "unpacked.gz") == b"BZh9 is a word\n"


def test_parsing_plain_files_imports_neither_xopen_nor_filelock(model_file):
    command = [sys.executable, "-X", "importtime", *BPARSE[1:], "parse", model_file, DEV]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "webencodings" in imports and "xopen" not in imports and "filelock" not in imports
