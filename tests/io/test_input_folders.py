"""A folder means its files."""

import os
from pathlib import Path

import pytest

from bilstm_parser.errors import ConfigError, FileError
from bilstm_parser.io.input_files import RECORD_NAME, files_in
from bilstm_parser.pipeline.output_dir import output_name_of
from bilstm_parser.readers import InputOptions

pytestmark = pytest.mark.usefixtures("own_folder")


def create(*names):
    for name in names:
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).touch()


def test_subfolders_count_but_hidden_files_outputs_and_loops_do_not():
    create("in/b", "in/a/z", "in/a/y", "in/.DS_Store", "in/.git/x", "in/out/b", "else/where")
    create("in/earlier/b", f"in/earlier/{RECORD_NAME}", ".named")
    os.symlink("..", "in/a/up")
    os.symlink("../else", "in/linked")
    os.mkfifo("in/pipe")
    assert files_in(["in", ".named", "else/where", "-"], "in/out") == [
        ("in/a/y", "a/y"),
        ("in/a/z", "a/z"),
        ("in/b", "b"),
        ("in/linked/where", "linked/where"),
        (".named", ".named"),
        ("else/where", "where"),
        ("-", "-"),
    ]
    assert files_in(["in/earlier"]) == [("in/earlier/b", "b")]


def test_an_empty_folder_and_output_into_the_input_folder_are_refused():
    create("in/.hidden")
    with pytest.raises(FileError, match="holds no files"):
        files_in(["in"])
    with pytest.raises(ConfigError, match="is the input folder"):
        files_in(["in"], "./in/")


def test_outputs_of_text_end_in_conllu():
    names = ["a.txt", "b.TXT.gz", "c.1", "c.2.xz", "d.txt/e"]
    stems = ["a", "b", "c.1", "c.2", "d.txt/e"]
    outputs = [output_name_of(name, InputOptions("text")) for name in names]
    assert outputs == [f"{stem}.conllu" for stem in stems]
