"""`make wheel-check` also runs this file under Wine."""

import io
import os

from bilstm_parser.io.pipes import PipeWatch


def test_a_pipe_pauses_only_while_it_is_empty_and_open():
    reading, writing = os.pipe()
    with open(reading, "rb") as stream:
        with open(writing, "wb", buffering=0) as writer:
            assert PipeWatch(stream).pauses_after(0)
            writer.write(b"word")
            assert not PipeWatch(stream).pauses_after(0)
            assert PipeWatch(stream).pauses_after(len(stream.read1()))
        assert not PipeWatch(stream).pauses_after(0)


def test_files_and_data_in_memory_never_pause():
    with open(__file__, "rb") as stream:
        assert not PipeWatch(stream).pauses_after(len(stream.read()))
    assert not PipeWatch(io.BufferedReader(io.BytesIO())).pauses_after(0)
