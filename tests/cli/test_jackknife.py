"""`bparse jackknife`, and the example script that does the same."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from bilstm_parser.document.sentence import DEPREL, FORM, UPOS

from support import DEV, ROOT, bparse, bparse_process, conllu_text, read, sentence_of, small_flags

pytestmark = pytest.mark.usefixtures("own_folder")


@pytest.mark.parametrize("column", [UPOS, DEPREL])
def test_no_sentence_is_annotated_by_a_model_that_saw_it(column):
    """Each sentence has a tag and a label of its own. A model can output only what it saw."""
    sentences = [sentence_of([0, 1], ["root", f"own{n}"], ["go", f"word{n}"]) for n in range(12)]
    for n, sentence in enumerate(sentences):
        sentence.set_column(UPOS, ["VERB", f"own{n}"])
    Path("in").write_text(conllu_text(sentences))
    quick = [*small_flags(), "--epochs=30", "--set=learning_rate=0.05", "--set=batch_size=2"]
    flags = quick if column == DEPREL else []

    def own_answers():
        found = read("out")
        assert [s.column(FORM) for s in found] == [s.column(FORM) for s in sentences]
        return sum(f"own{n}" in sentence.column(column) for n, sentence in enumerate(found))

    bparse("jackknife", "in", "--folds=3", "-o", "out", *flags)
    assert own_answers() == 0
    bparse("train", "--train=in", "--dev=in", *quick)  # a model that saw them does give them away
    bparse("parse", "model", "in", "-o", "out", "--tags", "given" if flags else "predicted")
    assert own_answers() >= 10


@pytest.mark.parametrize("arch", [[], ["--arch", "tbmin", "--epochs", "1"]], ids=["tags", "trees"])
def test_the_script_equals_the_command_at_any_number_of_jobs(arch):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    script = ["sh", ROOT / "examples" / "jackknife.sh", DEV, "2", *arch]
    by_script = subprocess.run(
        script, env=os.environ | {"PATH": path}, capture_output=True, check=True
    )
    command = "jackknife", DEV, "--folds=2", *arch
    assert by_script.stdout == bparse(*command).stdout_bytes != DEV.read_bytes()
    assert by_script.stdout == bparse_process(*command, "--jobs=2").stdout


def test_a_workers_error_is_one_message():
    # More than the pipes to the workers hold, and all different, since repeats get a warning.
    untagged = "".join(sentence_of([0] * 20, forms=[str(n)] * 20).to_conllu() for n in range(500))
    result = bparse_process("jackknife", "--jobs=2", "--folds=10", input=untagged, text=True)
    assert result.returncode == 1 and result.stderr.startswith(
        "Error: <stdin>: no sentence has UPOS"
    )
    assert result.stderr.count("\n") == 1


def test_jackknife_copies_skipped_sentences_through_in_place():
    bad = b"# broken\n1\tonly two\n\n"
    result = bparse("jackknife", "--skip-invalid", stdin=bad + DEV.read_bytes() + bad)
    assert result.stdout_bytes.startswith(bad + b"# newdoc") and result.stdout_bytes.endswith(bad)
    assert "need --arch" in bparse("jackknife", DEV, "--set", "arch=tbmin", status=2).stderr


def test_confidence_adds_probabilities_to_the_same_trees():
    flags = DEV, *small_flags("biaffine"), "--epochs=1", "--folds=2"
    bparse("jackknife", *flags, "-o", "plain")
    bparse("jackknife", *flags, "--confidence", "-o", "sure")
    for plain, sure in zip(read("plain"), read("sure"), strict=True):
        assert [word[:-1] for word in plain.words] == [word[:-1] for word in sure.words]
        assert "Confidence" not in plain.to_conllu()
        assert 0 < float(sure.comment("confidence")) < 1
    assert bparse("select", "sure", "--least-confident=3").stdout.count("\n\n") == 3


@pytest.mark.parametrize("flags", [[], ["--arch=gbmin"]])
def test_confidence_is_refused_before_any_training(flags):
    stderr = bparse("jackknife", DEV, "--confidence", *flags, status=2).stderr
    assert "biaffine" in stderr and "epoch" not in stderr
