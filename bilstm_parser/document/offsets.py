"""Where each word lies in its raw text."""

import re
from collections.abc import Sequence
from itertools import accumulate, pairwise

import numpy as np

from bilstm_parser.arrays import NONE, Ints
from bilstm_parser.document.document import Document
from bilstm_parser.document.sentence import BLANK, FORM, MISC

_RANGE = re.compile(r"(?:^|\|)TokenRange=([0-9]{1,18}):([0-9]{1,18})(?=\||$)")


def word_offsets(document: Document) -> Ints:
    """[word, (start, end)]. In CoNLL-U they come from TokenRange, or are NONE."""
    if document.offsets is not None:
        return document.offsets
    values, places = document.read(MISC)
    offsets = np.array(list(map(_range_in, values)), np.int64).reshape(-1, 2)[places]
    for words, row in document.multiword_tokens():
        start, end = _range_in(row[MISC])
        if start != NONE:
            values, places = document.read(FORM)
            spans = word_spans(row[FORM], start, end, [values[n] for n in places[words]])
            offsets[words] = np.where(offsets[words] == NONE, spans, offsets[words])
    return offsets


def word_spans(token: str, start: int, end: int, words: Sequence[str]) -> list[tuple[int, int]]:
    """Words that spell their multiword token divide its range, and others each get all of it."""
    if "".join(words) == token and len(token) == end - start:
        return list(pairwise(accumulate(map(len, words), initial=start)))
    return [(start, end)] * len(words)


def without_range(misc: str) -> str:
    rest, found = _RANGE.subn("", misc, count=1)
    return rest.removeprefix("|") or BLANK if found else misc


def _range_in(misc: str) -> tuple[int, int]:
    found = _RANGE.search(misc)
    return (int(found[1]), int(found[2])) if found else (NONE, NONE)
