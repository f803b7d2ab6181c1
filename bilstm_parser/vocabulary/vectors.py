"""Pretrained word vectors: word2vec text or binary, GloVe and fastText .vec, gzipped or not."""

import codecs
import io
import itertools
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from bilstm_parser import limits
from bilstm_parser.arrays import Floats
from bilstm_parser.errors import DataError, fault, quote
from bilstm_parser.io.files import PathLike, input_name, open_input
from bilstm_parser.vocabulary.vocabulary import composed

_Entry = tuple[bytes, Floats]
_LONGEST_BINARY_WORD = 4096
_NUMBER_BYTES = b"0123456789+-.eE,infaINFA \t\r"


@dataclass(frozen=True)
class Vectors:
    words: list[str]
    table: Floats  # row 0 is zero, for words without a vector


def read_vectors(path: PathLike, most: int) -> Vectors:
    """The first `most` words: these formats list words by falling frequency.

    The table is scaled to a mean length of 1, that of a fresh embedding, whatever its source.
    """
    rows: dict[str, Floats] = {}
    source = input_name(path)
    with open_input(path) as stream:
        for word, row in _entries(stream, source):
            # word2vec cuts long words in the middle of a character.
            rows.setdefault(composed(word.decode("utf-8", "replace")), row)
            if len(rows) >= most:
                break
    if not rows:
        raise DataError(f"{source}: the file holds no vectors; give word2vec, GloVe or .vec data")
    table = np.stack([np.zeros_like(row), *rows.values()])
    lengths = np.sqrt(np.einsum("ij,ij->i", table, table, dtype=np.float64))
    table /= float(lengths[1:].mean()) or 1.0
    return Vectors(list(rows), table)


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
        entries = (_text_entry(line, width, source, number) for number, line in lines)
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
    first_line = start.lstrip().partition(b"\n")[0].split(maxsplit=1)
    values = first_line[1] if len(first_line) == 2 else b""
    if len(values.split()) == width and not values.translate(None, _NUMBER_BYTES):
        return False
    try:
        text = codecs.getincrementaldecoder("utf-8")().decode(start[: 4 * width + 200])
    except UnicodeDecodeError:
        return True
    return any(character < " " and character not in "\t\r\n" for character in text)


def _text_entry(line: bytes, width: int, source: str, number: int) -> _Entry:
    fields = line.split()
    word, values = fields[:-width], fields[-width:]
    # A word may hold spaces, as some of GloVe's do, but a number there is one value too many.
    if not word or (len(word) > 1 and _is_number(word[-1])):
        cause = f"expected a word and {width} values, found {len(fields) - 1} values"
        raise fault(source, number, f"{cause}; give every vector the same length")
    try:
        with np.errstate(over="ignore"):
            row = np.array(values, np.float32)
    except ValueError:
        bad = next(value for value in values if not _is_number(value)).decode("utf-8", "replace")
        raise fault(source, number, f"{quote(bad)} is not a number such as -0.25") from None
    if not np.isfinite(row).all():
        raise fault(source, number, "a value is not finite; remove this vector")
    return b" ".join(word), row


def _is_number(field: bytes) -> bool:
    try:
        float(field)
    except ValueError:
        return False
    return True


def _binary_entries(stream: io.BufferedReader, source: str, width: int) -> Iterator[_Entry]:
    for number in itertools.count(1):
        letters = itertools.takewhile(b" ".__ne__, iter(lambda: stream.read(1), b""))
        word = b"".join(itertools.islice(letters, _LONGEST_BINARY_WORD)).lstrip(b"\n")
        data = stream.read(4 * width)
        if not word and not data:
            return
        if len(data) < 4 * width or not np.isfinite(row := np.frombuffer(data, "<f4")).all():
            raise DataError(
                f"{source}: vector {number:,} is cut short or damaged; get the file again"
            )
        yield word, row
