"""Pretrained word vectors: word2vec text or binary, GloVe and fastText .vec, gzipped or not."""

import codecs
import io
import itertools
import logging
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from bilstm_parser import limits
from bilstm_parser.arrays import Floats
from bilstm_parser.errors import DataError, counted, fault, quote
from bilstm_parser.io.files import PathLike, input_name, open_input
from bilstm_parser.vocabulary.vocabulary import composed

_Entry = tuple[bytes, Floats]
_LONGEST_BINARY_WORD = 4096
_NUMBER_BYTES = b"0123456789+-.eE,infaINFA \t\r"
_LARGEST_BINARY_VALUE = 1e9  # bytes that are read out of step give far larger ones
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Vectors:
    words: list[str]
    table: Floats  # row 0 is zero, for words without a vector


def read_vectors(path: PathLike, most: int, encoding: str = "utf-8") -> Vectors:
    """The first `most` words: these formats list words by falling frequency.

    The table is scaled to a mean length of 1, that of a fresh embedding, whatever its source.
    `encoding` is the treebank's, and serves for the words that are not UTF-8.
    """
    rows: dict[str, Floats] = {}
    source, undecoded = input_name(path), []
    with open_input(path) as stream:
        for word, row in _entries(stream, source):
            form = _decoded(word, encoding)
            if form is None:  # no error, since word2vec cuts long words inside a character
                form = word.decode("utf-8", "replace")
                undecoded.append(form)
            if form:
                rows.setdefault(composed(form), row)
            if len(rows) >= most:
                break
    if not rows:
        raise DataError(f"{source}: the file holds no vectors; give word2vec, GloVe or .vec data")
    if undecoded:
        log.warning(
            f"{source}: the encoding of {counted(len(undecoded), 'word')}, such as "
            f"{quote(undecoded[0])}, is not UTF-8, and such words get no vector; convert the file "
            "to UTF-8, or pass --encoding if the treebank has the same encoding"
        )
    table = np.stack([np.zeros_like(row), *rows.values()])
    lengths = np.sqrt(np.einsum("ij,ij->i", table, table, dtype=np.float64))
    table /= float(lengths[1:].mean()) or 1.0
    return Vectors(list(rows), table)


def _decoded(word: bytes, encoding: str) -> str | None:
    for name in ("utf-8", encoding):
        with suppress(UnicodeError):
            return word.decode(name)
    return None


def _entries(stream: io.BufferedReader, source: str) -> Iterator[_Entry]:
    lines = _lines(stream, source)
    number, first = next(lines, (1, b""))
    fields = first.split()
    if not fields:
        return
    if b"\0" in first:
        raise fault(
            source, number, "this is neither UTF-8 text nor word2vec binary with its header; "
            "for fastText, use the .vec file"
        )  # fmt: skip
    has_header = len(fields) == 2 and all(field.isdigit() and len(field) < 12 for field in fields)
    width = int(fields[1]) if has_header else len(fields) - 1
    if not 1 <= width <= limits.VECTOR_WIDTH:
        raise fault(
            source, number, f"vectors have {width:,} values here; "
            f"the limit is 1 to {limits.VECTOR_WIDTH:,}, after a word and separated by spaces"
        )  # fmt: skip
    if has_header and _looks_binary(stream.peek(1), width):
        entries = _binary_entries(stream, source, width)
    else:
        lines = lines if has_header else itertools.chain([(number, first)], lines)
        entries = _text_entries(lines, source, width, has_header)
    count = 0
    for entry in entries:
        count += 1
        yield entry
    if has_header and count < int(fields[0]):
        raise DataError(
            f"{source}: the header promises {int(fields[0]):,} vectors, but the file ends after "
            f"{count:,}; get the whole file, or correct its first line"
        )


def _lines(stream: io.BufferedReader, source: str) -> Iterator[tuple[int, bytes]]:
    for number, line in enumerate(iter(lambda: stream.readline(limits.LINE_BYTES + 1), b""), 1):
        if len(line) > limits.LINE_BYTES:
            raise fault(
                source, number, f"the line is past the limit of {limits.LINE_BYTES:,} bytes"
            )
        if line.strip():
            yield number, line.removeprefix(codecs.BOM_UTF8)


def _looks_binary(start: bytes, width: int) -> bool:
    """Text has only digits and the like after its first word; raw floats have any bytes."""
    fields = start.lstrip().partition(b"\n")[0].split()
    if len(fields) > width and not b"".join(fields[-width:]).translate(None, _NUMBER_BYTES):
        return False
    try:
        text = codecs.getincrementaldecoder("utf-8")().decode(start[: 4 * width + 200])
    except UnicodeDecodeError:
        return True
    return any(character < " " and character not in "\t\r\n" for character in text)


def _text_entries(
    lines: Iterable[tuple[int, bytes]], source: str, width: int, has_header: bool
) -> Iterator[_Entry]:
    """A word may hold spaces, as some of GloVe's do, or be nothing but a space."""
    numbered = 0  # words like "route 66", which could also be a word and one value too many
    for count, (number, line) in enumerate(lines, 1):
        fields = line.split()
        word, values = fields[:-width], fields[-width:]
        is_short = not word and not (len(values) == width and line[:1].isspace())
        ends_in_number = len(word) > 1 and _is_number(word[-1])
        numbered += ends_in_number
        # The header decides, unless most lines contradict it.
        if is_short or (ends_in_number and (not has_header or numbered > 1 + count // 2)):
            cause = f"expected a word and {width} values, found {len(fields) - 1} values"
            remedy = "give every vector the same length, and a first line of their count and length"
            raise fault(source, number, f"{cause}; {remedy}")
        yield b" ".join(word), _read_values(values, source, number)


def _read_values(values: list[bytes], source: str, number: int) -> Floats:
    try:
        with np.errstate(over="ignore"):
            row = np.array(values, np.float32)
    except ValueError:
        bad = next(value for value in values if not _is_number(value)).decode("utf-8", "replace")
        raise fault(source, number, f"{quote(bad)} is not a number such as -0.25") from None
    if not np.isfinite(row).all():
        raise fault(source, number, "a value is not finite; remove this vector")
    return row


def _is_number(field: bytes) -> bool:
    try:
        float(field)
    except ValueError:
        return False
    return True


def _binary_entries(stream: io.BufferedReader, source: str, width: int) -> Iterator[_Entry]:
    for number in itertools.count(1):
        letters = iter(lambda: stream.read(1) or b" ", b" ")  # up to a space, or the end
        word = b"".join(itertools.islice(letters, _LONGEST_BINARY_WORD)).lstrip(b"\n")
        data = stream.read(4 * width)
        if not word and not data:
            return
        if len(data) < 4 * width:
            raise DataError(f"{source}: vector {number:,} is cut short; get the file again")
        row = np.frombuffer(data, "<f4")
        if b"\n" in word or not (abs(row) < _LARGEST_BINARY_VALUE).all():
            raise DataError(
                f"{source}: the file is damaged at vector {number:,}, or a word up to there holds "
                "a space, which the binary format does not allow; save the vectors as text"
            )
        yield word, row
