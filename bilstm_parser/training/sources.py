"""Reading what a run learns from, from the files and folders that the user named."""

import logging
import os
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

from bilstm_parser.config import Config
from bilstm_parser.document.corpus import Corpus
from bilstm_parser.errors import ConfigError
from bilstm_parser.io.files import STANDARD_STREAM, PathLike, input_name
from bilstm_parser.io.input_files import files_in
from bilstm_parser.readers.conllu import Reader
from bilstm_parser.stored.model import Model
from bilstm_parser.tagging.inflections import read_inflections
from bilstm_parser.training.data import Further, TrainingData, check_tree, pack
from bilstm_parser.training.data_warnings import warn_of_confidences, warn_of_two_trees
from bilstm_parser.training.migrations import data_as_begun
from bilstm_parser.training.plain_text import sample_paragraphs
from bilstm_parser.training.related import warn_of_disagreement
from bilstm_parser.training.silver import read_further_trees
from bilstm_parser.treebank.gold import Source, listed, paths_in, read_into
from bilstm_parser.treebank.part_files import treebank_part
from bilstm_parser.vocabulary.vectors import read_vectors

_NOTHING_FURTHER = Further()
_TEXT_CHARACTERS = 50_000_000  # the tokeniser and the lemmas learn from a sample of this size
log = logging.getLogger(__name__)


def read_data(
    config: Config,
    reader: Reader,
    train: Source,
    dev: Source | None = None,
    vectors: PathLike | None = None,
    start: Model | None = None,
    resumed: Model | None = None,
    further: Further = _NOTHING_FURTHER,
) -> TrainingData:
    if start and vectors is not None:
        raise ConfigError("the model of --init keeps the vectors it has; drop --vectors")
    sources = [train] if dev is None else [train, dev]
    sentences, *rest = read_into(pack, sources, reader, partial(check_tree, config))
    given_dev = rest[0] if rest else None
    warn_of_disagreement(sentences, set(map(input_name, paths_in(listed(train)))))
    warn_of_confidences(chain(sentences, given_dev or ()))
    warn_of_two_trees(sentences)
    data = replace(TrainingData.of(config, sentences, given_dev), start=start)
    if vectors is not None and config.max_vectors:
        data = replace(data, vectors=read_vectors(vectors, config.max_vectors, reader.encoding))
    data = _with_further(data, further, config, reader)
    return data_as_begun(resumed, data, config, sentences, given_dev) if resumed else data


def _with_further(
    data: TrainingData, further: Further, config: Config, reader: Reader
) -> TrainingData:
    def trees(kind: str, paths: Sequence[PathLike]) -> Corpus | None:
        check = partial(check_tree, config)
        return read_further_trees(kind, paths, reader, check, data.dev) if paths else None

    tables = map(read_inflections, further.lexicon)
    return replace(
        data,
        inflections=[inflection for table in tables for inflection in table],
        text=sample_paragraphs(further.text, reader.encoding, _TEXT_CHARACTERS),
        silver=trees("silver", further.silver),
        related=trees("related", further.related),
    )


def treebank_files(train: Source, dev: Source | None) -> tuple[list[Any], list[Any] | None]:
    """A treebank's folder gives its training set and, unless another is named, its dev set."""
    named = listed(train)
    training = _with_folders_opened(named, "train")
    if dev is not None:
        return training, _with_folders_opened(listed(dev), "dev")
    folders = [Path(item) for item in named if _is_folder(item)]
    own = [path for folder in folders for path in treebank_part(folder, "dev", required=False)]
    if own:
        log.info(f"the dev set is {', '.join(map(str, own))}")
    return training, own or None


def related_files(paths: Sequence[PathLike]) -> list[PathLike]:
    """A treebank's folder gives its training set, and any other folder all its files."""
    files: list[PathLike] = []
    for path in paths:
        own = treebank_part(Path(path), "train", required=False) if _is_folder(path) else []
        files += own or files_of([path])
    return files


def files_of(paths: Sequence[PathLike]) -> list[PathLike]:
    return [file.path for file in files_in(os.fspath(path) for path in paths)]


def _with_folders_opened(items: list[Any], part: str) -> list[Any]:
    groups = (treebank_part(Path(item), part) if _is_folder(item) else [item] for item in items)
    return [item for group in groups for item in group]


def _is_folder(item: object) -> bool:
    return isinstance(item, str | os.PathLike) and item != STANDARD_STREAM and os.path.isdir(item)
