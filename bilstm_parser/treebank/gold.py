"""Reading annotated data for training: everything is checked before any of it is used."""

import itertools
import logging
import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, TypeAlias

from bilstm_parser.errors import ConfigError, DataError
from bilstm_parser.files import PathLike, input_name
from bilstm_parser.treebank.reader import Reader
from bilstm_parser.treebank.sentence import Sentence
from bilstm_parser.treebank.trees import read_tree

if TYPE_CHECKING:
    from conllu import TokenList

Source: TypeAlias = "PathLike | Iterable[PathLike] | Iterable[TokenList]"

_FAULTS_SHOWN = 10
log = logging.getLogger(__name__)


def read_source(source: Source, reader: Reader) -> Iterator[Sentence]:
    """Read a file, several files, or `conllu.TokenList`s."""
    items = [source] if isinstance(source, str | os.PathLike) else source
    for number, item in enumerate(items, 1):
        if isinstance(item, str | os.PathLike):
            yield from reader.read(item)
        elif hasattr(item, "serialize"):
            yield from reader.read_conllu(item.serialize().split("\n"), f"<sentence {number}>")
        else:
            raise ConfigError(f"expected a path or a conllu.TokenList, not {type(item).__name__}")


def source_name(source: Source) -> str:
    if isinstance(source, str | os.PathLike):
        return input_name(source)
    if isinstance(source, list | tuple) and source and isinstance(source[0], str | os.PathLike):
        return ", ".join(map(source_name, source))
    return "the given sentences"


def read_checked(
    sources: Iterable[Source],
    reader: Reader,
    check: Callable[[Sentence], object] | None = read_tree,
) -> list[list[Sentence]]:
    """The sound blocks of each source. Faults are raised together, or skipped and counted."""
    lenient = replace(reader, skip_invalid=True)
    faults: list[DataError] = []
    treebanks: list[tuple[str, list[Sentence]]] = []
    for source in sources:
        sound = []
        for sentence in read_source(source, lenient):
            try:
                if sentence.error:
                    raise sentence.error
                if check:
                    check(sentence)
                sound.append(sentence)
            except DataError as error:
                faults.append(error.with_traceback(None))
        treebanks.append((source_name(source), sound))
    if faults:
        _report(faults, reader.skip_invalid)
    for name, sound in treebanks:
        if not any(sound):
            raise DataError(f"{name}: there are no usable sentences; give a CoNLL-U treebank")
    return [sound for _, sound in treebanks]


def _report(faults: list[DataError], skip: bool) -> None:
    count = f"{len(faults):,} invalid sentence{'s' * (len(faults) > 1)}"
    listing = [f"  {error}" for error in itertools.islice(faults, _FAULTS_SHOWN)]
    if len(faults) > _FAULTS_SHOWN:
        listing.append(f"  ... and {len(faults) - _FAULTS_SHOWN:,} more")
    if not skip:
        remedy = "Correct the data, or pass --skip-invalid to go on without them."
        raise DataError("\n".join([f"found {count}:", *listing, remedy]))
    log.warning("\n".join([f"skipped {count}:", *listing]))
