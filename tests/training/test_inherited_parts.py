from dataclasses import replace

from bilstm_parser.config import resolve
from bilstm_parser.document.sentence import MISC, UPOS
from bilstm_parser.tagging.fitting import fit_tagger
from bilstm_parser.tokenizer.fitting import fit_tokenizer
from bilstm_parser.training.data import TrainingData
from bilstm_parser.training.inherited_parts import better_tagger, better_tokenizer
from bilstm_parser.training.parts import learn_parts

from support import DEV, TRAIN, random_model, read, sentence_of


def test_a_lead_of_a_few_words_does_not_replace_the_tagger():
    config, sentence = resolve("gbmin"), sentence_of([0], forms=["zorb"])
    sentence.set_column(UPOS, ["ALIEN"])
    old, new = (fit_tagger(data, config) for data in (read(DEV), [sentence]))
    assert better_tagger(old, new, [sentence] * 3) is old
    assert better_tagger(old, new, [sentence] * 4) is new


def without_spaces(path):
    """The sample, as a language that writes no spaces."""
    sentences = read(path)[:60]
    for sentence in sentences:
        sentence.set_column(MISC, ["SpaceAfter=No"] * len(sentence))
    return sentences


def test_another_language_gets_its_own_tokeniser_and_the_same_one_does_not():
    start = replace(random_model("biaffine"), tokenizer=fit_tokenizer(read(TRAIN)))
    train = without_spaces(TRAIN)
    new = learn_parts(start.config, TrainingData(train, train[:20], start=start))["tokenizer"]
    assert new.tokenize("Thedogsleeps.").forms("Thedogsleeps.") == ["The", "dog", "sleeps", "."]
    assert better_tokenizer(start.tokenizer, read(DEV)[:20], read(DEV)[20:]) is start.tokenizer


def test_data_that_shows_no_spacing_never_replaces_the_tokeniser():
    old, spaced = fit_tokenizer(read(DEV)), [sentence_of([0, 1], forms=["(a)", "b,"])] * 10
    assert len(old.tokenize("(a) b,").starts) > 2
    assert better_tokenizer(old, spaced, spaced) is old
