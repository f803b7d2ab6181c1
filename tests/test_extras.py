"""Where DyNet and CRFsuite cannot be installed."""

import configparser
import subprocess
import sys

import pytest
from packaging.requirements import Requirement

from support import DEV, ROOT, SAMPLE, TRAIN, small_flags

WITHOUT = "import sys; sys.modules.update(dynet=None, dynet_config=None, pycrfsuite=None)\n"
WITHOUT_CRFSUITE = """
import sys
from importlib import metadata
sys.modules.update(pycrfsuite=None)
version = metadata.version
metadata.version = lambda name: version(name.replace("crfsuite", "missing"))
"""


def requirements(version, machine, system):
    setup = configparser.ConfigParser()
    setup.read(ROOT / "setup.cfg")
    required = map(Requirement, setup["options"]["install_requires"].strip().splitlines())
    where = {"python_version": version, "platform_machine": machine, "sys_platform": system}
    return [need for need in required if not need.marker or need.marker.evaluate(where)]


def run(*arguments, setup=WITHOUT):
    script = f"{setup}from bilstm_parser.cli import main; main()"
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
    names = {need.name for need in requirements(version, machine, "linux")}
    assert ("dynet38" in names) == ("python-crfsuite" in names) == trains


@pytest.mark.parametrize(
    ("version", "machine", "has_wheel"),
    [("3.13", "x86_64", True), ("3.14", "x86_64", False), ("3.14", "arm64", True)],
)
def test_a_mac_asks_for_crfsuite_only_where_it_has_a_wheel(version, machine, has_wheel):
    names = {need.name for need in requirements(version, machine, "darwin")}
    assert "dynet38" in names and ("python-crfsuite" in names) == has_wheel


@pytest.mark.usefixtures("own_folder")
def test_without_crfsuite_only_its_tagger_cannot_be_trained():
    flags = "train", "--train", DEV, "--dev", DEV, "--epochs", 1
    result = run(*flags, *small_flags("biaffine"), setup=WITHOUT_CRFSUITE)
    assert result.returncode == 0, result.stderr
    result = run(*flags, *small_flags(), "--model", "other", setup=WITHOUT_CRFSUITE)
    assert result.returncode == 1 and "Traceback" not in result.stderr
    assert "3.13 on Intel Macs" in result.stderr.splitlines()[-1]


@pytest.mark.parametrize(("system", "allowed"), [("win32", False), ("linux", True)])
def test_windows_gets_a_numpy_whose_default_integer_has_64_bits(system, allowed):
    needs = [need for need in requirements("3.11", "AMD64", system) if need.name == "numpy"]
    assert all("1.26.4" in need.specifier for need in needs) == allowed
