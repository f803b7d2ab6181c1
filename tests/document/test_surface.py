import subprocess
import sys

import pytest

from bilstm_parser.document.surface import raw_text, surface_tokens

from support import read, shared

TREEBANK = """\
# newdoc id = a-b
1-2 Don't _
1 Do SpaceAfter=No
2 n't _
2.1 you _
3 go Note=x|SpaceAfter=No
4 ! _

1 Go _
2-3 gonna SpaceAfter=No
2 gon _
3 na _

1 ? _

# newpar
1 Yes _
"""


@pytest.fixture
def sentences(tmp_path):
    lines = []
    for line in TREEBANK.split("\n"):
        cells = line.split(" ")
        lines.append("\t".join([*cells[:2], *"_______", cells[2]]) if line[:1].isdigit() else line)
    (tmp_path / "gold.conllu").write_text("\n".join(lines))
    return read(tmp_path / "gold.conllu")


def test_a_multiword_token_stands_for_its_words(sentences):
    found = [(t.form, t.space_after, len(t.words)) for t in surface_tokens(sentences[0])]
    assert found == [("Don't", True, 2), ("go", False, 1), ("!", True, 1)]


def test_raw_text_keeps_spaces_and_paragraphs(sentences):
    assert raw_text(sentences) == "Don't go! Go gonna?\n\nYes\n"


@pytest.mark.parametrize("treebank", ["en-2.16", "wo-2.17", "th-2.17"])
def test_raw_text_is_that_of_the_reference_script(treebank):
    path = shared("treebanks", treebank, "dev.conllu")
    expected = subprocess.check_output([sys.executable, shared("rawtext.py"), path])
    assert raw_text(read(path)).encode() == expected
