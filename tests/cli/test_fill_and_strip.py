"""`parse --fill` and `strip`, which a round of corrections needs."""

from pathlib import Path

import conllu
import pytest

import bilstm_parser
from bilstm_parser.document.sentence import DEPREL, FEATS, HEAD, LEMMA, UPOS, XPOS

from support import DEV, blanked, bparse, conllu_text, is_tree, read

pytestmark = pytest.mark.usefixtures("own_folder")
LEARNED = LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL


def test_fill_sets_the_blank_cells_and_no_other():
    bparse("parse", "en", DEV, "--predict=all", "--confidence", "-o", "file")
    sentences = read("file")
    for word in (word for sentence in sentences for word in sentence.words[::2]):
        word[LEMMA], word[XPOS], word[FEATS] = "mine", "MINE", "Mine=Yes"
    for seed, column in enumerate(LEARNED):
        sentences = blanked(sentences, column, share=0.3, seed=seed)
    Path("file").write_text(conllu_text(sentences))
    bparse("parse", "en", "file", "--fill", "-o", "file")  # in place, since nothing is lost
    for before, after in zip(sentences, read("file"), strict=True):
        assert is_tree(list(map(int, after.column(HEAD))))
        assert after.comment("confidence") == before.comment("confidence")
        for old, new in zip(before.words, after.words, strict=True):
            kept = [n for n, cell in enumerate(old) if cell != "_" or n not in LEARNED]
            assert [new[n] for n in kept] == [old[n] for n in kept]
            assert "_" not in [new[n] for n in LEARNED if n != FEATS]
            assert new[FEATS] != "_" or new[XPOS] not in ("NN", "NNS")


def test_a_filled_lemma_follows_the_given_tags():
    lemmas = []
    for xpos, feats in ("NNS", "Number=Plur"), ("NN", "Number=Sing"):
        lines = "1\tThe" + "\t_" * 8, f"2\tzorbs\t_\tNOUN\t{xpos}\t{feats}" + "\t_" * 4
        (sentence,) = conllu.parse("\n".join(lines))
        lemmas.append(bilstm_parser.load("en").parse(sentence, fill=True)[1]["lemma"])
    assert lemmas == ["zorb", "zorbs"]


def test_fill_does_not_go_with_replacing_the_tags():
    assert "either" in bparse("parse", "en", DEV, "--fill", "--tags=predicted", status=2).stderr


def test_strip_leaves_what_a_parse_without_confidences_gives():
    plain, marked = (bparse("parse", "en", DEV, *own).stdout for own in ([], ["--confidence"]))
    marked = marked.replace("# text", "# highlight tokens = 1\n# highlight deprels = 2\n# text")
    assert bparse("strip", stdin=marked).stdout == plain != marked


def test_strip_replaces_only_its_input_unless_forced():
    Path("done").write_text(DEV.read_text())
    assert "--force" in bparse("strip", "-o", "done", stdin="", status=1).stderr
    bparse("strip", "done", "-o", "done")
    assert Path("done").read_text() == DEV.read_text()
    bparse("strip", "-o", "done", "--force", stdin="")
    assert not Path("done").read_text()
