"""What describes a tree goes with it, on the quick path, the slow one and in the API."""

import conllu
import pytest

from bilstm_parser import load
from bilstm_parser.document.sentence import Sentence

from support import bparse, random_model


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    path = tmp_path_factory.mktemp("stale") / "model"
    random_model("biaffine").save(path)
    return path


def block(arc="0\troot", deps=True, confidence=False):
    """One word has one possible tree, so the output is known."""
    lines = [
        *["# confidence = 0.5"] * confidence,
        *["0.1\tyou\t_\t_\t_\t_\t_\t_\t1:nsubj\t_"] * deps,
        f"1\tGo\t_\tVERB\t_\t_\t{arc}\t{'0:root' if deps else '_'}\tA=1.5"
        + "|Confidence=0.5|HeadProb=1.0|LabelProb=0.5" * confidence,
        *["1.1\tgo\t_\t_\t_\t_\t_\t_\t1:conj\t_", "1.2\tgo\t_\t_\t_\t_\t_\t_\t1:conj\t_"] * deps,
    ]
    return "\n".join(lines) + "\n\n"


@pytest.mark.parametrize("confidence", [False, True])
@pytest.mark.parametrize("option", [None, "keep_deps", "keep_arcs", "clear_deps"])
def test_only_a_replaced_tree_takes_its_annotation_along(model, option, confidence):
    with_tree, without = block(confidence=confidence), block("_\t_", confidence=confidence)
    given = (with_tree + without) * 2 + with_tree
    first = block(
        deps=option in ("keep_deps", "keep_arcs"), confidence=confidence and option == "keep_arcs"
    )
    expected = (first + block(deps=option != "clear_deps", confidence=confidence)) * 2 + first
    flags = [f"--{option.replace('_', '-')}"] if option else []
    assert bparse("parse", model, *flags, stdin=given).stdout == expected
    assert bparse("parse", model, *flags, stdin="\n" + given).stdout == expected  # not tidy
    if option != "clear_deps":
        found = load(model).parse(conllu.parse(given), **{option: True} if option else {})
        assert "".join(sentence.serialize() for sentence in found) == expected


def test_dropping_deps_needs_no_sentences(model, monkeypatch):
    monkeypatch.setattr(Sentence, "__init__", None)
    assert bparse("parse", model, stdin=block()).stdout == block(deps=False)


def test_a_completed_arc_loses_its_old_confidence(model):
    found = bparse("parse", model, "--keep-arcs", stdin=block("0\t_", confidence=True)).stdout
    assert found == block()


def test_tagging_drops_nothing(model):
    given = block(confidence=True)
    assert bparse("tag", model, "--keep", stdin=given).stdout == given


def test_withheld_forms_are_pointed_out(model):
    withheld = block().replace("\tGo\t", "\t_\t")
    assert "every FORM is _" in bparse("parse", model, stdin=withheld).stderr
    assert "every FORM" not in bparse("parse", model, stdin=withheld + block()).stderr
