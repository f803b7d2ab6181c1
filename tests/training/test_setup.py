"""What `train` reads, and the files that it must not destroy."""

import gzip
import json
import os
import resource
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import bilstm_parser
from bilstm_parser.stored.model import Model

from support import BPARSE, DEV, TEST, bparse, bparse_process, small_flags, small_settings

pytestmark = pytest.mark.usefixtures("own_folder")
QUICK = "--epochs=1", *small_flags("biaffine")


def folder_of(**files):
    Path("ud").mkdir()
    for name, source in files.items():
        shutil.copy(source, Path("ud", f"{name.replace('__', '-')}.conllu"))


@pytest.mark.parametrize("prefix", ["", "xx_yyy__ud__"])
def test_a_folder_gives_its_training_set_and_its_dev_set(prefix):
    folder_of(**{f"{prefix}train": TEST, f"{prefix}dev": DEV, f"{prefix}test": __file__})
    bparse("train", "--train", TEST, "--dev", DEV, "--model=named", *QUICK)
    bparse("train", "--train", "ud", *QUICK)
    bilstm_parser.train(Path("ud"), model="api", epochs=1, **small_settings("biaffine"))
    assert Path("model").read_bytes() == Path("api").read_bytes() == Path("named").read_bytes()


def test_a_folder_may_divide_its_training_set_and_lack_a_dev_set():
    folder_of(xx__ud__train__a=TEST, xx__ud__train__b=DEV, xx__ud__test=__file__)
    assert "held out a tenth" in bparse("train", "--train", "ud", *QUICK).stderr
    assert Model.load("model").training["sentences"] == 54
    log = bparse("train", "--train", "ud", "--log=ud/xx-ud-train-a.conllu", "--force", status=2)
    assert "would destroy" in log.stderr


@pytest.mark.parametrize(
    ("names", "message"),
    [(["xx__ud__test"], "has no train.conllu"), (["a__ud__train", "b__ud__train"], "several")],
)
def test_a_folder_without_one_training_set_is_refused(names, message):
    folder_of(**dict.fromkeys(names, DEV))
    assert message in bparse("train", "--train", "ud", status=1).stderr


def test_a_second_training_of_one_model_is_refused():
    command = "train", "--train", DEV, "--force", *QUICK
    arguments = [*BPARSE, *map(str, command), "--epochs=100000", "--patience=0"]
    with subprocess.Popen(arguments, stderr=subprocess.PIPE, text=True) as first:
        try:
            assert any("epoch 1/" in line for line in first.stderr)
            assert "another run is training model" in bparse(*command, status=1).stderr
        finally:
            first.kill()
    bparse(*command)


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_the_log_replaces_only_a_log(pack):
    Path("other.conllu").write_bytes(treebank := pack(TEST.read_bytes()))
    command = "train", "--train", DEV, "--force", *QUICK, "--log"
    assert "is no training log" in bparse(*command, "other.conllu", status=1).stderr
    assert Path("other.conllu").read_bytes() == treebank
    for _ in range(2):
        bparse(*command, "log")
    assert json.loads(Path("log").read_text())["epoch"] == 1


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_the_log_may_be_a_named_pipe():
    os.mkfifo("pipe")
    command = "train", "--train", DEV, *QUICK, "--epochs=3", "--log=pipe"
    assert "start the program that reads it" in bparse(*command, status=1).stderr
    with subprocess.Popen(["cat", "pipe"], stdout=subprocess.PIPE) as reader:
        result = bparse_process(*command, timeout=60)
        assert result.returncode == 0, result.stderr
        assert [json.loads(line)["epoch"] for line in reader.stdout] == [1, 2, 3]


@pytest.mark.skipif(sys.platform != "linux", reason="needs a limit on the address space")
def test_a_lack_of_memory_is_explained():
    def limit_memory():
        resource.setrlimit(resource.RLIMIT_AS, (800 << 20, 800 << 20))

    Path("long").write_text(
        "".join(
            f"{n}\tw\t_\tX\t_\t_\t{n - 1}\t{'dep' if n > 1 else 'root'}\t_\t_\n"
            for n in range(1, 801)
        )
    )
    sizes = "--set=lstm_dim=700", "--set=word_dim=4096", "--set=lstm_layers=1"
    result = bparse_process(
        "train", "--train=long", "--dev", DEV, *sizes, preexec_fn=limit_memory, text=True
    )
    assert result.returncode == 1 and "Traceback" not in result.stderr
    assert "DyNet ran out of memory" in result.stderr
