"""`parse --output-dir`."""

import gzip
import os
from pathlib import Path

import pytest

from support import DEV, TEST, bparse

pytestmark = pytest.mark.usefixtures("own_folder")


@pytest.mark.parametrize("jobs", [1, 2])
def test_each_file_is_parsed_as_alone_and_a_bad_one_stops_no_other(model_file, jobs):
    Path("bad.conllu").write_text(DEV.read_text() + "1\tword\n")
    Path("test.gz").write_bytes(gzip.compress(TEST.read_bytes()))
    command = "parse", model_file, "bad.conllu", DEV, "test.gz", "--tags", "predicted"
    flags = "--output-dir", "new/out", "--jobs", jobs
    assert "no new/out/bad.conllu: " in bparse(*command, "absent", *flags, status=1).stderr
    assert sorted(os.listdir("new/out")) == ["dev.conllu", "test.gz"]
    messages = bparse(*command, *flags, "--skip-invalid").stderr
    assert "skipping 2 of 3" in messages and "copied 1 invalid sentence" in messages
    written = [Path("new/out", name).read_bytes() for name in ("bad.conllu", DEV.name, "test.gz")]
    written[2] = gzip.decompress(written[2])
    assert b"".join(written) == bparse(*command, "--skip-invalid").stdout_bytes


@pytest.mark.parametrize("changed", ["model", "in.conllu"])
def test_an_output_is_never_replaced_and_an_outdated_one_is_named(model_file, changed):
    Path("model").write_bytes(model_file.read_bytes())
    Path("in.conllu").write_text(DEV.read_text())
    command, output = ("parse", "model", "in.conllu"), Path("out/in.conllu")
    bparse(*command, "--output-dir", "out")
    output.write_text("finished")
    assert "Warning" not in bparse(*command, "--output-dir", "out").stderr
    os.utime(changed, (0, output.stat().st_mtime + 1))
    assert f"is older than {changed}" in bparse(*command, "--output-dir", "out").stderr
    assert output.read_text() == "finished"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["dev.conllu", "--output-dir", "."], "would destroy"),
        (["dev.conllu", DEV, "--output-dir", "out"], "would both go to"),
        (["--output-dir", "out"], "needs files"),
        (["dev.conllu", "--output-dir", "out", "-o", "x"], "either --output or"),
        (["dev.conllu", "--scheduler", "tcp://127.0.0.1:1"], "an --output-dir"),
    ],
)
def test_refusals_write_nothing(model_file, arguments, message):
    Path("dev.conllu").write_text(DEV.read_text())
    assert message in bparse("parse", model_file, *arguments, status=2).stderr
    assert os.listdir() == ["dev.conllu"]
    assert Path("dev.conllu").read_text() == DEV.read_text()
