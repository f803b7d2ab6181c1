"""What `eval` and `analyze` say when a score is not what it seems."""

import json
from pathlib import Path

import pytest

from bilstm_parser.document.sentence import UPOS

from support import bparse, sentence_of

pytestmark = pytest.mark.usefixtures("own_folder")
COMMANDS = [["eval"], ["analyze", "errors"]]


def text(heads=(2, 0, 2), labels="nsubj root punct", tags="NOUN VERB PUNCT", forms="Zoë sang ."):
    sentence = sentence_of(heads, labels.split(), forms.split())
    sentence.set_column(UPOS, tags.split())
    return sentence.to_conllu()


def run(command, gold, predicted, *flags, status=0):
    Path("gold").write_text(gold, "utf-8")
    return bparse(*command, "gold", "-", *flags, stdin=predicted, status=status)


def scores(gold, predicted, *flags):
    return json.loads(run(["eval"], gold, predicted, "--json", *flags).stdout)


@pytest.mark.parametrize(
    ("tags", "expected"),
    [("NOUN VERB PUNCT", "gold"), ("NOUN NOUN PUNCT", "predicted"), ("_ _ _", "none")],
)
def test_it_says_which_tags_a_score_rests_on(tags, expected):
    assert scores(text(), text(tags=tags))["tags"] == expected


@pytest.mark.parametrize(("heads", "cause"), [((2, 0, 0), "several roots"), ((3, 0, 1), "no tree")])
def test_what_the_official_scorer_rejects_is_not_called_official(heads, cause):
    result = run(["eval"], text() * 3, text() + text(heads) * 2)
    assert result.stderr.count(cause) == 1 and "<stdin>:5: " in result.stderr
    assert "official" not in result.stdout and not scores(text(), text(heads))["official"]
    assert "official" in run(["eval"], text(), text()).stdout


@pytest.mark.parametrize("command", COMMANDS)
def test_labels_that_differ_in_letter_case(command):
    upper = text(labels="nsubj ROOT punct")
    assert "'root' and the gold label 'ROOT' differ only" in run(command, upper, text()).stderr
    assert not run(command, upper + text(), upper + text()).stderr


@pytest.mark.parametrize("command", COMMANDS)
def test_no_punct_that_leaves_nothing_out(command):
    other_tags = text(tags="NN VV PU")
    assert "no word was left out" in run(command, other_tags, other_tags, "--no-punct").stderr
    assert not run(command, text(), text(), "--no-punct").stderr


@pytest.mark.parametrize("command", COMMANDS)
def test_only_the_words_that_count_need_a_label(command):
    gold = text((2, 0, 0), "subj main _", "N V Punct")
    assert "100" in run(command, gold, gold, "--no-punct").stdout
    assert "gold:3: DEPREL is _" in run(command, gold, gold, status=1).stderr


def test_gold_without_tags_gets_no_tag_score():
    gold = text(tags="_ _ _")
    assert scores(gold, text())["upos"] is None and "UPOS" not in run(["eval"], gold, gold).stdout


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize("count", [0, 1, 3])
def test_a_mismatch_names_both_files(command, count):
    message = run(command, text() * 2, text() * count, status=1).stderr
    assert "gold" in message and "<stdin>" in message and "ends before" in message


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize("saved_as", ["utf-8", "latin-1"])
def test_output_may_be_utf8_or_in_the_golds_encoding(command, saved_as):
    Path("latin").write_text(text(), "latin-1")
    result = bparse(*command, "latin", "-", "--encoding=latin-1", stdin=text().encode(saved_as))
    assert result.stdout == run(command, text(), text()).stdout
