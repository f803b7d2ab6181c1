"""The path from input files to output that `parse` and `tag` share."""

import logging
from collections.abc import Callable, Sequence

import numpy as np

from bilstm_parser.files import STANDARD_STREAM, atomic_output, check_readable
from bilstm_parser.runtime.batches import windows
from bilstm_parser.treebank.reader import Reader
from bilstm_parser.treebank.sentence import Sentence, write_sentences

_LARGE_BLOCK = 31 << 20
log = logging.getLogger(__name__)


def annotate_files(
    reader: Reader,
    files: Sequence[str],
    output: str,
    annotate: Callable[[list[Sentence]], object],
    check: Callable[[Sentence], None] | None = None,
) -> None:
    for path in files:
        check_readable(path)
    # Once it has freed a block this large, glibc keeps smaller ones for reuse. Otherwise every
    # batch would pay again for fresh pages.
    np.empty(_LARGE_BLOCK, np.uint8)
    skipped = 0
    with atomic_output(output) as stream:
        for window in windows(reader.read(*(files or [STANDARD_STREAM]))):
            sound = []
            for sentence in window:
                error = sentence.problem(check)
                if error is None:
                    sound.append(sentence)
                elif not reader.skip_invalid:
                    raise error
                elif not sentence.unfinished:
                    skipped += 1
                    log.warning(f"{error} (copied through unchanged)")
            annotate(sound)
            write_sentences(window, stream)
            stream.flush()
    if skipped:
        log.warning(f"copied {skipped:,} invalid sentence{'s' * (skipped > 1)} through unchanged")
