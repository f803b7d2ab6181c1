"""Fine-tuning learns the corrections of every column, whether or not LAS improves."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from bilstm_parser.document.sentence import DEPREL, FEATS, FORM, LEMMA, UPOS, XPOS
from bilstm_parser.errors import ModelError
from bilstm_parser.stored.model import Model, build_network
from bilstm_parser.training.monitor import merit
from bilstm_parser.vocabulary.tag_corrections import TagCorrection

from support import DEV, TEST, TRAIN, bparse, conllu_text, parsed, read, small_flags

pytestmark = pytest.mark.usefixtures("own_folder")
FROZEN = "--epochs=1", "--lr=1e-9"  # so that no epoch beats the starting model


def words(sentences):
    return [word for sentence in sentences for word in sentence.words]


def annotated(path):
    """The sample, with lemmas, XPOS and FEATS."""
    sentences = read(path)
    for word in words(sentences):
        word[LEMMA], word[XPOS] = word[FORM].lower(), word[UPOS].lower()
        word[FEATS] = "PronType=Art" if word[UPOS] == "DET" else "_"
    return sentences


@pytest.fixture(scope="module")
def start(tmp_path_factory):
    folder = tmp_path_factory.mktemp("start")
    (folder / "train").write_text(conllu_text(annotated(TRAIN)))
    flags = "--epochs=8", "--lr=0.02", "--batch-size=8", *small_flags("biaffine")
    bparse("train", "--train", folder / "train", "--model", folder / "model", *flags)
    return folder / "model"


def tune(start, sentences, *flags, model="model"):
    Path("new").write_text(conllu_text(sentences))
    return bparse("train", "--init", start, "--train=new", "--model", model, *flags).stderr


def changed(column, value, is_meant=lambda word: word[FORM].lower() == "the"):
    sentences = annotated(TRAIN)[:80]
    for word in filter(is_meant, words(sentences)):
        word[column] = value
    return sentences


def output(path, column, tags="predicted"):
    """The values of "the", and those of all other words."""
    model = Model.load(path)
    found = words(parsed(model, annotated(TEST), tags=tags, predict=model.columns))
    articles = {word[column] for word in found if word[FORM].lower() == "the"}
    return articles, [word[column] for word in found if word[FORM].lower() != "the"]


@pytest.mark.parametrize(
    ("column", "value", "logged"),
    [
        (LEMMA, "ze", "lemmas: the new data overrules"),
        (UPOS, "PRON", "UPOS: the new data corrects"),
        (UPOS, "ART", "UPOS: the new data corrects"),
        (XPOS, "noun", "XPOS: the new data corrects"),
        (FEATS, "Definite=Def", "FEATS: the new data corrects"),
    ],
)
def test_the_new_data_wins_and_the_rest_stays(start, column, value, logged):
    assert logged in tune(start, changed(column, value), *FROZEN)
    (_, before), (articles, after) = output(start, column), output("model", column)
    assert articles == {value}
    assert sum(map(str.__eq__, before, after)) > 0.95 * len(before)


def test_a_correction_lasts_until_it_is_undone_and_a_given_tag_wins(start):
    tune(start, changed(UPOS, "PRON"), *FROZEN)
    assert output("model", UPOS, tags="auto")[0] == {"DET"}
    others = [own for own in annotated(TRAIN) if "the" not in map(str.lower, own.column(FORM))]
    tune("model", others, *FROZEN, model="later")
    tune("later", annotated(TRAIN)[:80], *FROZEN, model="undone")
    assert (output("later", UPOS)[0], output("undone", UPOS)[0]) == ({"PRON"}, {"DET"})


def test_a_slip_is_no_correction(start):
    sentences = annotated(TRAIN)[:80]
    for word in [word for word in words(sentences) if word[FORM] == "the"][:3]:
        word[UPOS], word[DEPREL] = "PRON", "amod"
    assert "still writes" not in tune(start, sentences, *FROZEN)
    assert output("model", UPOS)[0] == {"DET"}


def test_a_tag_that_is_given_up_goes_for_unseen_words_too(start):
    log = tune(start, changed(UPOS, "PROPN", lambda word: word[UPOS] == "NOUN"), *FROZEN)
    assert "has 'PROPN' in place of 'NOUN'" in log
    assert "NOUN" in output(start, UPOS)[1] and "NOUN" not in output("model", UPOS)[1]


def test_the_crf_learns_a_correction_that_the_dev_set_lacks(model_file):
    tune(model_file, changed(UPOS, "ART"), "--dev", DEV, *FROZEN)
    (_, before), (articles, after) = output(model_file, UPOS), output("model", UPOS)
    assert articles == {"ART"} and sum(map(str.__eq__, before, after)) > 0.95 * len(before)


def test_another_tag_set_replaces_the_models(start):
    sentences = annotated(TRAIN)[:80]
    for word in words(sentences):
        word[XPOS] = f"x{word[XPOS]}"
    assert "XPOS: the new data has another tag set" in tune(start, sentences, *FROZEN)
    articles, others = output("model", XPOS)
    assert articles == {"xdet"} and all(value.startswith("x") for value in others)


def test_another_language_keeps_none_of_the_conventions(start):
    sentences = read(TRAIN)[:60]
    for word in words(sentences):
        word[FORM] += "ek" * word[FORM].isalpha()
        word[DEPREL] = word[DEPREL].replace("obj", "comp")
    assert "of another language" in tune(start, sentences, "--epochs=1", "--set=weight_decay=0.05")
    model = Model.load("model")
    assert model.columns == ("lemma",) and "obj" not in model.vocabulary.inner_labels
    assert (model.config.learning_rate, model.config.weight_decay) == (0.004, 0.05)


def test_data_without_a_column_leaves_that_column_as_it_was(start):
    tune(start, read(TRAIN)[:80], *FROZEN)
    assert output("model", XPOS)[0] == {"det"}


def test_a_column_that_the_model_lacks_is_learned_though_las_stays(biaffine_file):
    tune(biaffine_file, annotated(TRAIN)[:80], "--epochs=2", "--lr=0.001")
    assert output("model", XPOS)[0] == {"det"} and "xpos" in Model.load("model").columns


def test_tags_count_in_choosing_the_epoch(start):
    tune(start, annotated(DEV), "--epochs=3", "--log=log")
    records = list(map(json.loads, Path("log").read_text().splitlines()))
    kept = Model.load("model").training
    assert merit(kept) >= max(map(merit, records))
    assert merit(kept) == kept["dev_las_full"] - kept["dev_tag_errors"]
    assert "dev_tag_errors" not in Model.load(start).training


@pytest.mark.parametrize("row", [("upos", 1, "DET", "NOPE"), ("upos", "1", "DET", "NOUN")])
def test_damaged_corrections_are_refused(start, row):
    model = Model.load(start)
    vocabulary = replace(model.vocabulary, corrections=(TagCorrection(*row),))
    replace(model, network=build_network(model.config, vocabulary)).save("bad")
    with pytest.raises(ModelError, match="corrected tags"):
        Model.load("bad")


def test_a_label_that_was_not_learned_gets_a_warning(start):
    sentences = changed(DEPREL, "amod", lambda word: word[DEPREL] == "det")
    assert "still writes 'det' for" in tune(start, sentences, *FROZEN)
