"""Repeated sentences, when a treebank is divided."""

import random
from pathlib import Path

import pytest

from bilstm_parser.document.sentence import FORM
from bilstm_parser.treebank.splits import divide

from support import bparse, conllu_text, read, sentence_of

pytestmark = pytest.mark.usefixtures("own_folder")


def write(*documents):
    texts = [conllu_text(sentence_of([0], forms=[form]) for form in forms) for forms in documents]
    Path("in").write_text("".join(f"# newdoc\n{text}" for text in texts), "utf-8")


def drawn(*flags):
    log = bparse("split", "in", "--train-out=a", "--test-out=b", "--shares=1:1", *flags).stderr
    return log, *([sentence.words[0][FORM] for sentence in read(name)] for name in "ab")


@pytest.mark.parametrize("flags", [[], ["--documents"]])
@pytest.mark.parametrize("seed", range(3))
def test_copies_stay_on_one_side(seed, flags):
    write(*["abc", "def", "ghi", "jkl"] * 3)
    log, first, second = drawn("--seed", seed, *flags)
    assert len(first) == len(second) == 18 and not set(first) & set(second)
    assert "Warning" not in log


def test_documents_that_share_little_stay_apart_with_a_warning():
    write("abx", "cdx")
    log, first, second = drawn("--documents")
    assert len(first) == len(second) == 3 and "share 1 repeated sentence," in log


def test_data_without_repeats_is_drawn_by_one_shuffle():
    order = list(range(20))
    random.Random(5).shuffle(order)
    sentences = [sentence_of([0], forms=[str(number)]) for number in range(20)]
    assert divide(sentences, [3, 1], seed=5) == [sorted(order[:15]), sorted(order[15:])]


def test_folds_warn_of_repeats():
    write("abcabd")
    assert "share 2 repeated sentences" in bparse("split", "in", "--fold=2/2").stderr
    assert "share 2 repeated" in bparse("jackknife", "in", "--folds=2", status=1).stderr
    write("aabbcc")
    assert "Warning" not in bparse("split", "in", "--fold=2/3").stderr
