"""Reading and writing: the kinds of file in docs/input.md, one by one."""

import codecs
import gzip
import io
import lzma
import re
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bilstm_parser import BparseError, limits
from bilstm_parser.document.sentence import FORM, write_sentences
from bilstm_parser.document.trees import read_tree
from bilstm_parser.readers.conllu import Reader

from support import ROOT, SHARED, TREEBANKS, bparse, conllu_text, read, shared

CLEAN = """\
# sent_id = 1
# text = The café isn't open
1	The	the	DET	DT	_	2	det	_	_
2	café	café	NOUN	NN	Number=Sing	5	nsubj	_	_
3-4	isn't	_	_	_	_	_	_	_	_
3	is	be	AUX	VBZ	_	5	cop	_	_
4	n't	not	PART	RB	_	5	advmod	_	_
5	open	open	ADJ	JJ	_	0	root	_	SpaceAfter=No

# sent_id = 2
1	Dogs	dog	NOUN	NNS	_	2	nsubj	2:nsubj	_
2	bark	bark	VERB	VBP	_	0	root	0:root	_
2.1	bark	bark	VERB	VBP	_	_	_	2:conj	_

"""
BYTES = CLEAN.encode()
FIRST, SECOND = (part.encode() + b"\n\n" for part in CLEAN.split("\n\n")[:2])


def on_word_lines(suffix):
    return re.sub(r"(?m)^([0-9].*)$", rf"\1{suffix}", CLEAN).encode()


# In the words of the docs: (bytes, flags)
READ_AS_CLEAN = {
    "CRLF line ends": (BYTES.replace(b"\n", b"\r\n"), []),
    "Mixed line ends": (FIRST.replace(b"\n", b"\r\r\n") + SECOND, []),
    "UTF-8 byte-order mark": (codecs.BOM_UTF8 + BYTES, []),
    "Marks of files joined by `cat`": (codecs.BOM_UTF8 + FIRST + codecs.BOM_UTF8 + SECOND, []),
    "UTF-16 little-endian with a mark": (
        ("\ufeff" + CLEAN).replace("\n", "\r\n").encode("utf-16-le"),
        [],
    ),
    "UTF-16 big-endian with a mark": (("\ufeff" + CLEAN).encode("utf-16-be"), []),
    "Legacy encoding, with `--encoding`": (CLEAN.encode("cp1252"), ["--encoding", "cp1252"]),
    "gzip, under any name": (gzip.compress(FIRST) + gzip.compress(SECOND), []),
    "xz, bzip2 or zstd, under any name": (lzma.compress(BYTES), []),
    "No final blank line or newline": (BYTES.rstrip(), []),
    "Extra blank lines anywhere between sentences": (
        b"\n\n" + BYTES.replace(b"\n\n", b"\n" * 4),
        [],
    ),
    "Spaces or tabs on blank lines": (BYTES.replace(b"\n\n", b"\n \t\t\n"), []),
    "Trailing spaces on word lines": (on_word_lines("  "), []),
    "Trailing tabs on word lines": (on_word_lines("\t\t"), []),
    "Spaces around a value": (BYTES.replace(b"\tNOUN\t", b"\t NOUN \t"), []),
    "Empty cells in place of `_`": (BYTES.replace(b"\t_", b"\t"), []),
}
# (bytes, what the message must say)
REFUSED = {
    "CR alone as line end": (BYTES.replace(b"\n", b"\r"), r":1: a carriage return.*LF"),
    "Legacy encoding, without the flag": (
        CLEAN.encode("cp1252"),
        r":2: byte 0xE9.*--encoding cp1252",
    ),
    "UTF-16 without a mark": (CLEAN.encode("utf-16-le"), r":1: .*UTF-16.*--encoding"),
    "UTF-32": (CLEAN.encode("utf-32"), r":1: .*save it as plain text in UTF-8"),
    "Truncated or damaged compressed data": (
        gzip.compress(BYTES)[:-20],
        r"in: the compressed data is cut",
    ),
    "A zip or tar archive": (b"PK\3\4\x14\0\0\0" + BYTES, r":1: .*zip.*unpack it"),
    "A title line above the first sentence": (
        b"My corpus\n" + BYTES,
        r":1: .*title.*begin it with #",
    ),
    "A header row of column names": (b"ID\tFORM" + b"\tX" * 8 + b"\n" + BYTES, r":1: .*header row"),
    "Spaces or commas in place of tabs": (BYTES.replace(b"\t", b"  "), r":3: .*found 1.*put tabs"),
    "Too few or too many columns": (BYTES.replace(b"\tthe\t", b"\t"), r":3: .*found 9"),
    "Comments quoted by a spreadsheet": (b'"# a, b"\n' + BYTES, r":1: .*spreadsheet"),
    "Cells quoted by a spreadsheet": (
        BYTES.replace(b"\tDogs\t", b'\t""""\t'),
        r":11: a spreadsheet.*without quotes",
    ),
    "CoNLL-X with eight columns": (
        re.sub(rb"(\t[^\t\n]*){2}\n", b"\n", BYTES),
        r":3: .*found 8.*CoNLL-X with eight.*global.columns = ID .* DEPREL'",
    ),
    "No blank line between sentences": (FIRST[:-1] + SECOND, r":10: expected ID 6.*blank line"),
    "Gaps in the IDs": (BYTES.replace(b"\n2\tcaf", b"\n3\tcaf"), r":4: expected ID 2, found '3'"),
    "An empty FORM": (BYTES.replace(b"\tDogs", b"\t"), r":11: FORM is empty"),
    "Plain text": (b"Dogs chase cats .\n", r":1: .*--input tokens"),
}


def commands(model, path, folder):
    """Every command that reads a treebank, with the file that holds its result, if any."""
    out, quick = folder / "out", ["--set", "tagger_iterations=3"]
    sizes = ["--set", "lstm_dim=4", "--epochs", 1, "--force"]
    return [
        (["parse", model, path], None),
        (["eval", path, path], None),
        (["eval", "--model", model, path], None),
        (["tag", model, path], None),
        (["tag", "--train", path, "--model", out, "--force", *quick], out),
        (["split", path, "--fold", "1/2"], None),
        (["jackknife", path, "--folds", 2, *quick], None),
        (["train", "--train", path, "--dev", path, "--model", out, *sizes, *quick], out),
    ]


def results(model, folder, data, flags):
    (folder / "in").write_bytes(data)
    found = []
    for command, written in commands(model, folder / "in", folder):
        printed = bparse(*command, *flags).stdout_bytes
        found.append(written.read_bytes() if written else printed)
    return found


@pytest.fixture(scope="module")
def clean_results(model_file, tmp_path_factory):
    return results(model_file, tmp_path_factory.mktemp("clean"), BYTES, [])


@pytest.mark.parametrize("way", READ_AS_CLEAN)
def test_every_command_gives_the_clean_files_result(way, model_file, clean_results, tmp_path):
    assert READ_AS_CLEAN[way][0] != BYTES
    assert results(model_file, tmp_path, *READ_AS_CLEAN[way]) == clean_results


@pytest.mark.parametrize("way", REFUSED)
def test_every_command_names_the_cause(way, model_file, tmp_path):
    data, message = REFUSED[way]
    (tmp_path / "in").write_bytes(data)
    for command, _ in commands(model_file, tmp_path / "in", tmp_path):
        assert re.search(message, bparse(*command, status=1).stderr), command
    assert [path.name for path in tmp_path.iterdir()] == ["in"]


def test_the_docs_list_exactly_these_ways():
    page = (ROOT / "docs" / "input.md").read_text("utf-8")
    section = page.split("## Files as people save them")[1].split("\n## ")[0]
    parts = section.split("These faults are refused")
    for part, cases in zip(parts, (READ_AS_CLEAN, REFUSED), strict=True):
        lists = re.findall(r"(?m)^- \*\*.*?\*\* (.*(?:\n  .*)*)", part)
        phrases = " ".join("; ".join(lists).lower().split()).split("; ")
        assert len(phrases) == len(cases)
        assert all(any(way.lower() in phrase for phrase in phrases) for way in cases)


def read_bytes(data, folder, **options):
    (folder / "in").write_bytes(data)
    return list(Reader(**options).read(folder / "in"))


def word_line(number, form="a", head=0):
    return f"{number}\t{form}\t_\t_\t_\t_\t{head}\troot\t_\t_\n"


@pytest.mark.parametrize(
    "form",
    ["a\u2028b", "\u2029", "\x85", "a\fb", "10 000", "_", "#", '"', "a\ufeff", "\ufeffa", "\xa0"],
)
def test_odd_forms_are_ordinary_words(form, tmp_path):
    text = "#\n# no equals sign\n# k = 1\n# k = 2\t3 \n" + word_line(1, form) + "\n"
    (sentence,) = read_bytes(text.encode(), tmp_path)
    assert sentence.column(FORM) == [form] and sentence.to_conllu() == text


@pytest.mark.parametrize("number", ["+1", "01", "1_0", "١", "１", "0", "1.", "1-", "9" * 5000])
def test_ids_are_plain_ascii_numbers(number, tmp_path):
    with pytest.raises(BparseError, match="in:1: expected ID 1"):
        read_bytes(word_line(number).encode(), tmp_path)


@pytest.mark.parametrize("head", ["+1", "-1", "1_0", "١", "3", "1.1", "_", "9" * 5000, "2"])
def test_a_gold_head_must_make_a_tree(head, tmp_path):
    (sentence,) = read_bytes((word_line(1) + word_line(2, head=head)).encode(), tmp_path)
    with pytest.raises(BparseError, match=r"in:2: .*HEAD"):
        read_tree(sentence)


@pytest.mark.parametrize(
    ("make", "size", "message"),
    [
        (
            lambda n: "".join(map(word_line, range(1, n + 1))),
            limits.SENTENCE_WORDS,
            ":2001: .*2,000 words",
        ),
        (lambda n: "#\n" * n, limits.SENTENCE_LINES, ":20001: .*20,000 lines"),
        (lambda n: "#é" + "x" * (n - 3) + "\r\n", limits.LINE_BYTES, ":1: .*1,048,576 bytes"),
    ],
    ids=["words", "lines", "bytes"],
)
def test_limits_are_exact(make, size, message, tmp_path):
    assert len(read_bytes(make(size).encode(), tmp_path)) == 1
    with pytest.raises(BparseError, match=message):
        read_bytes(make(size + 1).encode(), tmp_path)


def test_an_endless_sentence_is_refused_without_reading_on(monkeypatch):
    class Endless(io.RawIOBase):
        lines = (word_line(n).encode() for n in range(1, 10**12))

        def readable(self):
            return True

        def readinto(self, buffer):
            line = next(self.lines)
            buffer[: len(line)] = line
            return len(line)

    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BufferedReader(Endless())))
    with pytest.raises(BparseError, match="2,000 words"):
        list(Reader().read("-"))


@pytest.mark.parametrize("treebank", TREEBANKS)
def test_shared_treebanks_come_back_byte_for_byte(treebank):
    path = shared("treebanks", treebank, "dev.conllu")
    assert conllu_text(read(path)).encode() == path.read_bytes()


CASES = sorted(f"{p.parent.name}/{p.name}" for p in SHARED.glob("ud-format-cases/*/*.conllu"))
BAD_FORMAT = """
    columns-format duplicate-id empty-field id-starting-from-2 id-with-extra-0 invalid-line
    invalid-range invalid-word-id invalid-word-interval misordered-multiword misplaced-range
    misplaced-word-interval nan-id nonsequential-id out-of-bounds-range overlapping-multiword
    overlapping-range overlapping-word-interval reversed-word-interval tanl-broken
    word-id-sequence word-id-sequence-2 extra-field invalid-range-format
""".split()  # noqa: SIM905


@pytest.mark.parametrize("case", CASES or ["valid"])
def test_the_validators_example_files(case, model_file):
    path = shared("ud-format-cases", case)
    if re.sub(r"^level.-", "", path.stem) in BAD_FORMAT:
        message = bparse("parse", model_file, path, status=1).stderr
        assert re.search(rf"{re.escape(path.name)}:[0-9]+: ", message)
        return
    output = bparse("parse", model_file, path, "--tags", "given", "--keep-deps").stdout
    text, back = path.read_bytes().decode(), conllu_text(read(path))
    assert back == text if case.startswith("valid") else back.count("\t") <= text.count("\t")
    assert re.findall(r"(?m)^[0-9][^\t]*\t[^\t]*", output) == re.findall(
        r"(?m)^[0-9][^\t]*\t[^\t]*", text
    )
    for sentence in read(path):
        try:
            read_tree(sentence)
        except BparseError as error:
            assert re.match(rf".*{re.escape(path.name)}:[0-9]+: ", str(error))


TEXT = st.text(st.characters(codec="utf-8", exclude_characters="\t\n\r\0"), max_size=8)
VALUE = TEXT.map(lambda text: text.strip(" ") or "_")


@st.composite
def well_formed_sentence(draw):
    lines = [
        "#" + "\t".join(parts) for parts in draw(st.lists(st.lists(TEXT, max_size=2), max_size=2))
    ]
    length, ids = draw(st.integers(1, 4)), ["0.1"] * draw(st.booleans())
    for number in range(1, length + 1):
        if number % 2 and number < length and draw(st.booleans()):
            ids.append(f"{number}-{number + 1}")
        ids += [str(number), *[f"{number}.1"] * draw(st.booleans())]
    lines += ["\t".join([each, *draw(st.lists(VALUE, min_size=9, max_size=9))]) for each in ids]
    return "\n".join(lines) + "\n\n"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("reader")


@given(st.lists(well_formed_sentence(), max_size=3))
def test_reading_then_writing_changes_no_byte(folder, sentences):
    text = "".join(sentences)
    assert conllu_text(read_bytes(text.encode(), folder)) == text


PIECE = st.binary(max_size=6) | st.sampled_from(
    [
        b"\t",
        b"\n",
        b"\n\n",
        b"\r",
        b"#",
        b" ",
        b"-",
        b".",
        b"1",
        b"_",
        codecs.BOM_UTF16,
        codecs.BOM_UTF8,
    ]
)


@st.composite
def damaged_file(draw):
    data = draw(
        st.sampled_from([b"", BYTES, BYTES, gzip.compress(BYTES, mtime=0), CLEAN.encode("utf-16")])
    )
    for _ in range(draw(st.integers(1, 4))):
        start = draw(st.integers(0, len(data)))
        data = data[:start] + draw(PIECE) + data[start + draw(st.integers(0, 6)) :]
    return data


@given(
    data=damaged_file(),
    encoding=st.sampled_from(["utf-8", "utf-8", "utf-16", "euc-kr", "utf-7"]),
    skip_invalid=st.booleans(),
)
def test_any_bytes_give_a_result_or_our_own_error(folder, data, encoding, skip_invalid):
    with suppress(BparseError):
        found = read_bytes(data, folder, encoding=encoding, skip_invalid=skip_invalid)
        write_sentences(found, io.BytesIO())
        sound = [sentence for sentence in found if sentence.words]
        again = read_bytes(conllu_text(sound).encode(), folder, skip_invalid=True)
        assert [sentence.words for sentence in again] == [sentence.words for sentence in sound]
        for sentence in found:
            read_tree(sentence)


@pytest.mark.parametrize("extra", [1, 2, limits.SENTENCE_LINES + 5])
def test_a_huge_skipped_block_passes_in_bounded_pieces(extra, model_file, tmp_path):
    data = b"plain text\n" * (limits.SENTENCE_LINES + extra) + b"\n" + SECOND
    pieces = read_bytes(data, tmp_path, skip_invalid=True)
    assert max(len(piece.lines) for piece in pieces) < 1.5 * limits.SENTENCE_LINES
    assert conllu_text(pieces).encode() == data and len(pieces[-1]) == 2
    assert "copied 1 invalid" in bparse("parse", model_file, "--skip-invalid", stdin=data).stderr
    assert "found 1 invalid" in bparse("split", "--fold=1/2", stdin=data, status=1).stderr


@pytest.mark.parametrize("cell", ['""""', '","', '"_"', '"a ""b"""'])
def test_quotes_are_a_spreadsheets_unless_the_text_has_them(cell, tmp_path):
    line = word_line(1, cell)
    with pytest.raises(BparseError, match="in:1: a spreadsheet"):
        read_bytes(line.encode(), tmp_path)
    assert read_bytes(f"# text = {cell}\n{line}".encode(), tmp_path)[0].column(FORM) == [cell]


def test_withheld_words_get_a_warning(model_file, tmp_path):
    path = tmp_path / "in"
    path.write_bytes(FIRST + 2 * re.sub(rb"(?m)^([0-9.]+)\t[^\t]+", rb"\1\t_", SECOND))
    for command, _ in commands(model_file, path, tmp_path):
        assert "in:11: every FORM is _" in bparse(*command).stderr, command
    some = word_line(1, "_") + word_line(2, "_") + word_line(3) + "\n" + word_line(1, "_")
    assert "FORM" not in bparse("parse", model_file, stdin=some).stderr
