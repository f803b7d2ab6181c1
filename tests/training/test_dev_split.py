"""The dev set stays apart from training, and stand-in heads are not learned."""

from pathlib import Path

import pytest

from bilstm_parser.config import resolve
from bilstm_parser.document.sentence import DEPREL, FORM, HEAD
from bilstm_parser.document.trees import has_stand_in_heads
from bilstm_parser.stored.model import Model
from bilstm_parser.training import data
from bilstm_parser.training.data import TrainingData
from bilstm_parser.training.dev_split import hold_out
from bilstm_parser.training.migrations import hold_out_as_format_2

from support import DEV, TRAIN, blanked, bparse, conllu_text, read, sentence_of, shared, small_flags

pytestmark = pytest.mark.usefixtures("own_folder")


def texts(sentences):
    return {tuple(sentence.column(FORM)) for sentence in sentences}


def train(path, *flags):
    return bparse("train", "--train", path, "--epochs", 1, *small_flags(), *flags).stderr


@pytest.mark.parametrize("seed", range(3))
def test_copies_stay_on_one_side_and_dev_has_only_trees(seed):
    annotated = read(DEV)
    bare = blanked(annotated + read(TRAIN)[:40], HEAD, DEPREL)
    training, dev = hold_out(bare + annotated * 3, seed)
    assert not texts(training) & texts(dev)
    assert texts(training) | texts(dev) == texts(bare)
    assert all("_" not in sentence.column(HEAD) for sentence in dev)
    assert len(dev) == pytest.approx(0.1 * 3 * len(annotated), abs=2)


def test_the_case_of_three_annotators():
    training, dev = hold_out(read(shared("cases", "three-annotators.conllu")), 1)
    assert dev and not texts(training) & texts(dev)


@pytest.mark.parametrize("count", [1, 2, 5, 15, 37])
def test_data_without_copies_splits_as_it_did(count):
    sentences = [sentence_of([0], forms=[f"w{number}"]) for number in range(count)]
    now, before = hold_out(sentences, 7), hold_out_as_format_2(sentences, 7)
    assert list(map(conllu_text, now)) == list(map(conllu_text, before))


def test_a_run_that_began_with_copies_on_both_sides_resumes(monkeypatch):
    Path("thrice").write_text(DEV.read_text() * 3)
    with monkeypatch.context() as earlier:
        earlier.setattr(data, "hold_out", hold_out_as_format_2)
        train("thrice")
    log = train("thrice", "--resume", "--epochs", 2)
    assert "resuming after epoch 1" in log and "start it anew" in log


def test_a_given_dev_set_that_overlaps_is_named(caplog):
    config, sentences = resolve("gbmin"), read(TRAIN)
    TrainingData.of(config, sentences[:101], sentences[100:])
    assert "also occur" not in caplog.text
    TrainingData.of(config, sentences[:150], sentences[100:])
    assert "50 of the 100 dev sentences" in caplog.text


@pytest.mark.parametrize(
    ("heads", "labelled", "expected"),
    [
        ([0, 0, 0], False, True),
        ([0, 1, 2], False, True),
        ([2, 3, 4, 5, 6, 0], False, True),
        ([0, 1, 1, 1, 1, 1], False, True),
        ([2, 3, 0], False, False),
        ([2, 0, 2], False, False),
        ([0, 1, 2], True, False),
    ],
)
def test_stand_in_heads(heads, labelled, expected):
    sentence = sentence_of(heads, None if labelled else ["_"] * len(heads))
    assert has_stand_in_heads(sentence) == expected


def test_stand_in_heads_train_as_blank_ones_do():
    extra = blanked(read(DEV), HEAD, DEPREL)
    Path("blank").write_text(TRAIN.read_text() + conllu_text(extra))
    for number, sentence in enumerate(extra):
        sentence.set_column(HEAD, (str(word * (number % 2)) for word in range(len(sentence))))
    Path("stand-ins").write_text(TRAIN.read_text() + conllu_text(extra))
    assert "stand in" not in train("blank", "--model", "a")
    assert f"{len(extra)} sentences only stand in" in train("stand-ins", "--model", "b")
    assert Path("a").read_bytes() == Path("b").read_bytes()


@pytest.mark.parametrize("name", ["head-zero-unannotated", "chain-heads"])
def test_the_cases_of_stand_in_heads(name):
    assert "count as unannotated" in train(shared("cases", f"{name}.conllu"))
    assert Model.load("model").vocabulary.single_root
