"""A related treebank teaches the network, and leaves no convention of its own."""

import json
from pathlib import Path

import pytest

from bilstm_parser.document.sentence import DEPREL, LEMMA, XPOS
from bilstm_parser.stored.model import Model

from support import DEV, TRAIN, bparse, conllu_text, read, small_flags

pytestmark = pytest.mark.usefixtures("own_folder")
RENAMED = {"obj": "dobj", "obl": "nmod:other", "root": "ROOT"}


@pytest.fixture(autouse=True)
def _treebanks(own_folder):
    sentences = read(TRAIN)
    for word in (word for sentence in sentences[15:] for word in sentence.words):
        word[DEPREL] = RENAMED.get(word[DEPREL], word[DEPREL])
        word[XPOS], word[LEMMA] = "FOREIGN", "foreign"
    Path("own.conllu").write_text(conllu_text(sentences[:15]))
    Path("other.conllu").write_text(conllu_text(sentences[15:]))


def train(*flags, arch="biaffine", status=0):
    data = "--train", "own.conllu", "--dev", DEV, "--lr", 0.02, "--batch-size", 8, "--epochs", 4
    return bparse(
        "train", *data, *small_flags(arch), "--set=tokenizer=false", *flags, status=status
    )


@pytest.mark.parametrize("arch", ["biaffine", "tbmin"])
def test_it_gains_and_the_output_follows_the_training_set(arch):
    train("--model", "alone", arch=arch)
    flags = "--related", "other.conllu", "--set=related_epochs=4", "--log", "-"
    log = train("--model", "both", *flags, arch=arch).stdout
    alone, both = Model.load("alone"), Model.load("both")
    assert both.training["dev_las_full"] > alone.training["dev_las_full"] + 3
    for name in ("labels", "tags", "auxiliary", "root_labels"):
        assert getattr(both.vocabulary, name) == getattr(alone.vocabulary, name)
    assert "foreign" not in bparse("parse", "both", DEV, "--predict=all").stdout.lower()

    words = [json.loads(line)["words"] for line in log.splitlines()]
    own, every = (sum(map(len, read(path))) for path in ("own.conllu", TRAIN))
    assert words[4:] == [own] * 4 and all(own < count <= every for count in words[:4])
    assert both.training["epoch"] > 4


def test_resuming_needs_the_same_related_treebank():
    flags = "--related", "other.conllu", "--set=related_epochs=1", "--set=exact_resume=true"
    train(*flags, "--model", "whole")
    train(*flags, "--epochs", 1)
    assert "other data" in train("--resume", status=1).stderr
    train(*flags, "--resume")
    assert Path("model").read_bytes() == Path("whole").read_bytes()


def test_its_epochs_and_its_treebank_go_together():
    assert "--related" in train("--set=related_epochs=3", status=2).stderr


def test_training_files_that_disagree_get_a_warning():
    Path("own.conllu").write_text(TRAIN.read_text())
    log = train("--train", "other.conllu", "--epochs", 1).stderr
    assert "own.conllu and other.conllu" in log and "dobj" in log and "--related" in log


def test_halves_of_one_treebank_get_none():
    Path("own.conllu").write_text(conllu_text(read(TRAIN)[:100]))
    Path("other.conllu").write_text(conllu_text(read(TRAIN)[100:]))
    assert "conventions" not in train("--train", "other.conllu", "--epochs", 1).stderr
