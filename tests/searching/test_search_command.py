import csv
import gzip
import io
import math

import conllu
import pytest

import bilstm_parser
from bilstm_parser import limits
from bilstm_parser.readers import pieces

from support import TRAIN, bparse, sentence_of

TREES = """\
# newdoc id = 007
# meta::author = Ann
# sent_id = a
1 Rain rain NOUN _ _ 2 nsubj 2:nsubj TokenRange=0:4
2 fell fall VERB _ _ 0 root 0:root SpaceAfter=No|TokenRange=5:9
3 . . PUNCT _ _ 2 punct 2:punct TokenRange=9:10

# sent_id = b
1 Big big ADJ _ _ 2 amod 2:amod TokenRange=11:14
2 dogs dog NOUN _ Number[psor]=Plur 5 nsubj 5:nsubj TokenRange=15:19
3-4 don't _ _ _ _ _ _ _ TokenRange=20:25
3 do do AUX _ _ 5 aux 5:aux _
4 n't not PART _ _ 5 advmod 5:advmod _
5 chase chase VERB _ _ 0 root 0:root TokenRange=26:31
6 =cats cat NOUN _ _ 5 obj 5:obj|5.1:obj TokenRange=32:37

# newdoc id = 008
# meta::author = Rui
1 Dogs dog NOUN _ _ 2 nsubj 2:nsubj _
2 gostam gostar VERB _ _ 0 root 0:root _
3-4 do _ _ _ _ _ _ _ _
3 de de ADP _ _ 5 case 5:case _
4 o o DET _ _ 5 det 5:det _
5 café café NOUN _ _ 2 obl 2:obl:de _
6 big big ADJ _ _ 1 amod 1:amod _

"""
TREES = "".join(s if s[0] == "#" else s.replace(" ", "\t") for s in TREES.splitlines(True))
CLAUSE = "pattern { V [upos=VERB]; V -[nsubj]-> S; V -[obj|obl]-> O }"


def search(query, *options, trees=TREES, status=0):
    return bparse("search", query, *options, stdin=trees, status=status)


def rows(query, *options, **given):
    text = search(query, *options, **given).stdout
    return list(csv.DictReader(io.StringIO(text), delimiter="\t", escapechar="\\"))


def test_the_concordance_marks_the_words_and_aligns_the_first():
    assert search(CLAUSE).stdout.splitlines() == [
        f"{'Big ':>40}[S dogs] don't [V chase] [O =cats]  (b)",
        f"{'':>40}[S Dogs] [V gostam] do [O café] big  (<stdin>:17)",
    ]


def test_the_concordance_cuts_long_contexts_and_escapes_controls():
    forms = [*["long"] * 20, "x\x1b[2J", *["long"] * 20]
    trees = sentence_of([0, *[1] * 40], forms=forms).to_conllu()
    line = search("pattern { X [form=/x.*/] }", trees=trees).stdout
    assert line.startswith("…ong long") and r"[X x\x1b[2J]" in line and "long…  (" in line


def test_the_table_has_phrases_offsets_and_metadata():
    first, second = rows(CLAUSE, "--tsv")
    assert list(first.items())[:13] == [
        ("file", "-"), ("doc", "007"), ("sentence", "2"), ("sent_id", "b"),
        ("text", "Big dogs don't chase =cats"), ("author", "Ann"), ("V.id", "5"),
        ("V.form", "chase"), ("V.lemma", "chase"), ("V.upos", "VERB"),
        ("V.phrase", "Big dogs don't chase =cats"), ("V.start", "26"), ("V.end", "31"),
    ]  # fmt: skip
    assert (first["S.phrase"], second["S.phrase"]) == ("Big dogs", "Dogs … big")
    assert (second["O.phrase"], second["O.start"], second["author"]) == ("do café", "", "Rui")
    assert "\t\\=cats\t" in search(CLAUSE, "--tsv").stdout


def test_the_api_gives_the_rows_of_the_table(tmp_path):
    (tmp_path / "trees").write_text(TREES, "utf-8")
    table, written = bilstm_parser.search(CLAUSE, tmp_path), rows(CLAUSE, tmp_path, "--tsv")
    assert list(table) == list(written[0]) and table["V.start"] == [26, None]
    for name, cells in table.items():
        assert [str(cell or "") for cell in cells] == [row[name] for row in written]
    in_memory = bilstm_parser.search(CLAUSE, conllu.parse(TREES))
    assert in_memory | {"file": table["file"]} == table
    assert bilstm_parser.search("pattern { X [upos=NO] }", tmp_path)["X.id"] == []


def test_matching_sentences_keep_their_metadata_and_are_drawn(tmp_path):
    found = search(CLAUSE, "--conllu").stdout
    assert found.startswith(
        "# newdoc id = 007\n# meta::author = Ann\n# sent_id = b\n# match = V:5 S:2 O:6\n1\tBig"
    )
    assert search(CLAUSE, "--conllu", trees=found).stdout == found
    drawn = bparse("analyze", "trees", "-", "--plot", tmp_path / "a.svg", stdin=found).stdout
    assert "S ▶  dogs" in drawn and "V ▶  gostam" in drawn
    assert ">V: chase<" in (tmp_path / "a.svg").read_text("utf-8")


def test_matching_sentences_of_conllu_plus_keep_their_declaration():
    trees = "# global.columns = ID FORM HEAD\n1\ta\t0\n\n1\tb\t0\n\n"
    found = search("pattern { X [form=b] }", "--conllu", trees=trees).stdout
    assert found == "# global.columns = ID FORM HEAD\n# match = X:1\n1\tb\t0\n\n"


def test_counts_and_log_dice():
    query = "pattern { e: V -[nsubj]-> S }"
    assert search(query, "--count", "S.lemma").stdout == "S.lemma\tcount\ndog\t2\nrain\t1\n"
    found = rows(query, "--count", "V.upos,S.lemma")
    assert float(found[0]["logDice"]) == pytest.approx(14 + math.log2(2 * 2 / (3 + 2)), abs=0.005)
    assert rows(query, "--count", "meta.author,e.label,S.Case")[0] == {
        "meta.author": "Ann", "e.label": "nsubj", "S.Case": "_", "count": "2",
    }  # fmt: skip
    assert "cannot count 'X.lemma'" in search(query, "--count", "X.lemma", status=2).stderr
    assert "not supported" in search(query, "--count", "S.textform", status=2).stderr
    assert "did you mean 'lemma'" in search(query, "--count", "V.upos,S.lema").stderr
    assert "Warning" not in search(query, "--count", "V.upos,S.lemma").stderr


@pytest.mark.parametrize(
    ("query", "count"),
    [
        ("pattern { X [Number__psor=Plur] }", 1),
        ("pattern { X [lemma=cafe\u0301] } % decomposed", 1),
        ("pattern { X [lemma=caf\udcc3\udca9] } % under an ASCII locale", 1),
        ("pattern { R -[root]-> V; R [!upos] }", 3),
        ("pattern { X [upos=NOUN]; meta.author = Ann }", 3),
        ('pattern { meta.sent_id = re"a\\|b" }', 2),
        ("pattern { !meta.sent_id }", 1),
        ("pattern { e: A -> B; f: C -> D; e.label = f.label }", 0),
        ("pattern { X [lemma=dog] } pattern { X -> Y; X >> Y }", 1),
        ("without { X [upos=AUX] }", 2),
    ],
)
def test_further_syntax(query, count):
    assert len(search(query).stdout.splitlines()) == count


def test_metadata_reaches_later_pieces_whatever_the_jobs(tmp_path, monkeypatch):
    monkeypatch.setattr(pieces, "_CHARACTERS", 50)
    (tmp_path / "a.conllu.gz").write_bytes(gzip.compress(TREES.encode()))
    (tmp_path / "b.conllu").write_bytes(TREES.replace("\n", "\r\n").encode("utf-8-sig"))
    for query, count in (CLAUSE, 4), (CLAUSE + "without { meta.author = Rui }", 2):
        found = rows(query, tmp_path, "--tsv")
        assert len(found) == count and found == rows(query, tmp_path, "--tsv", "--jobs=2")


def test_enhanced_edges_must_be_there():
    assert len(rows("pattern { V -[obl:de]-> O }", "--enhanced", "--tsv")) == 1
    assert "write -[1=obl]->" in search("pattern { V -[obl]-> O }", "--enhanced").stderr
    bare = sentence_of([0]).to_conllu()
    assert "no enhanced graph" in search(CLAUSE, "--enhanced", trees=bare, status=1).stderr
    faulty = TREES.replace("2:obl:de", "9:obl")
    assert ":24: DEPS names" in search(CLAUSE, "--enhanced", trees=faulty, status=1).stderr


@pytest.mark.parametrize(("heads", "cause"), [([2, 1], "own ancestor"), ([0, 3], "HEAD is '3'")])
def test_a_faulty_tree_is_refused_or_skipped(heads, cause):
    trees = sentence_of(heads).to_conllu() + TREES
    assert cause in search(CLAUSE, trees=trees, status=1).stderr
    assert [r["sentence"] for r in rows(CLAUSE, "--tsv", "--skip-invalid", trees=trees)] == [
        "3",
        "4",
    ]


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("§V [upos=VERB]", "begins with pattern"),
        ("pattern { V [upos=VERB §}", "expected ',' or ']'"),
        ("pattern { A -> B; delta(A, B) = §far }", "whole number"),
        ("pattern { V [upos=VERB]§", "ends too soon"),
        ("pattern {\n V -[obj]§> O }", "line 2, column 10"),
        ("pattern { V [lemma=§“go”] }", "straight double quotes"),
        ("pattern { V []; V << §W }", "no node is named W"),
        ("pattern { V [lemma=§/(/] }", "regular expression is faulty"),
        ("pattern { e: A -> B; §e: B -> C }", "is taken"),
        ("§global { is_projective }", "global is not supported"),
        ("pattern { A [] } §commands { del_node A }", "commands are not supported"),
        ("pattern { e: A -> B; f: C -> D; e §>< f }", "positions of edges are not"),
        ("pattern { A -[§E:nsubj]-> B }", "pass --enhanced"),
        ("pattern { A [§textform=a] }", "textform is not supported"),
        ("pattern { A []; A.lemma = §verbs.lemma }", "Lexicons are not supported"),
        ("pattern { A []; A.Person §< 3 }", "comparison of numbers is not"),
    ],
)
def test_a_slip_is_pointed_at(query, cause):
    message = search(query.replace("§", ""), status=2).stderr
    assert cause in message
    assert message.splitlines()[-1].index("^") == 2 + query.splitlines()[-1].index("§")


@pytest.mark.parametrize(
    ("query", "hint"),
    [
        ("pattern { V -[dobj]-> O }", "the label 'dobj' never occurs; did you mean 'obj'"),
        ("pattern { V [upos=verb] }", "the upos 'verb' never occurs; did you mean 'VERB'"),
        ("pattern { V [pos=VERB] }", "no word has 'pos'; did you mean"),
        ("pattern { V [number=Sing] }", "no word has 'number'; did you mean 'Number'"),
        ('pattern { V [lemma=re"dog|cat"] }', "plain characters"),
        ("pattern { V [upos=DET]; V -[obj]-> O }", "no match\n"),
    ],
)
def test_no_match_is_explained(query, hint):
    result = search(query)
    assert not result.stdout and "no match" in result.stderr and hint in result.stderr


def test_runaway_queries_stop_and_write_nothing(tmp_path, monkeypatch):
    trees, nodes = sentence_of([0, *[1] * 99]).to_conllu(), "A []; B []; C []; D []"
    result = search(f"pattern {{ {nodes} }}", "-o", tmp_path / "out", trees=trees, status=1)
    assert ":1: the query passes the limit of" in result.stderr and not any(tmp_path.iterdir())
    result = search(f"pattern {{ {nodes}; D << D }}", trees=trees, status=1)
    assert "10,000 partial matches" in result.stderr
    monkeypatch.setattr(limits, "EXPRESSION_SECONDS", 0.05)
    trees = sentence_of([0], forms=["a" * 80 + "!"]).to_conllu()
    assert "passed the limit" in search("pattern{X[form=/(a|aa)+/]}", trees=trees, status=2).stderr


def test_the_output_never_replaces_an_input(tmp_path):
    (tmp_path / "trees").write_bytes(TRAIN.read_bytes())
    search(CLAUSE, tmp_path / "trees", "--conllu", "-o", tmp_path / "trees", status=2)
    assert (tmp_path / "trees").read_bytes() == TRAIN.read_bytes()
