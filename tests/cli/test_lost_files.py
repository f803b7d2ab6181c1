"""No command destroys a file that it reads, or annotation that it was not told to replace."""

import os
import shutil
import subprocess
from pathlib import Path

import click
import pytest

from bilstm_parser.cli import cli
from bilstm_parser.document.sentence import DEPREL, HEAD, UPOS
from bilstm_parser.io.locks import lock_beside, locked

from support import BPARSE, DEV, blanked, bparse, conllu_text, read

QUICK = "--set", "tagger_iterations=3"


@pytest.fixture(autouse=True)
def _files(own_folder, model_file):
    shutil.copy(model_file, "model")
    shutil.copy(DEV, "a")
    shutil.copy(DEV, "b")
    os.link("a", "a.svg")
    Path("config").write_text("tagger_iterations: 3\n")


def contents():
    return {path.name: path.read_bytes() for path in Path().iterdir()}


@pytest.mark.parametrize(
    "line",
    [
        "parse model a >> a",
        "parse model . -o b --force",
        "parse model < a >> a",
        "parse model a >> model",
        "parse model a --output-dir . --force",
        "tag model a >> a",
        "tag model . -o b --force",
        "tag --train a -o config --config config b",
        "tag --train a --model config --config config --force",
        "tag --train - --model a --force < a",
        "jackknife a -o config --config config",
        "jackknife a --force >> a",
        "split --train-out a --test-out c < a",
        "split a --fold 1/2 >> a",
        "train --train - --model new --log a < a",
        "train --train a --model a.svg --force",
        "eval a b >> b",
        "select --least-confident 1 -o a < a",
        "analyze errors a b >> b",
        "info model >> model",
        "analyze trees a b --plot a.svg",
        "analyze report a b >> a",
    ],
)
def test_an_output_that_is_an_input_is_refused(line):
    before = contents()
    command = ["sh", "-c", f'"$@" {line}', "sh", *BPARSE]
    result = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert result.returncode == 2 and "would destroy" in result.stderr, result.stderr
    assert contents() == before


@pytest.mark.parametrize(
    ("command", "flag", "columns"),
    [
        (["parse", "model"], "--keep-arcs", [HEAD, DEPREL]),
        (["parse", "model", "--tags", "predicted"], "--force", [HEAD, DEPREL, UPOS]),
        (["tag", "model"], "--keep", [UPOS]),
        (["tag", "--train", "b", *QUICK], "--keep", [UPOS]),
    ],
)
def test_in_place_only_blank_columns_are_filled_unless_forced(command, flag, columns):
    *first, last = read(DEV)
    text = conllu_text([*blanked(first, *columns), last])
    Path("a").write_text(text)
    refusal = bparse(*command, "a", "-o", "./a", "--skip-invalid", status=1).stderr
    assert f"a:{last.line_of(0)}: " in refusal and flag in refusal
    assert Path("a").read_text() == text
    wanted = bparse(*command, "a").stdout
    bparse(*command, "a", "-o", "a", "--force")
    assert Path("a").read_text() == wanted
    Path("a").write_text(conllu_text(blanked(read(DEV), *columns)))
    bparse(*command, "a", "-o", "a")
    assert all("_" not in sentence.column(columns[0]) for sentence in read("a"))


def test_in_place_the_keep_options_keep(biaffine_file):
    bparse("tag", "model", "a", "-o", "a", "--keep")
    bparse("parse", biaffine_file, "a", "-o", "a", "--keep-arcs")
    bparse("parse", biaffine_file, "a", "-o", "a", "--keep-arcs", "--tags=predicted", status=1)
    assert Path("a").read_text() == DEV.read_text()


def test_jackknife_in_place_needs_force():
    assert "--force" in bparse("jackknife", "a", "-o", "a", status=2).stderr
    assert Path("a").read_text() == DEV.read_text()
    bparse("jackknife", "a", "-o", "a", "--force", *QUICK)
    assert Path("a").read_text() == bparse("jackknife", "b", *QUICK).stdout


@pytest.mark.parametrize("command", ["tag", "train"])
def test_a_model_that_another_training_is_writing_is_refused(command):
    with locked(lock_beside("new")):
        assert "another" in bparse(command, "--train", "a", "--model", "new", status=1).stderr
    assert not Path("new").exists()


def text_parameters(command, words=()):
    for name, subcommand in getattr(command, "commands", {}).items():
        yield from text_parameters(subcommand, (*words, name))
    for parameter in command.params:
        if parameter.type.name == "text" and isinstance(parameter, click.Option):
            yield words, parameter.opts[-1]


def test_no_empty_value_is_taken_as_absent():
    options = list(text_parameters(cli))
    assert (("split",), "--train-out") in options
    for words, option in options:
        message = bparse(*words, option, "", status=2).stderr
        assert f"'{option}'" in message and "it is empty" in message
    for command in (["parse", "model"], ["eval", "a"], ["tag"], ["analyze", "errors", "a"]):
        assert "it is empty" in bparse(*command, "", status=2).stderr


@pytest.mark.parametrize("command", ["parse", "tag"])
def test_a_file_of_tokens_is_never_replaced_by_its_output(command):
    Path("words").write_text("The dog sleeps .\n")
    result = bparse(command, "model", "--input=tokens", "words", "-o", "words", status=2)
    assert "would destroy" in result.stderr and Path("words").read_text() == "The dog sleeps .\n"


def test_select_replaces_a_file_only_if_forced(biaffine_file):
    bparse("parse", biaffine_file, "a", "--confidence", "-o", "parsed")
    command = "select", "parsed", "--least-confident=2", "-o", "next"
    bparse(*command)
    chosen = Path("next").read_text()
    Path("next").write_text(f"# checked\n{chosen}")
    assert "--force" in bparse(*command, status=1).stderr
    assert Path("next").read_text() == f"# checked\n{chosen}"
    bparse(*command, "--force")
    assert Path("next").read_text() == chosen
