"""A made-up language, whose treebank has no abbreviation, ordinal or fraction."""

from random import Random

import pytest

from bilstm_parser.io.storage import Archive
from bilstm_parser.tokenizer.fitting import fit_tokenizer

WORDS = "mola", "tirun", "pesk", "anda", "lomi", "kefta", "suvo", "brin"
NAMES = "Ravo", "Nilse", "Otta"


def sentence(random, inserts=("",)):
    words = random.sample(WORDS, 5)
    words.insert(random.randrange(1, 5), random.choice([*inserts, *NAMES]))
    return " ".join([words[0].title(), *filter(None, words[1:]), "dut"])


@pytest.fixture(scope="module")
def treebank(treebank_of):
    random = Random(0)
    return treebank_of(f"{sentence(random, ['12', '7'])}|." for _ in range(100))


@pytest.fixture(scope="module")
def text():
    random = Random(1)
    inserts = (
        "Zr. Ravo",
        "Zr. Otta",
        "Zr. Nilse",
        "vgl. mola",
        "3. anda",
        "21. suvo",
        "4,5",
        "10,25",
    )
    return [" ".join(f"{sentence(random, inserts)}." for _ in range(3)) for _ in range(300)]


@pytest.fixture(scope="module")
def taught(treebank, text):
    return fit_tokenizer(treebank, text)


@pytest.mark.parametrize("phrase", ["Zr. Kuno", "vgl. brin", "14. lomi", "6,75"])
def test_plain_text_teaches_what_the_treebank_lacks(treebank, taught, cut, phrase):
    text = f"Mola pesk {phrase} anda dut. Lomi brin dut."
    expected = f"Mola pesk {phrase} anda dut . ¶ Lomi brin dut ."
    assert cut(taught, text) == expected != cut(fit_tokenizer(treebank), text)


def test_a_word_that_always_ends_a_sentence_is_no_abbreviation(taught, cut):
    assert cut(taught, "Mola pesk dut. Ravo anda dut.") == "Mola pesk dut . ¶ Ravo anda dut ."


def test_the_treebank_decides_whether_an_abbreviation_keeps_its_stop(
    treebank, treebank_of, text, cut
):
    tokenizer = fit_tokenizer([*treebank, *treebank_of(["Pesk vgl|. mola dut|."] * 3)], text)
    assert cut(tokenizer, "Mola Zr. Otta anda dut.") == "Mola Zr . Otta anda dut ."


@pytest.mark.parametrize("text", [[""], [" ", "?"], ["a"], ["a.", "b"], ["\u0301.", "1."]])
def test_odd_text_does_no_harm(treebank, cut, text):
    assert cut(fit_tokenizer(treebank, text), "Mola dut. Anda dut.") == "Mola dut . ¶ Anda dut ."


def test_nothing_private_can_be_read_in_a_tokeniser(treebank, treebank_of, text):
    lines = [
        "Mola d'Quixby=d'+Quixby dut|.",
        "Mola Zorblat's=Zorblat+'s dut|.",
        "Mola doVexmoor=de+o+Vexmor dut|.",
        *["Mola ao90817263=a+o+90817263 ek@qy.example's=ek@qy.example+is dut|."] * 2,
    ]
    archive = Archive({}, {})
    fit_tokenizer([*treebank, *treebank_of(lines)], [*text, "Wumpert dut."] * 2).add_to(archive)
    stored = str(archive.description).encode() + b"".join(
        a.tobytes() for a in archive.arrays.values()
    )
    assert b"'s" in stored
    for secret in (b"quixby", b"zorblat", b"vexmo", b"90817263", b"qy.example", b"wumpert"):
        assert secret not in stored.lower()
