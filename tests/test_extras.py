"""Where DyNet and CRFsuite cannot be installed."""

import configparser
import subprocess
import sys

import pytest
from packaging.requirements import Requirement

from support import DEV, ROOT, SAMPLE, TRAIN

WITHOUT = "import sys; sys.modules.update(dynet=None, dynet_config=None, pycrfsuite=None)\n"


def run(*arguments):
    script = f"{WITHOUT}from bilstm_parser.cli import main; main()"
    command = [sys.executable, "-c", script, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True)


@pytest.mark.parametrize("command", ["parse {} {}", "analyze suspects --model {} {}"])
def test_models_run(biaffine_file, command):
    result = run(*command.format(biaffine_file, DEV).split())
    assert result.returncode == 0 and result.stdout, result.stderr


@pytest.mark.usefixtures("own_folder")
@pytest.mark.parametrize(
    "arguments",
    [
        ["train", "--train", TRAIN],
        ["tag", "--train", TRAIN, "--model", "tagger"],
        ["jackknife", TRAIN, "--arch", "biaffine"],
        ["experiment", "run", "table-1", "--data", SAMPLE.parent, "--treebank=sample", "--out=x"],
    ],
)
def test_training_names_the_versions_that_it_needs(arguments):
    result = run(*arguments)
    assert result.returncode == 1 and "Traceback" not in result.stderr
    assert "Python 3.11 to 3.14" in result.stderr.splitlines()[-1]


@pytest.mark.parametrize(
    ("version", "machine", "trains"),
    [
        ("3.11", "x86_64", True),
        ("3.14", "arm64", True),
        ("3.14", "AMD64", True),
        ("3.15", "x86_64", False),
        ("3.12", "ppc64le", False),
    ],
)
def test_a_plain_install_trains_wherever_there_are_wheels(version, machine, trains):
    setup = configparser.ConfigParser()
    setup.read(ROOT / "setup.cfg")
    required = map(Requirement, setup["options"]["install_requires"].strip().splitlines())
    where = {"python_version": version, "platform_machine": machine}
    names = {need.name for need in required if not need.marker or need.marker.evaluate(where)}
    assert ("dynet38" in names) == ("python-crfsuite" in names) == trains
