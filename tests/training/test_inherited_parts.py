from dataclasses import replace

from bilstm_parser.config import resolve
from bilstm_parser.document.sentence import MISC, UPOS
from bilstm_parser.tagging.fitting import fit_tagger
from bilstm_parser.tokenizer.fitting import fit_tokenizer
from bilstm_parser.training.data import TrainingData
from bilstm_parser.training.inherited_parts import better_tagger, better_tokenizer
from bilstm_parser.training.parts import learn_text_parts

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


def test_another_language_gets_its_own_tokeniser():
    start = replace(random_model("biaffine"), tokenizer=fit_tokenizer(read(TRAIN)))
    train = without_spaces(TRAIN)
    new = learn_text_parts(start.config, TrainingData(train, train[:20], start=start))["tokenizer"]
    assert new.tokenize("Thedogsleeps.").forms("Thedogsleeps.") == ["The", "dog", "sleeps", "."]


def test_a_correction_is_learned_and_the_rest_is_kept():
    old = fit_tokenizer(read(TRAIN))
    corrected = []
    for name in ("Abel", "Boone", "Cruz", "Dietz"):
        sentence = sentence_of([0] + [1] * 6, forms=[name, "et", "zq.", "Lee", "is", "here", "."])
        sentence.set_column(MISC, ["_"] * 5 + ["SpaceAfter=No", "_"])
        corrected.append(sentence)
    tuned = better_tokenizer(old, corrected * 3, corrected)
    text = "Fay et zq. Lee is here. The dog doesn't sleep, does it? No."
    assert "zq." not in old.tokenize(text).forms(text)
    tokens = tuned.tokenize(text)
    assert (
        " ".join(tokens.forms(text))
        == "Fay et zq. Lee is here . The dog doesn't sleep , does it ? No ."
    )
    assert tokens.sentence_ends.tolist() == [7, 15, 17]
    assert tokens.multiword == {9: ("does", "n't")}


def test_data_that_shows_no_spacing_does_not_undo_the_cutting_of_signs():
    spaced = [sentence_of([0, 1, 1, 1], forms=["The", "dog", "is", "(a)"])] * 10
    tuned = better_tokenizer(fit_tokenizer(read(DEV)), spaced, spaced)
    assert tuned.tokenize("The dog, it is.").forms("The dog, it is.") == [
        "The",
        "dog",
        ",",
        "it",
        "is",
        ".",
    ]


def test_a_word_with_a_space_is_cut_once_the_data_cuts_it():
    def sentences(words, names):
        forms = ([name, *words, "gets", "here", "."] for name in names)
        return [sentence_of([0] + [1] * (len(own) - 1), forms=own) for own in forms]

    names = ["Abel", "Boone", "Cruz", "Dietz", "Eklund", "Faure"] * 5
    others = [own for word in ("no one", "at last", "in fact") for own in sentences([word], names)]
    old = fit_tokenizer([*sentences(["of course"], names), *others])
    new = [*sentences(["of", "course"], names[:3]), *others[::5]]
    text = "Gupta of course gets here . Horn at last gets here ."
    before, after = (
        own.tokenize(text).forms(text) for own in (old, better_tokenizer(old, new, new))
    )
    assert "of course" in before and "course" in after and "at last" in after
