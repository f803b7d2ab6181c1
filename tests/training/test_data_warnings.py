"""What training says of its data, and of the model that it made."""

import json
import re
from pathlib import Path

import pytest

from bilstm_parser.document.sentence import DEPREL, HEAD

from support import DEV, TEST, TRAIN, blanked, bparse, conllu_text, read, sentence_of, small_flags

pytestmark = pytest.mark.usefixtures("own_folder")


def train(*files, flags=None):
    flags = flags or small_flags("biaffine")
    return bparse(
        "train", *(f"--train={own}" for own in files), "--epochs=1", "--force", *flags
    ).stderr


def test_parser_output_with_confidences(biaffine_file):
    bparse("parse", biaffine_file, DEV, "--confidence", "-o", "parsed")
    assert f"parsed has a parser's confidences in {len(read(DEV))} sentences" in train("parsed")
    bparse("strip", "parsed", "-o", "stripped")
    assert "confidences" not in train("stripped")


def test_the_starting_models_own_output(biaffine_file):
    bparse("parse", biaffine_file, DEV, "--tags=predicted", "-o", "parsed")
    for path in ("parsed", DEV):
        log = train(path, flags=["--init", biaffine_file])
        assert ("its uncorrected output" in log) == (path == "parsed")


def test_two_trees_of_one_sentence():
    sentences = read(DEV)[:3]
    sentences[1].words[0][DEPREL] = "dep"
    sentences[2].words[0][1] = "Others"  # only its id is the same
    Path("again").write_text(conllu_text(sentences))
    log = train(DEV, "again")
    assert "two trees for 1 sentence, such as sent_id 'sample-dev-002'" in log
    assert "dev.conllu:12 and again:12" in log


def test_training_ends_with_the_scores_that_eval_gives_from_raw_text():
    log = train(TEST, flags=["--dev", DEV, *small_flags("biaffine")])
    shown = re.search(r"dev F1 from raw text: words (\S+), sentences (\S+), .*LAS (\S+)\n", log)
    f1 = json.loads(bparse("eval", "--model=model", DEV, "--input=text", "--json").stdout)["f1"]
    assert shown.groups() == tuple(f"{f1[name]:.2f}" for name in ("words", "sentences", "las"))


def test_a_word_list_does_not_spoil_the_sentences():
    listed = [sentence_of([0], forms=[f"word{number}"]) for number in range(400)]
    Path("list").write_text(conllu_text(listed))
    log = train(TRAIN, "list")
    assert "--lexicon" in log and float(re.search(r"sentences (\S+), UPOS", log)[1]) > 90


def test_a_partial_dev_set_is_scored_on_its_whole_trees():
    sentences = read(DEV)
    Path("dev").write_text(conllu_text([*blanked(sentences[:5], HEAD, DEPREL), *sentences[5:]]))
    assert "dev F1 from raw text" in train(TEST, flags=["--dev=dev", *small_flags("biaffine")])
