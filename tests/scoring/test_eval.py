"""Scores against a worked example, and files that do not match."""

import json

import pytest

from bilstm_parser import __version__
from bilstm_parser.document.sentence import UPOS, XPOS

from support import DEV, bparse, conllu_text, sentence_of


def scores(*arguments, **options):
    return json.loads(bparse("eval", "--json", *arguments, **options).stdout)


@pytest.mark.parametrize("punctuation", [(UPOS, "PUNCT"), (UPOS, "``"), (XPOS, ",")])
def test_a_worked_example(punctuation, tmp_path):
    gold = [
        sentence_of([2, 0, 2, 2], ["nmod:poss", "root", "obj", "punct"]),
        sentence_of([0, 1, 1]),
    ]
    ours = [sentence_of([2, 0, 2, 3], ["nmod", "root", "iobj", "punct"]), sentence_of([0, 1, 2])]
    for sentence in gold:
        sentence.words[-1][punctuation[0]] = punctuation[1]
    (tmp_path / "gold").write_text(conllu_text(gold))
    names = "words", "uas", "las", "las_full", "exact_match"
    for flags, expected in (
        ([], [7, 500 / 7, 400 / 7, 300 / 7, 0]),
        (["--no-punct"], [5, 100, 80, 60, 50]),
    ):
        found = scores(tmp_path / "gold", "-", *flags, stdin=conllu_text(ours))
        assert [found[name] for name in names] == pytest.approx(expected)
    table = bparse("eval", tmp_path / "gold", "-", stdin=conllu_text(ours)).stdout
    assert "LAS (official)       57.14" in table and "LAS (whole labels)   42.86" in table


@pytest.mark.parametrize("tags", ["predicted", "given"])
def test_scoring_a_model_equals_scoring_its_output(model_file, tags):
    output = bparse("parse", model_file, DEV, "--tags", tags).stdout
    direct = scores("--model", model_file, DEV, *["--tags", tags] * (tags == "given"))
    assert (direct["model"], direct["version"]) == (str(model_file), __version__)
    assert direct | {"model": None} == scores(DEV, "-", stdin=output)
    assert direct["tags"] == {"given": "gold", "predicted": "predicted"}[tags]
    assert (direct["upos"] == 100) == (tags == "given")


A, B = sentence_of([0, 1], forms=["a", "b"]).to_conllu(), sentence_of([0], forms=["é"]).to_conllu()


@pytest.mark.parametrize(
    ("predicted", "message"),
    [
        ("# c\n" + A + B.replace("é", "x"), "<stdin>:5: found 'x' where gold:4 has 'é'"),
        (B.replace("é", "a") + B, "<stdin>:3: found 'é' where gold:2 has 'b'"),
        (B.replace("é", "a"), "gold:2: <stdin> ends before 'b' does"),
        (A, "gold:4: <stdin> ends before"),
        ("", "gold:1: <stdin> ends before"),
        (A + B + B, "<stdin>:6: gold ends before"),
        (A + B.replace("\t0\t", "\t_\t"), "<stdin>:4: HEAD is _"),
    ],
)
def test_differing_files_get_the_first_differing_line(predicted, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "gold").write_text(A + B, "utf-8")
    assert message in bparse("eval", "gold", "-", stdin=predicted, status=1).stderr
    assert scores("gold", "-", stdin=A + B.replace("é", "e\u0301"))["las"] == 100


def test_nothing_to_score_and_bad_usage(model_file):
    assert "no words" in bparse("eval", "--model", model_file, "-", stdin="", status=1).stderr
    for arguments in (
        [DEV],
        [DEV, DEV, "--model", model_file],
        [DEV, DEV, "--tags=given"],
        ["-", "-"],
    ):
        assert "Error" in bparse("eval", *arguments, status=2).stderr
