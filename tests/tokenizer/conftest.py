import itertools

import pytest

from bilstm_parser.document.sentence import Sentence
from bilstm_parser.tokenizer.fitting import fit_tokenizer

from support import TRAIN, read


def _sentence(marked):
    """From "I don't=do+n't go|.": | joins tokens without a space, and ~ is a space in a word."""
    sentence = Sentence("test", 1)
    for chunk in marked.split():
        tokens = chunk.replace("~", " ").removesuffix("|").split("|")
        for place, token in enumerate(tokens, 1):
            misc = "_" if place == len(tokens) and chunk[-1] != "|" else "SpaceAfter=No"
            form, _, words = token.partition("=")
            forms, first = words.split("+") if words else [form], len(sentence) + 1
            if words:
                span = f"{first}-{first + len(forms) - 1}"
                sentence.lines.append("\t".join([span, form, *"_______", misc]))
            for number, word in enumerate(forms, first):
                sentence.word_lines.append(len(sentence.lines))
                sentence.words.append([str(number), word, *"_______", "_" if words else misc])
                sentence.lines.append("\t".join(sentence.words[-1]))
    return sentence


@pytest.fixture(scope="session")
def treebank_of():
    return lambda lines: list(map(_sentence, lines))


@pytest.fixture(scope="session")
def english():
    return fit_tokenizer(read(TRAIN))


@pytest.fixture(scope="session")
def eager(treebank_of):
    """Its treebank cuts between letters, digits and signs, and joins across spaces."""
    lines = [
        "a|b|A|B|1|2|.|a|-|b|/|c|:|d|@|e a~b a~a|b ab's=ab+'s a.b-c/d:e@f .",
        "b|a|B|A|2|1|ก|ข|가|나|क|ष b~a b~b ba's=ba+'s do=de+o da=de+a ?",
    ]
    return fit_tokenizer(treebank_of(lines * 20))


@pytest.fixture(scope="session")
def cut():
    """A tokeniser's result in the notation above, with ¶ between sentences."""

    def marked(tokenizer, text):
        tokens = tokenizer.tokenize(text)
        forms = [form.replace(" ", "~") for form in tokens.forms(text)]
        for token, words in tokens.multiword.items():
            forms[token] += f"={'+'.join(words)}"
        for end in tokens.sentence_ends[:-1]:
            forms[end - 1] += " ¶"
        return " ".join(forms)

    return marked


@pytest.fixture(scope="session")
def chinese(treebank_of):
    choices = itertools.product(
        ["我", "我们", "老师"], ["喜欢", "学习"], ["书", "中文", "电影", "CD"]
    )
    lines = ["|".join([*words, "，", "对", "吧", "。", ""]) for words in choices]
    return fit_tokenizer(treebank_of(lines * 4))
