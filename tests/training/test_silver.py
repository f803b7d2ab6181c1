"""`train --silver`."""

from pathlib import Path

import numpy as np
import pytest

from bilstm_parser.document.corpus import Corpus
from bilstm_parser.document.sentence import DEPREL, FORM
from bilstm_parser.stored.model import Model

from support import DEV, TRAIN, bparse, conllu_text, read, sentence_of, small_flags

pytestmark = pytest.mark.usefixtures("own_folder")


def train(*flags, status=0):
    data = "--train", "gold", "--dev", DEV, "--epochs", 4, "--lr", 0.02, "--batch-size", 8
    return bparse("train", *data, *small_flags("biaffine"), *flags, status=status).stderr


def test_silver_teaches_the_network_and_nothing_else():
    odd = sentence_of([0, 0], ["root", "invented"], ["zorb", "New York"])
    Path("gold").write_text(conllu_text(read(TRAIN)[:15]))
    Path("silver").mkdir()
    Path("silver/a.conllu").write_text(conllu_text(read(TRAIN)[15:] + [odd] * 50))
    Path("silver/b.conllu").write_text(DEV.read_text())
    train("--model", "alone")
    log = train("--model", "both", "--silver", "silver")
    alone, both = Model.load("alone"), Model.load("both")
    assert f"after dropping {len(read(DEV))} that" in log
    assert both.training["dev_las_full"] > alone.training["dev_las_full"] + 10
    assert "zorb" in both.vocabulary.words and not both.vocabulary.words_hold_spaces
    assert both.vocabulary.labels == alone.vocabulary.labels and both.vocabulary.single_root
    stored, expected = both.to_archive(), alone.to_archive()
    for part in ("tokenizer", "rules"):
        assert stored.description[part] == expected.description[part]
        np.testing.assert_equal(stored.group(part), expected.group(part))

    Path("silver/a.conllu").write_text(conllu_text(read(TRAIN)[16:]))
    assert "other data" in train("--model", "both", "--silver", "silver", "--resume", status=1)


def test_joined_corpora_equal_the_corpus_of_both():
    joined = Corpus.of(read(DEV)).followed_by(Corpus.of(read(TRAIN)))
    whole = read(DEV) + read(TRAIN)
    chosen = np.array([len(whole) - 1, 0, 77])
    for column in (FORM, DEPREL):
        values, places = joined.select(chosen).read(column)
        expected = [cell for index in chosen for cell in whole[index].column(column)]
        assert [values[place] for place in places] == expected
