"""`bparse parse` in a shell pipeline."""

import gzip
import io
import os
import subprocess
import sys

import pytest
from udtools import udeval
from udtools.validator import Validator

from bilstm_parser import limits
from bilstm_parser.cli import cli
from bilstm_parser.document.sentence import DEPREL, HEAD, UPOS

from support import (
    BPARSE,
    DEV,
    TREEBANKS,
    blanked,
    bparse,
    bparse_process,
    conllu_text,
    random_model,
    read,
    sentence_of,
    shared,
)


def without(columns, data):
    rows = (line.split(b"\t") for line in data.split(b"\n"))
    return [
        [v for i, v in enumerate(row) if not (row[0].isdigit() and i in columns)] for row in rows
    ]


def untagged(sentences):
    for sentence in sentences:
        sentence.set_column(UPOS, "_" * len(sentence))
    return sentences


@pytest.mark.parametrize("treebank", TREEBANKS)
@pytest.mark.parametrize("arch", ["gbsibl", "tbmin"])
def test_real_files_change_only_in_head_and_deprel(treebank, arch, tmp_path):
    gold = shared("treebanks", treebank, "test.conllu")
    random_model(arch, sentences=read(gold)).save(tmp_path / "model")
    bparse("parse", tmp_path / "model", gold, "--keep-deps", "-o", tmp_path / "out")
    output = (tmp_path / "out").read_bytes()
    assert output != gold.read_bytes()
    assert without({HEAD, DEPREL}, output) == without({HEAD, DEPREL}, gold.read_bytes())
    loaded = (udeval.load_conllu_file(str(path)) for path in (gold, tmp_path / "out"))
    assert udeval.evaluate(*loaded)["Words"].f1 == 1


def test_tag_modes(model_file, tmp_path):
    sentences = read(DEV)
    untagged(sentences[:10])
    sentences[10].words[0][UPOS], sentences[10].words[1][UPOS] = "_", "ODD"

    def tags(mode):
        result = bparse(
            "parse",
            model_file,
            "--tags",
            mode,
            "-o",
            tmp_path / "out",
            stdin=conllu_text(sentences),
        )
        return [s.column(UPOS) for s in read(tmp_path / "out")], result.stderr

    given, log = tags("given")
    assert given == [s.column(UPOS) for s in sentences] and "pass --tags predicted" in log
    predicted, log = tags("predicted")
    assert not {"_", "ODD"} & {tag for s in predicted for tag in s} and "predicted in 30" in log
    auto, log = tags("auto")
    assert auto == [*predicted[:10], predicted[10][:1] + given[10][1:], *given[11:]]
    assert "predicted in 11, given in 19" in log and "Warning" not in log


def test_tokens_become_valid_conllu(model_file, tmp_path):
    (tmp_path / "a").write_bytes("\ufeffThe  dog\tsleeps . \r\n\n# is a word\n".encode())
    (tmp_path / "b").write_bytes("She paid 10\xa0000".encode())
    bparse(
        "parse",
        model_file,
        tmp_path / "a",
        tmp_path / "b",
        "--input",
        "tokens",
        "-o",
        tmp_path / "out",
    )
    found = [(s.comment("sent_id"), s.comment("text"), len(s)) for s in read(tmp_path / "out")]
    assert found == [
        ("1", "The dog sleeps .", 4),
        ("2", "# is a word", 4),
        ("3", "She paid 10\xa0000", 3),
    ]
    report = io.StringIO()
    state = Validator(lang="ud", level=2, output=report).validate_files([str(tmp_path / "out")])
    assert state.passed(), report.getvalue()


@pytest.mark.parametrize("options", [(), ("--confidence",)])
def test_tokens_give_the_same_bytes_as_their_conllu(tmp_path, options):
    model, tokens, quick, slow = (tmp_path / name for name in ("model", "tokens", "quick", "slow"))
    random_model("biaffine").save(model)
    lines = [" ".join(word[1] for word in sentence.words) for sentence in read(DEV)]
    tokens.write_text(
        "\n".join([*lines, "", "#  %s _\t1-2\u3000é\xa0é \xa0 \x0c x\u2028y"]), "utf-8"
    )
    bparse("parse", model, tokens, "--input", "tokens", "-o", quick, *options)
    blank = blanked(read(quick), UPOS, HEAD, DEPREL)
    assert blank[-1].column(1) == ["#", "%s", "_", "1-2", "é\xa0é", "x\u2028y"]
    bparse("parse", model, "-o", slow, "--predict=all", *options, stdin=conllu_text(blank))
    assert quick.read_bytes() == slow.read_bytes()


def test_conllu_given_as_tokens_is_refused(model_file):
    result = bparse("parse", model_file, DEV, "--input", "tokens", status=1)
    assert "dev.conllu:4: this is a CoNLL-U line" in result.stderr


def test_empty_input_and_wordless_blocks(model_file):
    assert bparse("parse", model_file, stdin="").stdout == ""
    assert bparse("parse", model_file, stdin="\n# only\n\n\n").stdout == "# only\n\n"


def test_skip_invalid_copies_bad_sentences_through(model_file):
    good = DEV.read_bytes()
    too_long = sentence_of([0] * (limits.SENTENCE_WORDS + 1)).to_conllu().encode()
    bad = b"# broken\n1\tonly two\n\n" + b"1\tcaf\xe9" + b"\t_" * 8 + b"\n\n" + too_long
    expected = bparse("parse", model_file, stdin=good).stdout_bytes
    result = bparse("parse", model_file, "--skip-invalid", stdin=good + bad + good)
    assert result.stdout_bytes == expected + bad + expected
    line = good.count(b"\n") + 2
    assert f"<stdin>:{line}: " in result.stderr and "copied 3 invalid" in result.stderr
    assert bparse("parse", model_file, stdin=good + bad + good, status=1).stdout_bytes == expected


def test_order_holds_across_windows(model_file):
    once = bparse("parse", model_file, DEV).stdout_bytes
    assert bparse("parse", model_file, stdin=DEV.read_bytes() * 150).stdout_bytes == once * 150


def test_output_may_be_the_input_a_link_or_gzip(model_file, tmp_path):
    expected, path = bparse("parse", model_file, DEV).stdout_bytes, tmp_path / "data.conllu.gz"
    path.write_bytes(gzip.compress(DEV.read_bytes()))
    path.chmod(0o640)
    (tmp_path / "link.gz").symlink_to(path)
    bparse("parse", model_file, path, "-o", tmp_path / "link.gz", "--force")
    assert gzip.decompress(path.read_bytes()) == expected and path.stat().st_mode & 0o777 == 0o640
    assert (tmp_path / "link.gz").is_symlink() and len(os.listdir(tmp_path)) == 2


def test_a_failed_run_leaves_the_output_as_it_was(model_file, tmp_path):
    path, data = tmp_path / "data", DEV.read_bytes() * 80 + b"broken\n"
    path.write_bytes(data)
    bparse("parse", model_file, path, "-o", path, "--force", status=1)
    assert path.read_bytes() == data and os.listdir(tmp_path) == ["data"]


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ([DEV, "absent.conllu"], 1, "cannot read absent.conllu"),
        ([DEV, "-o", "no/folder/out"], 1, "its folder does not exist"),
        ([DEV, "-o", "."], 1, "it is a folder"),
        ([DEV, "--encoding", "klingon"], 2, "unknown text encoding"),
        ([DEV, "--encoding", "hex"], 2, "unknown text encoding"),
        ([DEV, "--beam", 4], 2, "gbmin has no beam search"),
    ],
)
def test_bad_arguments_fail_before_any_output(model_file, arguments, status, message):
    result = bparse("parse", model_file, *arguments, status=status)
    assert message in result.stderr and not result.stdout


def test_the_output_cannot_be_the_model(model_file):
    assert "would destroy" in bparse("parse", model_file, DEV, "-o", model_file, status=2).stderr


@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_a_closed_pipe_ends_quietly(model_file, tmp_path, unbuffered):
    (tmp_path / "in").write_bytes(DEV.read_bytes() * 50)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    command, env = [*BPARSE, "parse", model_file, tmp_path / "in"], {"PYTHONUNBUFFERED": unbuffered}
    with subprocess.Popen(command, env=os.environ | env, **pipes) as process:
        assert process.stdout.read(1) == b"#"
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_a_full_standard_output_gets_one_message(model_file):
    with open("/dev/full", "wb") as full:
        result = bparse_process(
            "parse", model_file, DEV, capture_output=False, stdout=full, stderr=subprocess.PIPE
        )
    assert result.returncode == 1
    assert result.stderr == b"Error: cannot write standard output: No space left on device\n"


def test_the_locale_never_decides(model_file):
    env = os.environ | {"LC_ALL": "C", "PYTHONIOENCODING": "latin-1", "PYTHONUTF8": "0"}
    result = bparse_process(
        "parse", model_file, "--input", "tokens", input="한국 é\n".encode(), env=env
    )
    assert "# text = 한국 é\n1\t한국\t".encode() in result.stdout


def test_parsing_imports_neither_dynet_nor_crfsuite(model_file):
    command = [
        sys.executable,
        "-X",
        "importtime",
        *BPARSE[1:],
        "parse",
        model_file,
        DEV,
        "--tags=predicted",
    ]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "numpy" in imports and "dynet" not in imports and "crfsuite" not in imports


@pytest.mark.parametrize(
    "name", [name for name, c in cli.commands.items() if not hasattr(c, "commands")]
)
def test_help_has_an_example(name):
    assert f"bparse {name} " in " ".join(
        bparse(name, "--help").stdout.partition("Example")[2].split()
    )
