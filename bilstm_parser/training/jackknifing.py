"""`bparse jackknife`: files annotated by taggers or parsers that never saw the sentence."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from bilstm_parser.config import Config
from bilstm_parser.document.sentence import DEPREL, HEAD, MISC, UPOS, to_bytes
from bilstm_parser.io.output import write_file
from bilstm_parser.parallel.workers import check_workers, workers
from bilstm_parser.pipeline.options import check_confidence
from bilstm_parser.readers.conllu import Reader
from bilstm_parser.tagging.fitting import tag_unseen
from bilstm_parser.training.data import check_tree
from bilstm_parser.treebank.gold import read_into
from bilstm_parser.treebank.jackknife import jackknife
from bilstm_parser.treebank.splits import warn_of_repeats_in_folds


def jackknife_files(
    config: Config,
    reader: Reader,
    files: Sequence[str],
    output: str,
    *,
    parses: bool,
    confidence: bool,
    documents: bool,
    jobs: int,
    scheduler: str | None,
) -> None:
    check_workers(jobs, scheduler)
    if confidence:
        check_confidence(config)
    check = partial(check_tree, config) if parses else None
    written = (HEAD, DEPREL) if parses else (UPOS,)
    reader = replace(reader, written=(*written, MISC) if confidence else written)
    (sentences,) = read_into(list, [files], reader, check, keep_skipped=True)
    warn_of_repeats_in_folds(sentences, config.folds, documents)
    annotate = partial(tag_unseen, config)
    if parses:  # late: only parsers need DyNet
        from bilstm_parser.training.loop import parse_unseen

        annotate = partial(parse_unseen, config, confidence=confidence)
    with workers(jobs, scheduler) as executor:
        done = jackknife(sentences, annotate, config.folds, documents, executor)
    write_file(output, to_bytes(done))
