"""Tables of texts, as people save them."""

import csv
import gzip
import io
import json
import re
from pathlib import Path

import pandas
import pytest
from hypothesis import given
from hypothesis import strategies as st
from udtools import Validator

from bilstm_parser import limits
from bilstm_parser.document.metadata import opening_comments, unescaped
from bilstm_parser.readers import InputOptions, raw_text, rows

from support import bparse

pytestmark = pytest.mark.usefixtures("own_folder")

HEADER = ["id", "author", "text"]
ROWS = [
    ["007", "Ada", "The dog sleeps.\nShe reads, he says; we don't"],
    ["008", "Ben", ""],
    ["a 9", "=1+1\n1\t\\n", '"Dogs" bark in the café.\n\nThey do.'],
]


def saved(table=(HEADER, *ROWS), **dialect):
    file = io.StringIO()
    csv.writer(file, **{"lineterminator": "\n"} | dialect).writerows(table)
    return file.getvalue()


def as_json(header=HEADER):
    return "".join(json.dumps(dict(zip(header, row, strict=True))) + "\n" for row in ROWS)


@pytest.fixture
def run(biaffine_file):
    def parse(kind, data, *flags, status=0):
        Path("in").write_bytes(data if isinstance(data, bytes) else data.encode())
        return bparse("parse", biaffine_file, "in", "--input", kind, *flags, status=status)

    return parse


def words(output):
    options = {"escapechar": "\\", "dtype": str, "keep_default_na": False}
    return pandas.read_csv(io.StringIO(output), sep="\t", **options)


def test_a_row_is_a_document_with_its_id_and_its_cells(run, biaffine_file):
    result = run("csv", saved())
    assert re.findall("# (?:newdoc|meta).*", result.stdout) == [
        *("# newdoc id = 007", "# meta::author = Ada"),
        *("# newdoc id = a 9", r"# meta::author = =1+1\n1\t\\n"),
    ]
    assert (
        "# sent_id = a%209-2\n" in result.stdout and "in:4: this row has no text" in result.stderr
    )
    table, cells = words(run("csv", saved(), "--tsv").stdout), {row[0]: row for row in ROWS}
    assert list(table.columns[18:]) == ["doc", "paragraph", "author"]
    for word in table.itertuples():
        _, author, text = cells[word.doc]
        assert (word.author, word.form) == (author, text[int(word.start) : int(word.end)])
    assert table.paragraph.iloc[-1] == "2"
    again = words(bparse("parse", biaffine_file, "--tsv", stdin=result.stdout).stdout)
    assert again.iloc[:, 18:].equals(table.iloc[:, 18:])


def test_the_output_is_valid():
    Path("in").write_text(saved())
    bparse("parse", "en", "in", "--input=csv", "-o", "out")
    assert Validator(lang="ud", level=2, output=None).validate_files(["out"]).passed()


@pytest.mark.parametrize(
    ("kind", "data"),
    [
        ("csv", saved(delimiter=";", lineterminator="\r\n")),
        ("csv", "sep=;\n" + saved(delimiter=";", quoting=csv.QUOTE_ALL)),
        ("csv", "\ufeff" + saved(delimiter="\t").rstrip()),
        ("csv", saved(lineterminator="\r", quoting=csv.QUOTE_ALL)),
        ("csv", "Reviews, all of them\n,,\n\n" + saved() + ",,\n \n"),
        ("csv", saved([[" ID ", "author", "Text", ""], *([*row, ""] for row in ROWS)])),
        ("csv", saved([row[::-1] for row in (HEADER, *ROWS)])),
        ("csv", saved([HEADER, ROWS[0]]) + "\ufeff" + saved([HEADER, *ROWS[1:]])),
        ("csv", saved([HEADER, *([f" {id} ", f" {author} ", text] for id, author, text in ROWS)])),
        ("csv", saved(quoting=csv.QUOTE_ALL).replace('","', '", "')),
        ("csv", "Text\n" + saved()),
        ("csv", saved([HEADER, ROWS[0]]) + saved([["ID", "Author", "Text"], *ROWS[1:]])),
        ("csv", gzip.compress(saved().encode())),
        ("tsv", saved(delimiter="\t").encode("utf-16")),
        ("jsonl", as_json()),
        ("jsonl", "\ufeff" + as_json(["Id", "author", "TEXT"]).replace("\n", "\r\n\r\n")),
        ("jsonl", as_json().replace('"text": ""', '"text": NaN')),
        ("jsonl", as_json().replace(', "text": ""', "")),
    ],
    ids=lambda value: value if len(value) < 6 else "",
)
def test_a_table_as_people_save_it_gives_the_same(run, kind, data):
    assert run(kind, data).stdout == run("csv", saved()).stdout


@pytest.mark.parametrize(
    ("kind", "data", "message"),
    [
        ("csv", "A title\nid;body\n1;a\n", "in:2: there is no column 'text', only 'id', 'body'"),
        ("jsonl", '{"body": "a"}', "in:1: .* only 'body'; .* --text-column"),
        ("csv", "id,type,body\n1,text,Hi.\n2,image,A\n", "in:1: there is no column 'text'"),
        ("csv", "id,text\n1,a\ntext,id\nb,2\n", "in:3: .* another order"),
        ("tsv", 'id\ttext\n1\t"a\n\n2\tb"\n', "in:2: .* begins with a quote"),
        ("tsv", '"id"\t"text"\n"1"\t"a \\"b\\" c"\n', "in:2: .* double each quote"),
        ("csv", "text,text\na,b\n", "in:1: two columns"),
        ("csv", "id,text\n1,a\n2,Well, no\n", "in:3: the row has 3 cells and the header 2"),
        ("csv", "id,text,x\n1,a\nb,c\n", "in:2: the row has 2 cells"),
        ("csv", 'id,text\n1,"a\n2,b\n', "in:2: .* begins with a quote"),
        ("csv", 'id,text\n1,"a" b\n', "in:2: .* begins with a quote"),
        ("tsv", 'id\ttext\n1\t"a\n2\tb"\n', "in:2: .* begins with a quote"),
        ("csv", saved().encode("cp1252"), "in:6: byte 0xE9"),
        ("jsonl", '{"text": "a"}\n{"text": "b"\n', "in:2: this line is not JSON"),
        ("jsonl", '[{"text": "a"}]', "in:1: .* one whole object on each line"),
        ("jsonl", '{"text": ["a"]}', "in:1: the text is"),
        ("jsonl", "[" * 100_000, "in:1: this line is not JSON"),
    ],
    ids=lambda value: value if len(value) < 6 else "",
)
def test_what_is_ambiguous_is_refused_with_its_line(run, kind, data, message):
    assert re.search(message, run(kind, data, status=1).stderr)


@pytest.mark.parametrize(
    ("kind", "data", "texts"),
    [
        ("csv", 'text\nWell, no; yes\n\n"a, b"\n', {"1": "Well, no; yes", "3": "a, b"}),
        ("tsv", 'text\tx\n"Go" he said\t1\n5" long\t2\n', {"1": '"Go" he said', "2": '5" long'}),
        ("jsonl", '{"id": 7, "text": 42}\n{"text": "a\\ud83d b"}', {"7": "42", "2": "a b"}),
        ("csv", '"Mark\n(1-5)",id,text\n4,x,a\n', {"x": "a"}),
        ("csv", 'id,"Mark\n(1-5)",text\nx,4,a\n', {"x": "a"}),
        ("csv", "Reviews, all\nid,text\n2,a\n,b\n", {"2": "a", "line-4": "b"}),
        ("jsonl", '{"id": 1.10, "text": "a", "x": [1.5]}', {"1.10": "a"}),
        ("tsv", 'id\ttext\tx\n1\t"a\nb"\t5\n2\tc\t3\n', {"1": "a b", "2": "c"}),
        ("csv", "", {}),
    ],
)
def test_texts_without_quotes_or_ids(run, kind, data, texts):
    found = re.findall("# sent_id = (.*)-1\n# text = (.*)", run(kind, data).stdout)
    assert dict(found) == texts


def test_columns_can_be_named(run):
    data = saved([["key", "author", "body"], *ROWS])
    assert (
        run("csv", data, "--text-column=Body", "--id-column=key").stdout
        == run("csv", saved()).stdout
    )
    assert "--id-column" in run("csv", saved(), "--id-column=key", status=1).stderr
    assert "--input csv" in run("text", "a", "--text-column=a", status=2).stderr


def test_a_bad_row_can_be_skipped(run):
    result = run("csv", "text,a\nx,1,2\ny,1\n", "--skip-invalid")
    assert "in:2: " in result.stderr and re.findall("newdoc id = (.*)", result.stdout) == ["2"]


def test_a_cell_is_not_taken_for_another_format(run):
    assert "Warning" not in run("csv", saved([["text"], ["a,b\n1,2"], ['{"a": 1}']])).stderr


def test_html_in_cells_gets_one_warning(run):
    assert run("csv", saved([["text"], ["<p>a</p>"], ["a<br />b"]])).stderr.count("HTML") == 1


def test_a_key_that_comes_late_gets_its_column(run, biaffine_file, monkeypatch):
    monkeypatch.setattr(raw_text, "_PIECE_CHARACTERS", 1)
    data = '{"text": "a"}\n{"text": "b", "tags": ["é", 1]}\n'
    assert words(run("jsonl", data, "--tsv").stdout).tags.tolist() == ["", '["é", 1]']
    piped = bparse("parse", biaffine_file, "--input=jsonl", "--tsv", stdin=data)
    assert "lacks 'tags'" in piped.stderr


def test_jobs_change_nothing(run, monkeypatch):
    monkeypatch.setattr(raw_text, "_PIECE_CHARACTERS", 100)
    data = saved([HEADER, *ROWS * 9])
    assert run("csv", data, "--tsv", "--jobs=2").stdout == run("csv", data, "--tsv").stdout


def test_an_endless_line_is_refused(run, monkeypatch):
    monkeypatch.setattr(limits, "ROW_CHARACTERS", 1000)
    assert "in:1: the line is past" in run("jsonl", "x" * 200_000, status=1).stderr


CELLS = st.text('ab ,;\t"\r\n\\é', max_size=6)


@given(
    table=st.lists(st.tuples(CELLS, CELLS), max_size=4),
    delimiter=st.sampled_from(",;"),
    size=st.integers(1, 9),
)
def test_any_cells_come_back_however_the_file_arrives(table, delimiter, size):
    table = [(f"x{text}", other) for text, other in table]
    data = saved([("text", "other"), *table], delimiter=delimiter, lineterminator="\r\n")
    chunks = [
        own for start in range(0, len(data), size) for own in (data[start : start + size], "")
    ]
    reader = InputOptions("csv").open(tokenizer=object())
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(rows, "read_characters", lambda *_: chunks)
        found = list(filter(None, reader.rows(reader._lines("in"), "in")))
    assert [(row.text, row.metadata["other"]) for row in found] == table


@given(st.text(min_size=1), st.text(min_size=1))
def test_any_metadata_stays_on_its_line(name, value):
    _, line = opening_comments("1", {name: value}).splitlines()
    pair = line.removeprefix("# meta::").split("=", 1)
    assert [unescaped(own.strip()) for own in pair] == [name, value]


def test_rows_with_one_id_keep_it_and_get_their_own_sentence_ids(run):
    output = run("csv", "id,text\n2,a\n2,b\n2~2,c\n2,d\n").stdout
    assert re.findall("# newdoc id = (.*)", output) == ["2", "2", "2~2", "2"]
    assert re.findall("# sent_id = (.*)", output) == ["2-1", "2~2-1", "2%7E2-1", "2~3-1"]
