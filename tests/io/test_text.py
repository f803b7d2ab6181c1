"""Bytes to characters."""

import io
import os
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bilstm_parser.errors import DataError
from bilstm_parser.io.text import read_characters


class Dripping(io.RawIOBase):
    """Gives a few bytes at each read, as a slow pipe does."""

    def __init__(self, data, step):
        self.data, self.step = io.BytesIO(data), step

    def readable(self):
        return True

    def readinto(self, buffer):
        return self.data.readinto(memoryview(buffer)[: self.step])


def decoded(data, encoding="utf-8", step=1 << 20):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(Dripping(data, step))))
        return "".join(read_characters("-", encoding))


@given(
    text=st.text(st.sampled_from("a \t\r\n\ufeff\u2028é한😀")),
    saved=st.sampled_from(["utf-8", "utf-16-le", "utf-16-be"]),
    step=st.integers(1, 9),
)
def test_characters_and_the_mark_come_as_they_are_however_reads_cut_them(text, saved, step):
    assert decoded(text.encode(saved), saved, step) == text
    marked = f"\ufeff{text}"
    assert decoded(marked.encode(saved), saved, step) == marked
    assert decoded(marked.encode(saved), "latin-1", step + 2) == marked  # a read holds the mark


@pytest.mark.parametrize("encoding", ["latin-1", "cp1252", "mac_roman", "cp850"])
def test_encodings_have_pythons_names_and_meanings(encoding):
    assert decoded(b"caf\xe9 \x80", encoding) == b"caf\xe9 \x80".decode(encoding)


def test_a_bad_byte_can_be_written_back():
    assert decoded(b"caf\xe9\n").encode("utf-8", "surrogateescape") == b"caf\xe9\n"


@pytest.mark.parametrize("step", [3, 1000])
def test_broken_utf_16_names_the_file_and_the_option(step):
    data = "a\nb\nc\ud800d\ne\n".encode("utf-16", "surrogatepass")
    with pytest.raises(DataError, match=r"<stdin>: .*utf-16.*--encoding"):
        decoded(data, step=step)


def test_the_shortest_line_of_a_pipe_comes_at_once():
    reading, writing = os.pipe()
    with open(reading), open(writing, "wb", buffering=0) as pipe:
        pipe.write(b"a\n")
        chunks = read_characters(f"/dev/fd/{reading}", "utf-8", pauses=True)
        assert [next(chunks) for _ in range(3)] == ["", "a\n", ""]
