"""8-bit parsing, `parse --jobs` and slow pipes. Their speed is for the benchmarks."""

import json
import os
import select
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest

from bilstm_parser import native
from bilstm_parser.runtime.batches import Batch
from bilstm_parser.scoring.scorer import score
from bilstm_parser.stored.model import Model

from support import BPARSE, DEV, TRAIN, bparse, bparse_process, parsed, random_model, read

JOBS = pytest.mark.parametrize("jobs", ["1", "2"])


@pytest.fixture(scope="module")
def long_file(tmp_path_factory):
    """Four pieces."""
    path = tmp_path_factory.mktemp("long") / "in.conllu"
    sentences, random = read(TRAIN), np.random.default_rng(0)
    texts = [sentences[number % 200].to_conllu() for number in random.permutation(12_000)]
    # New words throughout, which each worker meets in another order.
    path.write_text(
        "".join(t.replace("\tthe\t", f"\tth{chr(256 + n % 900)}\t") for n, t in enumerate(texts))
    )
    return path


@pytest.mark.parametrize("arch", ["biaffine", "gbmin", "tbmin", "arc-hybrid"])
def test_every_kernel_encodes_in_8_bits_close_to_float32(kernels, arch):
    model = random_model(arch, scale=0.3)
    batch = Batch.encode(read(DEV), model.vocabulary, model.config)
    coarse, fine = (
        model.network.encode(model.prepared(precision), batch, model.network.reading(batch.layout))
        for precision in ("int8", "float32")
    )
    assert 0 < np.linalg.norm(coarse - fine) < 0.02 * np.linalg.norm(fine)


def test_every_kernel_parses_in_8_bits_nearly_as_in_float32(kernels):
    model, sentences = Model.load("en"), read(DEV)
    reference = parsed(model, sentences, tags="predicted")
    coarse = parsed(model, sentences, tags="predicted", precision="int8")
    assert score(zip(reference, coarse, strict=True)).las_full > 99


def test_info_names_the_kernels_and_their_precision(kernels, model_file):
    facts = json.loads(bparse("info", model_file, "--json").stdout)
    assert facts["kernels"] == native.kernels()
    assert facts["precision"] == ("float32" if native.kernels() == "portable" else "int8")


@pytest.mark.parametrize("precision", ["int8", "float32"])
def test_the_output_and_the_counts_do_not_depend_on_jobs(biaffine_file, long_file, precision):
    flags = "--confidence", "--tags", "predicted", "--precision", precision
    command = "parse", biaffine_file, long_file, *flags, "--jobs"
    one, three = bparse_process(*command, 1), bparse_process(*command, 3)
    assert one.stdout == three.stdout and one.stdout.count(b"\n\n") == 12_000
    assert b"12,000 sentences" in three.stderr and b"predicted in 12,000" in three.stderr


@pytest.mark.parametrize("bad", [b"1\tbroken\n\n", b"#" * (1 << 21)], ids=["worker", "reader"])
def test_a_fault_ends_the_output_at_the_same_place(biaffine_file, long_file, bad, tmp_path):
    path, good = tmp_path / "bad", long_file.read_bytes()
    path.write_bytes(good + bad + good)
    one, two = (bparse_process("parse", biaffine_file, path, "--jobs", jobs) for jobs in (1, 2))
    line = good.count(b"\n") + 1
    assert (one.returncode, two.returncode) == (1, 1) and one.stderr == two.stderr
    assert two.stderr.startswith(f"Error: {path}:{line}: ".encode())
    assert one.stdout == two.stdout and two.stdout.count(b"\n\n") == 12_000


def start(*arguments):
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    return subprocess.Popen([*BPARSE, *map(str, arguments)], **pipes, start_new_session=True)


def ask(process, question):
    process.stdin.write(question)
    process.stdin.flush()
    answer = b""
    while not answer.endswith(b"\n\n"):
        assert select.select([process.stdout], [], [], 60)[0], "no answer came"
        answer += os.read(process.stdout.fileno(), 1 << 16) or pytest.fail("it ended")
    return answer


@JOBS
@pytest.mark.parametrize("kind", ["conllu", "tokens"])
def test_each_sentence_of_a_slow_pipe_is_answered_at_once(biaffine_file, jobs, kind):
    questions = [b"a\n", b"Dogs bark .\r\n", b"The dog sleeps .\n"]
    if kind == "conllu":
        questions = [sentence.to_conllu().encode() for sentence in read(DEV)[:3]]
    command = "parse", biaffine_file, "--input", kind, "--jobs", jobs
    with start(*command) as process:
        answers = [ask(process, question) for question in questions]
        assert process.communicate()[0] == b"" and process.returncode == 0
    assert b"".join(answers) == bparse(*command[:4], stdin=b"".join(questions)).stdout_bytes


def test_a_file_is_answered_before_a_silent_pipe(biaffine_file):
    with start("parse", biaffine_file, DEV, "-", "--jobs", 2) as process:
        assert ask(process, b"").startswith(b"# newdoc")
        process.communicate()


def test_a_pipe_that_never_pauses_but_trickles_is_answered(biaffine_file):
    with start("parse", biaffine_file, "--input", "tokens") as process:
        ask(process, b"Ready ?\n")
        for _ in range(3000):  # far less than a piece
            os.write(process.stdin.fileno(), b"a\n")
            if select.select([process.stdout], [], [], 0.001)[0]:
                break
        else:
            pytest.fail("no answer came")
        process.communicate()


def test_a_closed_pipe_ends_busy_workers(biaffine_file, long_file):
    with start("parse", biaffine_file, *[long_file] * 3, "--jobs", 3) as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.wait(60) == 141 and process.stderr.read() == b""


def workers_of(process):
    children = Path(f"/proc/{process.pid}/task/{process.pid}/children")
    if not children.exists():
        pytest.skip("needs Linux's list of child processes")
    return list(map(int, children.read_text().split()))


def test_ctrl_c_stops_busy_workers_quietly(biaffine_file, long_file):
    with start("parse", biaffine_file, *[long_file] * 3, "--jobs", 2) as process:
        process.stdout.readline()
        workers = workers_of(process)
        os.killpg(process.pid, signal.SIGINT)
        assert process.communicate(timeout=60)[1] == b"Interrupted.\n" and process.returncode == 130
    assert len(workers) == 2 and not any(Path(f"/proc/{pid}").exists() for pid in workers)


def test_a_killed_worker_is_an_error_and_leaves_no_file(biaffine_file, tmp_path):
    flags = "--input", "tokens", "--jobs", 2, "-o", tmp_path / "out"
    with start("parse", biaffine_file, *flags) as process:
        process.stdin.write(b"Dogs bark .\n")
        process.stdin.flush()
        while not (workers := workers_of(process)):
            time.sleep(0.02)
        for pid in workers:
            os.kill(pid, signal.SIGKILL)
        _, message = process.communicate(b"Cats purr .\n")
    assert process.returncode == 1 and message.startswith(b"Error: a worker died")
    assert list(tmp_path.iterdir()) == []
