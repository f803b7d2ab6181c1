"""CoNLL-U Plus gives the results of plain CoNLL-U, each in its own column."""

from pathlib import Path

import pytest

from bilstm_parser.document.sentence import COLUMNS, FORM, HEAD
from bilstm_parser.readers import pieces
from bilstm_parser.readers.conllu import Reader
from bilstm_parser.readers.conllu_documents import tidy_document
from bilstm_parser.treebank.packed import PackedSentences

from support import DEV, bparse, random_model, read, small_flags

pytestmark = pytest.mark.usefixtures("own_folder")

MULTIWORD = """\
1-2	isn't	_	_	_	_	_	_	_	_
1	is	be	AUX	_	_	0	root	_	_
2	n't	not	PART	_	_	1	advmod	_	_

"""
PLAIN = DEV.read_text("utf-8") + MULTIWORD
ORDERS = [
    "ID FORM UPOS HEAD DEPREL MISC NE SRL:PRED SRL:ARG MWE",
    " ".join([*COLUMNS, "PARSEME:MWE"]),
    "ID FORM UPOS HEAD DEPREL",
    "NE DEPREL head FORM ID UPOS",
]


def plus(text, names):
    lines = [f"# global.columns = {names}"]
    for line in text.split("\n"):
        if "\t" in line:
            cells = dict(zip(COLUMNS, line.split("\t"), strict=True))
            own = (cells.get(name.upper(), f"{name}:{cells['ID']}") for name in names.split())
            line = "\t".join(own)
        lines.append(line)
    return "\n".join(lines)


def words(text, columns=(FORM, HEAD)):
    Path("words").write_text(text, "utf-8")
    return [[sentence.column(column) for column in columns] for sentence in read("words")]


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    path = tmp_path_factory.mktemp("plus") / "model"
    random_model("biaffine").save(path)
    return path


@pytest.mark.parametrize("names", ORDERS)
@pytest.mark.parametrize("command", ["parse", "tag"])
def test_every_other_cell_comes_back(command, names, model, monkeypatch):
    monkeypatch.setattr(pieces, "_CHARACTERS", 2_000)
    expected = bparse(command, model, stdin=PLAIN).stdout
    assert expected != PLAIN
    assert bparse(command, model, stdin=plus(PLAIN, names)).stdout == plus(expected, names)


def test_workers_know_the_columns_of_their_pieces(model, monkeypatch):
    monkeypatch.setattr(pieces, "_CHARACTERS", 2_000)
    Path("in").write_text(plus(PLAIN, ORDERS[0]), "utf-8")
    assert bparse("parse", model, "in", "--jobs=2").stdout == bparse("parse", model, "in").stdout


@pytest.mark.parametrize("names", ORDERS[:3])
def test_the_quick_path_takes_it(names):
    Path("in").write_text(plus(PLAIN, names), "utf-8")
    (piece,) = Reader().pieces("in")
    values, places = tidy_document([piece]).read(HEAD)
    assert [values[place] for place in places] == [h for _, heads in words(PLAIN) for h in heads]


@pytest.mark.parametrize(
    ("flags", "added"),
    [
        ([], "UPOS HEAD DEPREL"),
        (["--tags=given"], "HEAD DEPREL"),
        (["--confidence"], "UPOS HEAD DEPREL MISC"),
    ],
)
def test_missing_columns_are_added(flags, added, model):
    rows = [line.split("\t") for line in PLAIN.split("\n")]
    bare = "\n".join("\t".join(row[:2] + ["_"] * len(row[2:])) for row in rows)
    expected = plus(bparse("parse", model, *flags, stdin=bare).stdout, f"ID FORM NE {added}")
    assert bparse("parse", model, *flags, stdin=plus(bare, "ID FORM NE")).stdout == expected


def test_files_with_different_columns_share_one_output(model):
    texts = [PLAIN, plus(PLAIN, ORDERS[0]), PLAIN, plus(PLAIN, ORDERS[3])]
    for number, text in enumerate(texts):
        Path(str(number)).write_text(text, "utf-8")
    expected = words(bparse("parse", model, "0").stdout)
    assert words(bparse("parse", model, *"0123").stdout) == expected * 4
    assert (
        words(bparse("parse", model, stdin=texts[0] + texts[1] + texts[3]).stdout) == expected * 3
    )
    bparse("split", *"0123", "--fold=1/3", "--train-out=rest", "--test-out=fold")
    assert (
        words(Path("fold").read_text("utf-8") + Path("rest").read_text("utf-8")) == words(PLAIN) * 4
    )


@pytest.mark.parametrize("names", ORDERS[::3])
def test_the_other_commands(names, model):
    Path("plain").write_text(PLAIN, "utf-8")
    Path("plus").write_text(plus(PLAIN, names), "utf-8")
    for command in (
        ["split", "--fold=2/2"],
        ["jackknife", "--folds=2", "--set=tagger_iterations=2"],
    ):
        assert bparse(*command, "plus").stdout == plus(bparse(*command, "plain").stdout, names)
    for command in (["eval"], ["analyze", "errors"]):
        parsed = bparse("parse", model, "plain").stdout
        expected = bparse(*command, "plain", "-", stdin=parsed).stdout.split("\n")[:5]
        assert (
            bparse(*command, "plus", "-", stdin=plus(parsed, names)).stdout.split("\n")[:5]
            == expected
        )
    for name in ("plain", "plus"):
        flags = "--epochs=1", "--set=tagger_iterations=2", *small_flags()
        bparse("train", "--train", name, "--dev", name, "--model", f"{name}.model", *flags)
    assert bparse("parse", "plus.model", DEV).stdout == bparse("parse", "plain.model", DEV).stdout


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (MULTIWORD + "# global.columns = ID WORD\n", ":5: global.columns lacks FORM"),
        ("# global.columns = ID FORM HEAD HEAD\n", ":1: global.columns names HEAD twice"),
        ("# global.columns = ID FORM\n1\ta\tb\n", ":2: expected 2 tab-separated columns, found 3"),
    ],
)
def test_faults(text, message, model):
    assert message in bparse("parse", model, stdin=text, status=1).stderr


def test_the_remedy_for_eight_columns_works(model):
    eight = plus(PLAIN, " ".join(COLUMNS[:8])).partition("\n")[2]
    remedy = bparse("parse", model, stdin=eight, status=1).stderr.split("'")[1]
    output = bparse("parse", model, stdin=f"{remedy}\n{eight}").stdout
    assert words(output) == words(bparse("parse", model, stdin=PLAIN).stdout)


def test_packed_sentences_keep_their_added_columns():
    Path("in").write_text(plus(MULTIWORD, "ID FORM"), "utf-8")
    (sentence,) = Reader(written=(HEAD,)).read("in")
    sentence.set_column(HEAD, ["0", "1"])
    assert PackedSentences([sentence])[0].to_conllu() == plus(MULTIWORD, "ID FORM HEAD")
