"""`parse --output-dir`."""

import gzip
import os
import re
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest

from bilstm_parser.io import output_folder
from bilstm_parser.io.input_files import RECORD_NAME
from bilstm_parser.pipeline.pipeline import Pipeline

from support import BPARSE, DEV, ROOT, TEST, bparse, random_model

OUTPUT = Path("out/in.conllu")


@pytest.fixture(autouse=True)
def _files(own_folder, model_file):
    shutil.copy(model_file, "model")
    shutil.copy(DEV, "in.conllu")


def run(*flags, status=0):
    command = "parse", "model", "in.conllu", *flags, "--output-dir", "out"
    return bparse(*command, status=status).stderr


def expected(*flags):
    return bparse("parse", "model", "in.conllu", *flags).stdout_bytes


@pytest.mark.parametrize("jobs", [1, 2])
def test_each_file_is_parsed_as_alone_and_a_bad_one_stops_no_other(jobs):
    Path("bad.conllu").write_text(DEV.read_text() + "1\tword\n")
    Path("test.gz").write_bytes(gzip.compress(TEST.read_bytes()))
    command = "parse", "model", "bad.conllu", DEV, "test.gz", "--tags", "predicted"
    flags = "--output-dir", "new/out", "--jobs", jobs
    messages = bparse(*command, "absent", *flags, status=1).stderr
    assert "no new/out/bad.conllu: " in messages and "2 of the files failed" in messages
    assert sorted(os.listdir("new/out")) == [RECORD_NAME, "dev.conllu", "test.gz"]
    shutil.copy(DEV, "bad.conllu")
    assert "skipping 2 of 3" in bparse(*command, *flags).stderr
    written = [Path("new/out", name).read_bytes() for name in ("bad.conllu", DEV.name, "test.gz")]
    written[2] = gzip.decompress(written[2])
    assert b"".join(written) == bparse(*command).stdout_bytes


def test_a_folder_means_its_files_even_with_the_output_inside_it():
    os.makedirs("texts/sub")
    for name in ("texts/a", "texts/sub/a", "texts/.hidden"):
        shutil.copy(DEV, name)
    command = "parse", "model", "texts", "--output-dir", "texts/out"
    bparse(*command)
    assert "skipping 2 of 2" in bparse(*command).stderr
    assert Path("texts/out/a").read_bytes() == Path("texts/out/sub/a").read_bytes() == expected()
    assert sorted(os.listdir("texts/out")) == [RECORD_NAME, "a", "sub"]


def test_an_output_whose_input_is_gone_is_named_until_it_is_deleted():
    assert "Warning" not in run(TEST)
    assert re.search(f"1 output whose input is gone.*: {TEST.name}\n", run())
    os.remove(f"out/{TEST.name}")
    assert "Warning" not in run()


def test_times_and_places_do_not_matter():
    run()
    os.mkdir("elsewhere")
    shutil.copytree("out", "elsewhere/out", copy_function=shutil.copy)
    for name in ("model", "in.conllu"):
        shutil.copy(name, "elsewhere")
    os.chdir("elsewhere")
    assert "skipping 1 of 1" in run()


@pytest.mark.parametrize("changed", ["model", "in.conllu", "options"])
def test_our_stale_output_is_redone(changed):
    Path("in.conllu").write_text(DEV.read_text().replace("\tNOUN\t", "\tX\t"))
    run()
    before, flags = OUTPUT.read_bytes(), []
    if changed == "model":
        random_model("gbmin").save("model")
    elif changed == "in.conllu":
        shutil.copy(TEST, "in.conllu")
    else:
        flags = ["--tags", "predicted"]
    for name in ("model", "in.conllu"):
        os.utime(name, (0, 0))
    run(*flags)
    assert OUTPUT.read_bytes() == expected(*flags) != before
    assert "skipping 1 of 1" in run(*flags)
    assert len(Path("out", RECORD_NAME).read_text().strip().split("\n")) == 1


@pytest.mark.parametrize("cause", ["has been edited", "is not on record"])
def test_a_file_that_is_not_as_we_wrote_it_needs_force(cause):
    if cause == "has been edited":
        run()
    OUTPUT.parent.mkdir(exist_ok=True)
    OUTPUT.write_text("corrected")
    assert f"{OUTPUT} {cause}" in run(TEST, status=1)
    assert OUTPUT.read_text() == "corrected" and Path("out", TEST.name).exists()
    assert "skipping 1 of 2" in run(TEST, "--force")
    assert OUTPUT.read_bytes() == expected()


def test_a_file_that_appears_during_the_run_stays(monkeypatch):
    publish = output_folder.OutputFolder.publish

    def publish_late(*arguments):
        OUTPUT.write_text("someone's")
        publish(*arguments)

    monkeypatch.setattr(output_folder.OutputFolder, "publish", publish_late)
    run(status=1)
    assert OUTPUT.read_text() == "someone's"


@pytest.mark.parametrize("replaced", [False, True])
def test_after_a_stop_around_the_replacement_the_output_is_still_ours(monkeypatch, replaced):
    def stop(output, draft):
        if replaced:
            os.replace(draft, output)
        raise KeyboardInterrupt

    run()
    shutil.copy(TEST, "in.conllu")
    with open(Path("out", RECORD_NAME), "a") as record:
        record.write('\n["cut sho')
    with monkeypatch.context() as patch:
        patch.setattr(output_folder, "replace_file", stop)
        run(status=130)
    assert ("skipping" in run()) == replaced
    assert OUTPUT.read_bytes() == expected()


def test_a_second_run_is_refused_and_leaves_the_first_ones_files():
    with output_folder.output_folder("out", force=False) as first:
        (first.drafts / "0").touch()
        assert "another run is writing to out" in run("--force", status=1)
        assert (first.drafts / "0").exists()


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP", "SIGKILL"])
def test_a_signal_leaves_no_part_file_and_no_traceback(name, monkeypatch, tmp_path):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    number = getattr(signal, name)
    Path("long").write_bytes(DEV.read_bytes() * 3000)
    os.link("long", "longer")
    command = [*BPARSE, "parse", "model", "long", "longer", "--output-dir=out", "--jobs=2", "-q"]

    def unignore():  # as `nohup` and `&` would pass them on
        for ignored in (signal.SIGINT, signal.SIGHUP):
            signal.signal(ignored, signal.SIG_DFL)

    with subprocess.Popen(
        command, stderr=subprocess.PIPE, start_new_session=True, preexec_fn=unignore
    ) as process:
        while not list(Path().glob("out/*/*.part")):
            assert process.poll() is None
            time.sleep(0.01)
        (os.kill if name == "SIGKILL" else os.killpg)(process.pid, number)
        messages = process.stderr.read()  # which ends once the workers have left too
    if name != "SIGKILL":
        assert messages == (b"Interrupted.\n" if name == "SIGINT" else b"")
        assert process.returncode == 128 + number and not os.listdir("out")
    run()
    assert sorted(os.listdir("out")) == [RECORD_NAME, "in.conllu"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["in.conllu", "--output-dir", ".", "--force"], "would destroy"),
        (["in.conllu", "other/in.conllu", "--output-dir", "out"], "would both go to"),
        (["--output-dir", "out"], "needs files"),
        (["in.conllu", "--output-dir", "out", "-o", "x"], "either --output or"),
        (["in.conllu", "--scheduler", "tcp://127.0.0.1:1"], "an --output-dir"),
    ],
)
def test_refusals_write_nothing(arguments, message):
    assert message in bparse("parse", "model", *arguments, status=2).stderr
    assert sorted(os.listdir()) == ["in.conllu", "model"]
    assert Path("in.conllu").read_text() == DEV.read_text()


@pytest.mark.parametrize("edited", [False, True])
def test_a_released_record_still_tells_our_outputs_from_edited_ones(edited):
    shutil.copytree(ROOT / "tests/released/output-dir-1", "out")
    released, output = ROOT / "tests/released/format-3", Path("out/text.conllu")
    command = "parse", released / "biaffine.model", "--input=text", released / "text.txt"
    if edited:
        output.write_text("corrected")
        assert "has been edited" in bparse(*command, "--output-dir=out", status=1).stderr
        assert output.read_text() == "corrected"
    else:
        bparse(*command, "--output-dir=out")
        assert output.read_text() == bparse(*command).stdout
        assert "skipping 1 of 1" in bparse(*command, "--output-dir=out").stderr


@pytest.mark.parametrize("flags", [[], ["--tsv"]])
@pytest.mark.parametrize("kind", ["text", "tokens", "conllu", "jsonl"])
def test_small_files_share_a_batch_and_come_out_as_alone(kind, flags, monkeypatch, biaffine_file):
    samples = {
        "conllu": [
            "# opens\n\n" + DEV.read_text() + "# closes\n",
            "",
            "junk\n\n",
            TEST.read_text(),
        ],
        "jsonl": ['{"text": "A dog.", "a": 1}', "", "junk", '{"text": "The cat", "b": 2}\n' * 2],
    }.get(kind, ["The dog sleeps.", "", " \n", "She reads. He can't\n\nswim"])
    os.mkdir("texts")
    for number, text in enumerate(samples):
        Path(f"texts/{number}").write_text(text)
    command = "parse", biaffine_file, "--input", kind, "--skip-invalid", *flags
    alone = [bparse(*command, f"texts/{number}").stdout for number in range(len(samples))]
    calls, annotate = [], Pipeline.annotate
    monkeypatch.setattr(Pipeline, "annotate", lambda *own: calls.append(1) or annotate(*own))
    bparse(*command, "texts", "--output-dir", "out")
    assert [path.read_text() for path in sorted(Path("out").glob("[0-9]*"))] == alone
    bparse(*command, "texts")
    assert len(calls) == 2
