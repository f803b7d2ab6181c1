"""Scoring a model equals scoring what it writes."""

import json

import pytest

import bilstm_parser
from bilstm_parser.document.sentence import FORM, LEMMA, MISC
from bilstm_parser.document.surface import raw_text

from support import DEV, TRAIN, blanked, bparse, conllu_text, read, small_flags


def scores(*arguments, **options):
    return json.loads(bparse("eval", "--json", *arguments, **options).stdout)


def test_from_raw_text(model_file):
    output = bparse("parse", model_file, "--input=text", stdin=raw_text(read(DEV))).stdout
    direct = scores("--model", model_file, DEV, "--input=text")
    assert direct | {"model": None} == scores(DEV, "-", stdin=output) | {"tokens": "predicted"}
    assert direct["las"] > 0
    parser = bilstm_parser.load(model_file)
    assert bilstm_parser.evaluate(DEV, parser, input="text").f1 == direct["f1"]


def test_text_with_spaces_everywhere_gets_a_warning(model_file):
    spaced = conllu_text(blanked(read(DEV), MISC))
    command = "eval", "--model", model_file, "-", "--input=text"
    assert "no SpaceAfter=No" in bparse(*command, stdin=spaced).stderr
    assert "SpaceAfter" not in bparse(*command, stdin=DEV.read_bytes()).stderr


def test_lemmas_are_predicted_and_not_copied(tmp_path):
    for name, path, ending in (("train", TRAIN, ""), ("dev", DEV, "-unseen")):
        sentences = read(path)[:30]
        for sentence in sentences:
            sentence.set_column(LEMMA, [form + ending for form in sentence.column(FORM)])
        (tmp_path / name).write_text(conllu_text(sentences), "utf-8")
    flags = "--model", tmp_path / "model"
    bparse("train", "--train", tmp_path / "train", *flags, "--epochs=1", *small_flags("biaffine"))
    assert scores(*flags, tmp_path / "dev")["f1"]["lemmas"] == 0


def test_a_column_that_the_model_never_learned_gets_no_score(model_file):
    sentences = read(DEV)
    for sentence in sentences:
        sentence.set_column(LEMMA, sentence.column(FORM))
    command, gold = ("--model", model_file, "-"), conllu_text(sentences)
    f1 = scores(*command, stdin=gold)["f1"]
    assert f1["lemmas"] is f1["blex"] is None and f1["clas"] > 0
    for kind in ("conllu", "text"):
        table = bparse("eval", *command, "--input", kind, stdin=gold).stdout
        assert "CLAS" in table and "Lemmas" not in table and "BLEX" not in table


@pytest.mark.parametrize("flags", [[DEV], ["--tags=given", "--model", "en"]])
def test_what_does_not_go_with_raw_text(flags):
    assert "Error" in bparse("eval", DEV, *flags, "--input=text", status=2).stderr
