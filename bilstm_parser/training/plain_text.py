"""Drawing a bounded sample of paragraphs from files of plain text."""

import heapq
import itertools
import math
import os
import random
from collections.abc import Iterable, Iterator

from bilstm_parser.errors import DataError, fault
from bilstm_parser.io.files import PathLike, check_readable
from bilstm_parser.io.input_files import files_in
from bilstm_parser.readers.lines import line_problem, read_text
from bilstm_parser.tokenizer.lines import looks_wrapped

_LINES_JUDGED = 200


def sample_paragraphs(paths: Iterable[PathLike], encoding: str, characters: float) -> list[str]:
    """In random order, and all of them if they have no more characters than that.

    A file's share grows with the square root of its size, so that small genres are not drowned.
    """
    files = [file.path for file in files_in(os.fspath(path) for path in paths)]
    for path in files:
        check_readable(path)
    generator, drawn, size = random.Random(1), list[tuple[float, str]](), 0
    for path in files:
        handicap = math.sqrt(os.path.getsize(path))
        for paragraph in _paragraphs(path, encoding):
            heapq.heappush(drawn, (-generator.random() * handicap, paragraph))
            size += len(paragraph)
            while size - len(drawn[0][1]) >= characters:
                size -= len(heapq.heappop(drawn)[1])
    if files and not drawn:
        raise DataError(f"{files[0]} holds no text; give --text files of plain text")
    paragraphs = sorted(paragraph for _, paragraph in drawn)
    generator.shuffle(paragraphs)
    return paragraphs


def _paragraphs(path: str, encoding: str) -> Iterator[str]:
    """Each line is one, unless the file's text is wrapped."""
    lines = _lines(path, encoding)
    first = list(itertools.islice(lines, _LINES_JUDGED))
    lines = itertools.chain(first, lines)
    if not looks_wrapped("\n".join(first)):
        return filter(None, lines)
    return (" ".join(block) for is_text, block in itertools.groupby(lines, bool) if is_text)


def _lines(path: str, encoding: str) -> Iterator[str]:
    lines = (line for chunk in read_text(path, encoding, False) for line in chunk[:-1].split("\n"))
    for number, line in enumerate(lines, 1):
        if problem := line_problem(line):
            raise fault(path, number, problem)
        yield line.strip()
