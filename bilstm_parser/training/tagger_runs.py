"""`bparse tag --train`: the CRF tagger alone."""

import logging
from collections.abc import Sequence
from contextlib import nullcontext

from bilstm_parser.config import Config
from bilstm_parser.io.files import is_stream
from bilstm_parser.io.locks import lock_beside, locked
from bilstm_parser.readers.conllu import Reader
from bilstm_parser.tagging.fitting import require_tagger
from bilstm_parser.tagging.tagger import Tagger, save_tagger
from bilstm_parser.training.checkpoint import check_replaceable
from bilstm_parser.treebank.gold import read_into

log = logging.getLogger(__name__)


def learn_tagger(config: Config, reader: Reader, files: Sequence[str]) -> Tagger:
    (sentences,) = read_into(list, [files], reader, check=None)
    return require_tagger(sentences, config)


def train_tagger(
    config: Config, reader: Reader, files: Sequence[str], model: str, force: bool
) -> None:
    refusal = f"another training is writing {model}; wait for it, or name another --model"
    with nullcontext() if is_stream(model) else locked(lock_beside(model), refusal):
        check_replaceable(model, force)
        save_tagger(model, learn_tagger(config, reader, files))
    log.info(f"the tagger is in {model}")
