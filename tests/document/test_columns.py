"""Cutting input into pieces, and columns in bytes, against reading all of it line by line."""

import contextlib
import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bilstm_parser import limits, native
from bilstm_parser.document.columns import SentenceColumns, TextColumns
from bilstm_parser.document.probabilities import write_confidence
from bilstm_parser.readers import InputOptions, pieces
from bilstm_parser.readers.conllu import Reader
from bilstm_parser.readers.pieces import Piece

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


def check_confidence(text):
    columns, sentences, random = TextColumns.of(text), lenient(text), np.random.default_rng(0)
    shape = (columns.lengths.sum(), 2)
    edges = random.choice([0, 1, 1 / 32, 3 / 32, 0.99995, 0.00005], shape)  # 1 / 32 is a tie
    columns.probabilities = np.float32(
        np.where(random.random(shape) < 0.5, edges, random.random(shape))
    )
    by_sentence = np.split(columns.probabilities, np.cumsum(columns.lengths)[:-1])
    for sentence, own in zip(sentences, by_sentence, strict=True):
        write_confidence(sentence, own.tolist())
    assert columns.to_bytes().decode() == conllu_text(sentences)


def check_like_the_reader(text):
    columns = TextColumns.of(text)
    if columns is None:
        return
    sentences = lenient(text)
    assert not any(sentence.error for sentence in sentences) and conllu_text(sentences) == text
    objects, random = SentenceColumns(sentences), np.random.default_rng(0)
    assert columns.lengths.tolist() == objects.lengths.tolist()
    check_confidence(text)
    for column in (1, 9, 0, 3):
        np.testing.assert_equal(columns.read(column), objects.read(column))
        places = random.integers(-1, 2, objects.lengths.sum())
        for kind in (columns, objects):
            kind.write(column, ["longer ü", "s"], places)
    assert columns.to_bytes().decode() == conllu_text(sentences)


@given(damaged())
def test_what_the_quick_path_takes_the_reader_takes_alike(text):
    check_like_the_reader(text)


def test_so_it_is_after_every_change_of_one_character():
    assert TextColumns.of(TIDY)
    for start in range(len(TIDY)):
        for new in ["", *"\t\n\r #-.013", '"_"']:
            for removed in (0, 1):
                check_like_the_reader(TIDY[:start] + new + TIDY[start + removed :])


@pytest.mark.parametrize("treebank", TREEBANKS)
def test_real_treebanks_take_the_quick_path(treebank):
    text = shared("treebanks", treebank, "dev.conllu").read_text("utf-8")
    assert TextColumns.of(text)
    check_like_the_reader(text)


def test_it_leaves_what_is_past_a_limit_to_the_reader():
    words = [f"{number}{ROW}" for number in range(1, limits.SENTENCE_WORDS + 2)]
    assert TextColumns.of("".join(words[:-1]) + "\n") and not TextColumns.of("".join(words) + "\n")
    longest = "#\n" * (limits.SENTENCE_LINES - 1) + words[0] + "\n"
    assert TextColumns.of(longest) and not TextColumns.of("#\n" + longest)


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


@given(st.lists(st.sampled_from([b"1\t", b"\t_", b"\n", b"\n\n", b"#", b"1-2\t", b"x"])))
def test_confidence_goes_into_any_bytes_or_is_refused(parts):
    text = b"".join(parts)
    for lengths in ([], [1], [2], [1, 1]):
        probabilities = np.full((sum(lengths), 2), np.nan, np.float32)
        with contextlib.suppress(ValueError):
            found = native.add_confidence(text, np.array(lengths, np.int64), probabilities)
            assert found.count(b"HeadProb=0.0000") == sum(lengths)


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
        read = InputOptions("tokens" if plain else "conllu").open().sentences
        found = (s for part in parts for s in read((part, 1) if plain else part))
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
        lambda: native.replace_cells(b"a", np.array([0]), np.full((1, 10), 1), (b"",)),
        lambda: native.replace_cells(b"a", np.array([0]), np.full((1, 10), 0), ("text",)),
        lambda: native.replace_cells(b"a\tb", np.array([2, 0]), np.full((2, 10), 0), (b"",)),
        lambda: native.find_words(b"a", 10, 1, 1, np.array([0]), np.array([0, 0])),
    ],
)
def test_wrong_arguments_are_refused(call):
    with pytest.raises(ValueError):
        call()
