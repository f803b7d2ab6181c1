import itertools
import logging
import random

import pytest

from bilstm_parser.document.sentence import FORM, MISC, Sentence
from bilstm_parser.errors import DataError
from bilstm_parser.stored.model import Model
from bilstm_parser.tokenizer import sample
from bilstm_parser.tokenizer.fitting import fit_tokenizer
from bilstm_parser.tokenizer.variants import is_shuffled

from support import DEV, TRAIN, blanked, bparse, read, small_flags


def forms_of(tokenizer, text):
    return tokenizer.tokenize(text).forms(text)


def stored(path):
    archive = Model.load(path).to_archive()
    return [
        {name: array.tobytes() for name, array in archive.group(part).items()}
        for part in ("tokenizer", "parser")
    ]


@pytest.mark.parametrize("separator", ["|", " "])
def test_a_script_without_spaces_is_segmented_also_without_space_after(treebank_of, separator):
    choices = itertools.product(
        ["我", "我们", "老师"], ["喜欢", "看", "学习"], ["书", "中文", "电影"]
    )
    lines = [separator.join([*words, "。", ""]) for words in choices if words[1:] != ("看", "中文")]
    tokenizer = fit_tokenizer(treebank_of(lines * 3))
    text = "老师看中文。我们喜欢书。"
    assert forms_of(tokenizer, text) == ["老师", "看", "中文", "。", "我们", "喜欢", "书", "。"]
    assert tokenizer.tokenize(text).sentence_ends.tolist() == [4, 8]


def test_elided_words_are_split_off_even_if_the_treebank_always_spaces_them(treebank_of):
    choices = itertools.product(["Vedo", "Cerca", "Ama"], ["l'", "un'"], ["amica", "isola", "ora"])
    tokenizer = fit_tokenizer(treebank_of([f"{' '.join(words)}|." for words in choices] * 3))
    for text in "Vedo l'erba.", "Vedo l' erba.":
        assert forms_of(tokenizer, text) == ["Vedo", "l'", "erba", "."]


def test_the_text_comment_stands_in_for_space_after():
    sentences = read(TRAIN)
    assert sample.sample_sentences(blanked(sentences, MISC)) == sample.sample_sentences(sentences)


def test_a_treebank_without_spacing_says_what_it_can_do(caplog):
    bare = [Sentence.from_forms(sentence.column(FORM), "test", 1) for sentence in read(TRAIN)]
    with caplog.at_level(logging.INFO, "bilstm_parser"):
        fit_tokenizer(read(TRAIN))
        assert not caplog.text
        tokenizer = fit_tokenizer(bare)
    assert "guessed spacing" in caplog.text
    text = "The dog sleeps. Do you?"
    assert forms_of(tokenizer, text) == ["The", "dog", "sleeps", ".", "Do", "you", "?"]
    assert tokenizer.tokenize(text).sentence_ends.tolist() == [4, 7]


@pytest.mark.parametrize("line", ["a", "?", "\u0301", "a|\u0301 b", "ab=a+b", "_ _"])
def test_one_odd_sentence_is_enough(treebank_of, line):
    assert forms_of(fit_tokenizer(treebank_of([line])), "x y") == ["x", "y"]


def test_white_space_alone_is_refused():
    with pytest.raises(DataError, match="tokenizer=false"):
        fit_tokenizer([Sentence.from_forms(["\u3000"], "test", 1)])


def test_a_large_treebank_is_sampled_evenly_in_runs(monkeypatch):
    monkeypatch.setattr(sample, "MOST_TOKENS", 4_000)
    treebank = (Sentence.from_forms([str(number)] * 100, "test", 1) for number in range(150))
    kept = sample.sample_sentences(treebank)
    expected = [first + place for first in (0, 40, 80, 120) for place in range(10)]
    assert [int(sentence.tokens[0].form) for sentence in kept] == expected


def test_a_shuffled_treebank_is_told_from_running_text(treebank_of):
    lines = [f"topic{number // 5} is here" for number in range(200)]
    assert not is_shuffled(sample.sample_sentences(treebank_of(lines)))
    random.Random(0).shuffle(lines)
    assert is_shuffled(sample.sample_sentences(treebank_of(lines)))


def test_training_fits_one_tokeniser_and_leaves_the_parser_alone(own_folder, monkeypatch):
    def train(model, *flags):
        bparse("train", "--dev", DEV, "--model", model, "--train", *flags)
        return stored(model)

    flags = "--epochs", 1, *small_flags("biaffine")
    tokenizer, parser = train("first", TRAIN, *flags)
    assert tokenizer
    assert train("without", TRAIN, *flags, "--set", "tokenizer=false") == [{}, parser]
    assert train("other-seed", TRAIN, *flags, "--seed", 7)[0] == tokenizer
    monkeypatch.delattr("bilstm_parser.training.parts.fit_tokenizer")
    assert train("first", TRAIN, "--resume", "--epochs", 2)[0] == tokenizer
    assert train("tuned", DEV, "--init", "first", "--epochs", 1)[0].keys() == tokenizer.keys()


@pytest.mark.parametrize("is_mixed_in", [False, True])
def test_a_word_list_does_not_harm_the_splitter(treebank_of, cut, caplog, is_mixed_in):
    sentences = read(TRAIN)[:100]
    words = [word for sentence in sentences for word in sentence.column(FORM) if word.isalpha()]
    treebank = [*sentences, *treebank_of([*words, "zq.", "xv."])]
    if is_mixed_in:
        random.Random(0).shuffle(treebank)
    found = cut(fit_tokenizer(treebank), "The dog sleeps in the zq. garden. We like it.")
    assert found == "The dog sleeps in the zq. garden . ¶ We like it ."
    assert "--lexicon" in caplog.text
