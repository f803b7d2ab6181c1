"""What a command says on standard error."""

import shutil

import pytest

from bilstm_parser.pipeline import parsing

from support import DEV, bparse


def test_a_file_name_cannot_command_the_terminal(model_file, own_folder):
    name = "a\x1b]0;title\a\r\u202e"
    shutil.copy(DEV, name)
    progress = bparse("parse", model_file, name, "--output-dir=out").stderr
    error = bparse("parse", model_file, f"{name}.absent", status=1).stderr
    for message in (progress, error):
        assert r"a\x1b]0;title\x07\r\u202e" in message and message.replace("\n", "").isprintable()


@pytest.mark.parametrize(("stop", "status"), [(KeyboardInterrupt(), 130), (SystemExit(143), 143)])
def test_the_notes_of_an_interruption_are_shown(model_file, monkeypatch, stop, status):
    def stopped(*_):
        stop.add_note("The best model is saved.")
        raise stop

    monkeypatch.setattr(parsing, "parse_files", stopped)
    result = bparse("parse", model_file, DEV, status=status)
    assert result.stderr == "Interrupted.\nThe best model is saved.\n"
