"""Reading a lexicon as people save it."""

import gzip

import pytest

from bilstm_parser.errors import DataError
from bilstm_parser.tagging.inflections import Inflection, read_inflections

from support import bparse

ROWS = [Inflection("Häuser", "Haus", "NOUN"), Inflection("et al.", "et alii", "ADV")]
UNIMORPH = "Haus\tHäuser\tN;NOM;PL\nHaus\tHäuser\tGEN;N;PL\n\net alii\tet al.\tADV\n"
TABLE = "form\tlemma\tupos\nHäuser\tHaus\tNOUN\net al.\tet alii\tADV"


def read(tmp_path, data):
    (tmp_path / "words").write_bytes(data if isinstance(data, bytes) else data.encode())
    return read_inflections(tmp_path / "words")


@pytest.mark.parametrize(
    "data",
    [
        UNIMORPH,
        gzip.compress(UNIMORPH.encode()),
        UNIMORPH.replace("ä", "a\u0308").replace("\n", "\r"),
        TABLE,
        TABLE.encode("utf-16"),
        TABLE.replace("\t", ";").replace("\n", "\r\n").encode("utf-8-sig"),
        '\n"UPOS",Note,"Form", Lemma\nnoun,"a, b",Häuser , Haus\n,,,\nADV,,"et al.",et alii,\n',
        TABLE.replace("et al.", '"et al."'),
    ],
)
def test_every_way_of_saving_gives_the_same_rows(tmp_path, data):
    assert read(tmp_path, data) == ROWS


def test_only_the_form_is_needed(tmp_path):
    assert read(tmp_path, "form\nC++\n1,5\n") == [Inflection("C++"), Inflection("1,5")]
    rows = [Inflection('"'), Inflection("a"), Inflection('5"', "inch")]
    assert read(tmp_path, 'form\tlemma\n"\t_\na\n"5"""\tinch\n') == rows
    assert read(tmp_path, "form\tforms\tN;PL\n") == [Inflection("forms", "form", "NOUN")]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("", "lists no word"),
        ("form\tlemma\n", "lists no word"),
        ("mice\tmouse\n", r"words:1: this row has 2 columns.*header"),
        ("form,lemma\na,b\n1,5,x\n", r"words:3: this row has 3 columns"),
        ("form,lemma\n,b\n", r"words:2: this row has no form"),
        ('form,lemma\n"a,b\n', r"words:2: .*quotation marks"),
        ("form,lemma\na,b\tc\n", r"words:2: .*a tab"),
        ("mice\tmouse\tNOUN\n", "words:1: .*add a header"),
        (TABLE.encode("cp1252"), r"words:2: .*save it again .* in UTF-8"),
    ],
)
def test_a_bad_table_is_refused_with_its_line(tmp_path, data, message):
    with pytest.raises(DataError, match=message):
        read(tmp_path, data)


@pytest.mark.parametrize("output", [("-o", "out/text.conllu"), ("--output-dir", "out")])
def test_the_encoding_of_the_text_is_not_the_lexicons(tmp_path, own_folder, output):
    (tmp_path / "out").mkdir()
    (tmp_path / "text").write_text("Häuser", "cp1252")
    (tmp_path / "words").write_text("form,lemma\nHäuser,Gebäude", "utf-8")
    bparse("parse", "en", "text", "--input=text", "--encoding=cp1252", "--lexicon=words", *output)
    assert "\tHäuser\tGebäude\t" in (tmp_path / "out" / "text.conllu").read_text("utf-8")
