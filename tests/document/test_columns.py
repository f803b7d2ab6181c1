"""Cutting input into pieces, and columns in bytes, against reading all of it line by line."""

import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bilstm_parser import limits, native
from bilstm_parser.document.document import Document
from bilstm_parser.document.probabilities import write_confidence
from bilstm_parser.document.sentence import MISC
from bilstm_parser.readers import InputOptions, pieces
from bilstm_parser.readers.conllu import Reader
from bilstm_parser.readers.conllu_documents import tidy_document
from bilstm_parser.readers.pieces import Piece
from bilstm_parser.writers.conllu import ConlluWriter

from support import DEV, TREEBANKS, bparse, conllu_text, parsed, random_model, read, shared

ROW = "\tw\t_\tX\t_\t_\t0\troot\t_\t_\n"
TIDY = "# a\n" + "".join(
    start + ROW.replace("w", form)
    for start, form in [("0.1", "é"), ("1-2", "a b"), ("1", "a"), ("2", "#"), ("2.1", "_")]
)
TIDY += f"\n1{ROW}2{ROW}#\n3{ROW}\n"


def lenient(text):
    return list(Reader(skip_invalid=True).sentences(Piece("text", 1, text)))


@st.composite
def damaged(draw):
    text = TIDY
    for _ in range(draw(st.integers(0, 2))):
        start = draw(st.integers(0, len(text)))
        new = draw(st.sampled_from(["", *"\t\n\r\0 #-.0123\udc80", "\n\n", "1-3" + ROW]))
        text = text[:start] + new + text[start + draw(st.integers(0, 2)) :]
    return text


def tidy(text):
    return tidy_document([Piece("text", 1, text)])


def written(document):
    return ConlluWriter().write(document).decode(errors="surrogateescape")


def check_like_the_reader(text):
    sentences, random = lenient(text), np.random.default_rng(0)
    documents, sound = [Document.of(sentences)], [s for s in sentences if s.words]
    if quick := tidy(text):
        assert sound == sentences and conllu_text(sentences) == text
        documents.append(quick)
    assert all(document.sentences() == sound for document in documents)
    words = [word for sentence in sentences for word in sentence.words]
    for column in (1, 9, 0, 3):
        places, values = random.integers(-1, 2, len(words)), ["longer ü", "s"]
        for document in documents:
            assert document.read(column).cells() == [word[column] for word in words]
            document.write(column, values, places)
        for word, place in zip(words, places, strict=True):
            word[column] = word[column] if place < 0 else values[place]
    assert all(written(document) == conllu_text(sentences) for document in documents)


def test_confidences_are_rounded_as_by_format():
    document, random = tidy(TIDY * 200), np.random.default_rng(0)
    shape, expected = (document.size, 2), []
    edges = random.choice([0, 1, 1 / 32, 3 / 32, 0.99995, 0.00005], shape)  # 1 / 32 is a tie
    given = np.float32(np.where(random.random(shape) < 0.5, edges, random.random(shape)))
    write_confidence(document, given)
    for head, label in given.tolist():
        expected.append(f"Confidence={head * label:.4f}|HeadProb={head:.4f}|LabelProb={label:.4f}")
    assert document.read(MISC).cells() == expected
    means = document.by_sentence([head * label for head, label in given.tolist()])
    found = [sentence.comment("confidence") for sentence in lenient(written(document))]
    assert found == [f"{sum(own) / len(own):.4f}" for own in means]


def test_a_column_is_named_as_one_of_the_ten_of_plus_or_of_misc(tmp_path):
    lines = ["# global.columns = FORM NE ID MISC", "a\tB\t1\tX=1|Y=2", "b\tI\t2\tXY=3"]
    (tmp_path / "in").write_text("\n".join(lines))
    document = Document.of(read(tmp_path / "in"))
    found = [document.column(name).cells() for name in ("form", "lemma", "NE", "Y")]
    assert found == [["a", "b"], ["_", "_"], ["B", "I"], ["2", "_"]]


@given(damaged())
def test_what_the_quick_path_takes_the_reader_takes_alike(text):
    check_like_the_reader(text)


def test_so_it_is_after_every_change_of_one_character():
    assert tidy(TIDY)
    for start in range(len(TIDY)):
        for new in ["", *"\t\n\r #-.013", '"_"']:
            for removed in (0, 1):
                check_like_the_reader(TIDY[:start] + new + TIDY[start + removed :])


@pytest.mark.parametrize("treebank", TREEBANKS)
def test_real_treebanks_take_the_quick_path(treebank):
    text = shared("treebanks", treebank, "dev.conllu").read_text("utf-8")
    assert tidy(text)
    check_like_the_reader(text)


def test_it_leaves_what_is_past_a_limit_to_the_reader():
    words = [f"{number}{ROW}" for number in range(1, limits.SENTENCE_WORDS + 2)]
    assert tidy("".join(words[:-1]) + "\n") and not tidy("".join(words) + "\n")
    longest = "#\n" * (limits.SENTENCE_LINES - 1) + words[0] + "\n"
    assert tidy(longest) and not tidy("#\n" + longest)


@pytest.mark.parametrize("arch", ["biaffine", "tbmin"])
@pytest.mark.parametrize("tags", ["auto", "given", "predicted"])
def test_the_command_gives_what_sentences_give(arch, tags, tmp_path):
    model = random_model(arch)
    model.save(tmp_path / "model")
    expected = conllu_text(parsed(model, read(DEV), tags=tags, precision="auto"))
    assert bparse("parse", tmp_path / "model", DEV, "--tags", tags).stdout == expected


def test_so_it_does_with_confidence_and_over_an_earlier_one(tmp_path):
    model, source = random_model("biaffine"), DEV
    model.save(tmp_path / "model")
    for output in (tmp_path / "first", tmp_path / "second"):
        expected = conllu_text(parsed(model, read(source), confidence=True, precision="auto"))
        assert bparse("parse", tmp_path / "model", source, "--confidence").stdout == expected
        output.write_text(expected, "utf-8")
        source = output


@given(
    lines=st.lists(st.sampled_from(["\n", " \t\n", "a\n", "# b c\n"]), max_size=30),
    cuts=st.lists(st.integers(0, 30), max_size=6),
    size=st.integers(1, 20),
    plain=st.booleans(),
)
def test_cuts_fall_between_sentences_however_the_text_arrives(lines, cuts, size, plain):
    def cut(texts):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(pieces, "_CHARACTERS", size)
            patch.setattr(pieces, "_PLAIN_CHARACTERS", size)
            patch.setattr(pieces, "_LINES", 4)
            return list(pieces.cut(filter(None, texts), "text", plain))

    def blocks(parts):
        reader = InputOptions("tokens" if plain else "conllu").open()
        documents = [reader.read([(part, 1) if plain else part]) for part in parts]
        found = [s for own in documents for s in own.sentences() + [b for _, b in own.copied]]
        return [(sentence.first_line, sentence.lines[-1:]) for sentence in found]

    ends = [0, *sorted(cuts), len(lines)]
    found = cut("".join(lines[start:end]) for start, end in itertools.pairwise(ends))
    assert found == cut(["".join(lines)])
    assert blocks(found) == blocks([Piece("text", 1, "".join(lines))])


def test_short_lines_make_short_pieces():
    found = list(pieces.cut(["x\n\n" * 400_000], "junk", plain=False))
    assert max(piece.text.count("\n") for piece in found) < 51_000
    assert "".join(piece.text for piece in found) == "x\n\n" * 400_000


@pytest.mark.parametrize(
    "call",
    [
        lambda: native.number_cells(b"a", np.array([1]), 0, 0, np.array([0])),
        lambda: native.number_cells(b"a", np.array([0]), -1, 0, np.array([0])),
        lambda: native.write_lines(b"a\n", np.array([0]), np.full((1, 10), 1), (b"",)),
        lambda: native.write_lines(b"a\n", np.array([0]), np.full((1, 10), 0), ("text",)),
        lambda: native.write_lines(b"a\tb", np.array([2, 0]), np.full((2, 10), 0), (b"",)),
        lambda: native.find_words(b"a", 10, 1, 1, np.array([0]), np.array([0, 0])),
    ],
)
def test_wrong_arguments_are_refused(call):
    with pytest.raises(ValueError):
        call()
