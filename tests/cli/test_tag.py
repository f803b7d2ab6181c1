"""`bparse tag`."""

from pathlib import Path

import pytest

from bilstm_parser.document.sentence import UPOS

from support import DEV, TRAIN, bparse, conllu_text, read

pytestmark = pytest.mark.usefixtures("own_folder")


def test_tag_changes_only_upos():
    bparse("tag", "--train", TRAIN, "--model", "tagger")
    assert "--force" in bparse("tag", "--train", TRAIN, "--model", "tagger", status=1).stderr
    blank, gold = read(DEV), read(DEV)
    for sentence in blank:
        sentence.set_column(UPOS, ["KEPT", *"_" * (len(sentence) - 1)])
    bparse("tag", "tagger", "-o", "out", stdin=conllu_text(blank))
    assert (
        bparse("tag", "--train", TRAIN, stdin=DEV.read_bytes()).stdout_bytes
        == Path("out").read_bytes()
    )
    right = 0
    for ours, theirs in zip(read("out"), gold, strict=True):
        right += sum(map(str.__eq__, ours.column(UPOS), theirs.column(UPOS)))
        ours.set_column(UPOS, theirs.column(UPOS))
        assert ours.to_conllu() == theirs.to_conllu()
    assert right > 0.85 * sum(map(len, gold))
    assert bparse("tag", "tagger", "--keep", stdin=conllu_text(blank)).stdout.count("KEPT") == 30
