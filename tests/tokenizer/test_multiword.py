import itertools

import pytest

from bilstm_parser.document.sentence import FEATS
from bilstm_parser.tokenizer.fitting import fit_tokenizer


@pytest.fixture(scope="module")
def words_of(treebank_of):
    lines = []
    for letters in itertools.product("bdflmrst", "aeiu", "lmr"):
        stem = "".join(letters)
        lines += [
            f"Ele {stem}a-se={stem}a+se à=a+a noite|.",
            f"Ela mora nos=em+os campos de {stem}os|.",
            f"Ele nos viu em l'{stem}e=l'+{stem}e|.",
            f"Ela quer {stem}á-lo={stem}ar+o|.",
        ]
    tokenizer = fit_tokenizer(treebank_of(lines))
    return lambda text: list(tokenizer.tokenize(text).multiword.values())


def test_context_decides_an_ambiguous_form(words_of):
    assert words_of("Ela mora nos campos.") == [("em", "os")]
    assert words_of("Ele nos viu.") == []


def test_words_take_the_letter_case_of_their_token(words_of):
    assert words_of("À noite.") == [("A", "a")]
    assert words_of("ELA MORA NOS CAMPOS.") == [("EM", "OS")]


def test_an_unseen_stem_keeps_its_letters(words_of):
    assert words_of("Ele ÞóRİßa-se.") == [("ÞóRİßa", "se")]
    assert words_of("Ele nos viu em L’Égoïste.") == [("L’", "Égoïste")]


def test_a_rule_that_changes_the_stem_serves_only_known_forms(words_of):
    assert words_of("Ela quer balá-lo.") == [("balar", "o")]
    assert words_of("Ela quer cantá-lo.") == []


def test_stacked_contractions_are_all_expanded(treebank_of, cut):
    stems = ["could", "would", "should", "must", "need", "might"]
    lines = [f"We {s}n't={s}+n't go|." for s in stems] + [
        f"We {s}'ve={s}+'ve gone|." for s in stems
    ]
    found = cut(fit_tokenizer(treebank_of(lines)), "We couldn't've gone.")
    assert found == "We couldn't've=could+n't+'ve gone ."


def test_a_typo_does_not_split_a_word_that_is_right_as_written(treebank_of, cut):
    typos = treebank_of(["So its=it+s here|.", "We dont=do+nt go|."] * 9)
    for sentence in typos:
        sentence.set_column(FEATS, ["_", "_", "Typo=Yes", "_", "_"])
    tokenizer = fit_tokenizer([*typos, *treebank_of(["We like its tail|."] * 5)])
    assert cut(tokenizer, "So its here.") == "So its here ."
    assert cut(tokenizer, "We dont go.") == "We dont=do+nt go ."
