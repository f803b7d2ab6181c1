"""Inputs that are not the plain text that they were said to be."""

import re
from pathlib import Path

import pytest

from bilstm_parser.readers.other_formats import other_format

from support import ROOT, bparse

pytestmark = pytest.mark.usefixtures("own_folder")

BINARY = {
    "texts/b.pdf": b"%PDF-1.4\n1 0 obj\n",
    "texts/c.docx": b"PK\3\4\x14\0\6\0word/document.xml",
    "texts/z/Thumbs.db": b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(16),
}


@pytest.fixture
def texts(own_folder):
    Path("texts/z").mkdir(parents=True)
    Path("texts/a.txt").write_text("The dog sleeps.\n")
    Path("texts/d.txt").write_text("The dog sleeps.\n", "utf-16")
    for name, data in BINARY.items():
        Path(name).write_bytes(data)


@pytest.mark.parametrize("kind", ["text", "tokens", "conllu"])
def test_all_binary_files_are_named_before_any_work(model_file, texts, kind):
    result = bparse("parse", model_file, "texts", "--input", kind, status=1)
    assert re.findall(r"texts/[\w./]+", result.stderr) == list(BINARY)
    assert not result.stdout and "utf-32" not in result.stderr


def test_an_output_folder_names_them_first_and_gets_the_rest(model_file, texts):
    result = bparse("parse", model_file, "texts", "--input=text", "--output-dir=out", status=1)
    assert all(name in result.stderr.partition("[1/2]")[0] for name in BINARY)
    assert sorted(path.name for path in Path("out").glob("*.conllu")) == ["a.conllu", "d.conllu"]


@pytest.mark.parametrize("kind", ["text", "sentences", "tokens"])
@pytest.mark.parametrize(
    ("text", "remedy"),
    [
        ("<p>Fish &amp; chips are <i>good</i>.</p>\n", "HTML.*plain text"),
        ("Good food.<br />We left.\n", "HTML.*plain text"),
        ('{"id": 1, "text": "Go."}\n{"id": 2, "text": null}\n', "is, pass --input jsonl"),
        ('[\n  {\n    "text": "Go."\n  }\n]\n', "each line.*--input jsonl"),
        ('\ufeffNr;Text\r\n01;"Go.\nStop; wait."\r\n02;\r\n', "--input csv"),
        (',user name,text\n0,Ada,"Well, go."\n', "--input csv"),
    ],
)
def test_another_format_gets_a_warning_with_its_remedy(model_file, kind, text, remedy):
    result = bparse("parse", model_file, "--input", kind, stdin=text)
    assert re.search(f"Warning: <stdin> .*{remedy}", result.stderr)


def test_tabs_make_a_table_unless_they_separate_tokens(model_file):
    text = "id\ttext\n1\tGo\n"
    assert "--input tsv" in bparse("parse", model_file, "--input=text", stdin=text).stderr
    assert "Warning" not in bparse("parse", model_file, "--input=tokens", stdin=text).stderr


def test_prose_gets_no_warning():
    prose = ["Yes, go.\nNo, stay.\n", "Dear Ada,\nThank you,\n", "If a < b, then b > a.", "[1] Go."]
    prose += ["Write to <ada@example.org>.", "It cost 1,000\nor 2,000.\n"]
    prose += [path.read_text("utf-8") for path in (ROOT / "examples/texts").iterdir()]
    assert [text for text in prose if other_format(text)] == []
