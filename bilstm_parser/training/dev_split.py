"""Keeping the dev set apart from the training set, so that its score does not flatter."""

import logging
from collections.abc import Sequence

from bilstm_parser.document.sentence import BLANK, HEAD, Sentence
from bilstm_parser.errors import counted
from bilstm_parser.treebank.packed import PackedSentences
from bilstm_parser.treebank.splits import divide, text_of

_DEV_SHARE = 0.1
_USUAL_OVERLAP = 0.03  # of the dev words; short sentences such as "Thanks." recur in any treebank
log = logging.getLogger(__name__)


def hold_out(sentences: Sequence[Sentence], seed: int) -> tuple[PackedSentences, PackedSentences]:
    """A training set and a dev set. Dev gets only sentences with heads, and all their copies."""
    packed = PackedSentences.of(sentences)
    texts, annotated = [], []
    for index, sentence in enumerate(packed):
        texts.append(text_of(sentence))
        if set(sentence.column(HEAD)) != {BLANK}:
            annotated.append(index)
    if len({texts[index] for index in annotated}) < 2:
        if annotated:
            log.warning("no dev file and one annotated sentence only: it serves as dev set too")
        return packed, packed.select(annotated or [0])
    _, drawn = divide(packed.select(annotated), [1 - _DEV_SHARE, _DEV_SHARE], seed)
    dev = [annotated[place] for place in drawn]
    log.info(
        f"no dev file: held out a tenth of the training data ({counted(len(dev), 'sentence')}, "
        f"drawn with seed {seed})"
    )
    in_dev = {texts[index] for index in dev}
    train = packed.select(index for index, text in enumerate(texts) if text not in in_dev)
    return train, packed.select(dev)


def warn_of_overlap(train: Sequence[Sentence], dev: Sequence[Sentence]) -> None:
    shared = set(map(text_of, dev)).intersection(map(text_of, train))
    seen = [len(sentence) for sentence in dev if text_of(sentence) in shared]
    share = sum(seen) / sum(map(len, dev))
    if share > _USUAL_OVERLAP:
        log.warning(
            f"{len(seen):,} of the {len(dev):,} dev sentences ({share:.0%} of the words) also "
            "occur in the training data, so dev scores are too high; remove them from one set"
        )
