"""DEPS, empty nodes and confidences describe a tree, so they go when it is replaced."""

import numpy as np

from bilstm_parser.arrays import NONE
from bilstm_parser.document.document import Document
from bilstm_parser.document.probabilities import clear_confidence
from bilstm_parser.document.sentence import BLANK, DEPREL, DEPS, HEAD
from bilstm_parser.pipeline.options import Options


def drop_stale(document: Document, options: Options) -> None:
    """Call this while the document still has its old trees."""
    lacks_head = document.holds(HEAD, BLANK)
    is_reparsed = document.any_word(~lacks_head) & (not options.only_tags)  # [sentence]
    keeps_deps = options.keep_deps or options.keep_arcs
    loses_deps = (is_reparsed & (not keeps_deps)) | options.clear_deps | options.enhanced
    if loses_deps.any():
        document.write(DEPS, [BLANK], document.for_words(np.where(loses_deps, 0, NONE)))
        document.other_lines = [
            line
            for line in document.other_lines
            if not (loses_deps[line.sentence] and "." in document.other_id(line))
        ]
    if is_reparsed.any() and not options.fill:
        gets_new_arc = document.for_words(is_reparsed)
        if options.keep_arcs:
            gets_new_arc &= lacks_head | document.holds(DEPREL, BLANK)
        clear_confidence(document, gets_new_arc)
