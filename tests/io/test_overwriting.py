"""No output destroys an input or another output, however the two are named."""

import os
import sys
from pathlib import Path

import pytest

from bilstm_parser.errors import ConfigError
from bilstm_parser.io.output import write_file
from bilstm_parser.io.overwriting import check_outputs


@pytest.fixture(autouse=True)
def data(own_folder):
    Path("data").write_text("kept\n")
    os.symlink("data", "soft")
    os.link("data", "hard")
    os.symlink(".", "here")


@pytest.mark.parametrize("name", ["data", "./data", "soft", "hard", "here/data"])
def test_any_name_of_an_input_is_refused_unless_it_may_be_rewritten(name):
    with pytest.raises(ConfigError, match=f"writing {name} would destroy data"):
        check_outputs([name], ["data"])
    assert check_outputs([name], rewritable=["data"])
    assert not check_outputs(["new", None], [None], rewritable=[name])


@pytest.mark.parametrize("outputs", [["new", "here/new"], ["-", "-"], ["data", "hard"]])
def test_two_outputs_cannot_be_one_file_but_for_the_null_device(outputs):
    with pytest.raises(ConfigError, match="would destroy"):
        check_outputs(outputs)
    assert not check_outputs([os.devnull, os.devnull], [os.devnull])


@pytest.mark.parametrize(
    ("stream", "outputs", "inputs", "rewritable"),
    [
        ("stdin", ["data"], ["-"], []),
        ("stdout", ["-"], ["data"], []),
        ("stdout", ["-"], [], ["data"]),
        ("stdout", ["-", "data"], [], []),
        ("stderr", ["data"], [], []),
        ("stderr", [], [], ["data"]),
    ],
)
def test_redirections_count(monkeypatch, stream, outputs, inputs, rewritable):
    check_outputs(outputs, inputs, rewritable)
    with open("data", "a+") as file, pytest.raises(ConfigError, match=r"destroy|damage"):
        monkeypatch.setattr(sys, stream, file)
        check_outputs(outputs, inputs, rewritable)


def test_one_terminal_serves_all_three_streams(monkeypatch):
    controller, terminal = os.openpty()
    with open(controller), open(terminal) as file:
        for stream in ("stdin", "stdout", "stderr"):
            monkeypatch.setattr(sys, stream, file)
        assert not check_outputs(["-"], rewritable=["-"])


@pytest.mark.parametrize("flags", [os.O_APPEND, 0], ids=[">>", ">"])
def test_output_through_a_link_to_an_open_file_joins_what_the_shell_writes(flags):
    descriptor = os.open("out", os.O_WRONLY | os.O_CREAT | flags)
    os.symlink(f"/dev/fd/{descriptor}", "first")
    os.symlink("first", "second")
    os.write(descriptor, b"before ")
    write_file("second", b"ours ")
    os.write(descriptor, b"after")
    with pytest.raises(ConfigError, match="would destroy out"):
        check_outputs(["second"], rewritable=["out"])
    os.close(descriptor)
    assert Path("out").read_text() == "before ours after"
