"""Reading annotated data for training: everything is checked before any of it is used."""

import io
import itertools
import logging
import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Any, TypeVar, cast

from conllu import TokenList

from bilstm_parser.document.document import Document
from bilstm_parser.document.sentence import Sentence
from bilstm_parser.errors import ConfigError, DataError, counted
from bilstm_parser.io.files import PathLike, input_name
from bilstm_parser.readers.conllu import Reader
from bilstm_parser.readers.conllu_documents import tidy_document
from bilstm_parser.readers.pieces import Piece
from bilstm_parser.readers.token_lists import serialized

Source = PathLike | TokenList | Iterable[PathLike] | Iterable[TokenList]

T = TypeVar("T")
_FAULTS_SHOWN = 10
_SENTENCES_AT_ONCE = 1_000
log = logging.getLogger(__name__)


def read_source(items: Iterable[object], reader: Reader) -> Iterator[Sentence]:
    """Read files or `conllu.TokenList`s."""
    for number, item in enumerate(items, 1):
        yield from _read(number, item, reader)


def read_documents(items: Iterable[object], reader: Reader) -> Iterator[Document]:
    """The same, many sentences at a time. Each document has words."""
    for is_path, group in itertools.groupby(enumerate(items, 1), lambda own: _is_path(own[1])):
        if is_path:
            pieces = (piece for _, path in group for piece in reader.pieces(cast(PathLike, path)))
            found = (tidy_document([own]) or Document.of(reader.sentences(own)) for own in pieces)
        else:
            sentences = (own for number, item in group for own in _read(number, item, reader))
            found = (Document.of(window) for window in _windows(sentences))
        yield from (document for document in found if document.size)


def _windows(sentences: Iterator[Sentence]) -> Iterator[list[Sentence]]:
    while window := list(itertools.islice(sentences, _SENTENCES_AT_ONCE)):
        yield window


def _is_path(item: object) -> bool:
    return isinstance(item, str | os.PathLike)


def _read(number: int, item: object, reader: Reader) -> Iterator[Sentence]:
    if isinstance(item, TokenList):
        name = f"<sentence {number}>"
        return reader.sentences(Piece(name, 1, serialized(item, name)))
    if isinstance(item, str | os.PathLike):
        return reader.read(item)
    raise ConfigError(f"expected a path or a conllu.TokenList, not {type(item).__name__}")


def listed(source: Source) -> list[Any]:
    single = isinstance(source, str | os.PathLike | TokenList | io.IOBase)
    return list(source) if isinstance(source, Iterable) and not single else [source]


def paths_in(items: Iterable[object]) -> list[PathLike]:
    return [item for item in items if isinstance(item, str | os.PathLike)]


def source_name(items: Iterable[object]) -> str:
    return ", ".join(map(input_name, paths_in(items))) or "the given data"


def read_into(
    collect: Callable[[Iterator[Sentence]], T],
    sources: Iterable[Source],
    reader: Reader,
    check: Callable[[Sentence], object] | None,
    keep_skipped: bool = False,
) -> list[T]:
    """Collect the sound blocks of each source. Faults are raised together, or else counted.

    With `keep_skipped`, a skipped sentence stays in place as a block without words.
    """
    faults: list[DataError] = []
    unusable: list[str] = []

    def sound(source: list[Any]) -> Iterator[Sentence]:
        words = 0
        for sentence in read_source(source, replace(reader, skip_invalid=True)):
            error = sentence.problem(check)
            if error is None:
                words += len(sentence)
                yield sentence
                continue
            if keep_skipped:
                yield replace(sentence, words=[], word_lines=[])
            if not sentence.unfinished:
                faults.append(error)
            elif not reader.skip_invalid:
                faults.append(error)
                break  # past a limit: do not read on
        if not words:
            unusable.append(source_name(source))

    collected = [collect(sound(listed(source))) for source in sources]
    if faults:
        _report(faults, reader.skip_invalid)
    if unusable:
        raise DataError(f"{unusable[0]}: there are no usable sentences; give a CoNLL-U treebank")
    return collected


def _report(faults: list[DataError], skip: bool) -> None:
    count = counted(len(faults), "invalid sentence")
    listing = [f"  {error}" for error in itertools.islice(faults, _FAULTS_SHOWN)]
    if len(faults) > _FAULTS_SHOWN:
        listing.append(f"  ... and {len(faults) - _FAULTS_SHOWN:,} more")
    if not skip:
        remedy = "Correct the data, or pass --skip-invalid to go on without them."
        raise DataError("\n".join([f"found {count}:", *listing, remedy]))
    log.warning("\n".join([f"skipped {count}:", *listing]))
