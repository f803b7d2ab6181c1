"""DEPS, empty nodes and confidences describe a tree, so they go when it is replaced."""

import re

import numpy as np

from bilstm_parser.arrays import NONE, Bools
from bilstm_parser.document.columns import TextColumns
from bilstm_parser.document.probabilities import clear_confidence, misc_values
from bilstm_parser.document.sentence import BLANK, DEPREL, DEPS, HEAD, MISC, Sentence
from bilstm_parser.pipeline.options import Options

_EMPTY_NODE = re.compile(rb"\n[0-9]+\.[^\n]*")  # with the line end before it
_MEAN_CONFIDENCE = re.compile(rb"#\s*confidence\s*[=\n]")


def drop_stale(sentence: Sentence, options: Options) -> None:
    """Call this while the sentence still has its old tree."""
    if loses_deps(sentence, options):
        sentence.clear_deps()
    if replaced := replaced_arcs(sentence, options):
        clear_confidence(sentence, replaced)


def loses_deps(sentence: Sentence, options: Options) -> bool:
    return options.clear_deps or (_deps_follow_tree(options) and _has_heads(sentence))


def replaced_arcs(sentence: Sentence, options: Options) -> list[int]:
    """The indices of the words whose confidence would be that of another arc."""
    if options.only_tags or not _has_heads(sentence):
        return []
    if not options.keep_arcs:
        return list(range(len(sentence)))
    return [i for i, word in enumerate(sentence.words) if BLANK in (word[HEAD], word[DEPREL])]


def stale_sentences(columns: TextColumns, options: Options) -> Bools | None:
    """`loses_deps` on the quick path. None if there are confidences, which need sentences."""
    first_words = np.cumsum(columns.lengths) - columns.lengths
    has_heads = np.logical_or.reduceat(~columns.holds(HEAD, BLANK), first_words)  # [sentence]
    if (has_heads.any() or options.confidence) and _has_confidence(columns):
        return None
    stale: Bools = (has_heads & _deps_follow_tree(options)) | options.clear_deps
    return stale


def without_deps(columns: TextColumns, stale: Bools) -> bytes:
    """The output, with neither DEPS nor empty nodes in the stale sentences."""
    if not stale.any():
        return columns.to_bytes()
    columns.write(DEPS, [BLANK], np.repeat(np.where(stale, 0, NONE), columns.lengths))
    text = b"\n" + columns.to_bytes()
    kept, copied, counted, sentence = [], 0, 0, 0
    for node in _EMPTY_NODE.finditer(text):
        sentence += text.count(b"\n\n", counted, node.start() + 1)
        counted = node.end()
        if stale[sentence]:
            kept.append(text[copied : node.start()])
            copied = node.end()
    return b"".join([*kept, text[copied:]])[1:]


def _has_confidence(columns: TextColumns) -> bool:
    in_words = any(map(misc_values, columns.read(MISC)[0]))
    return in_words or bool(_MEAN_CONFIDENCE.search(columns.text))


def _deps_follow_tree(options: Options) -> bool:
    return not (options.keep_deps or options.keep_arcs or options.only_tags)


def _has_heads(sentence: Sentence) -> bool:
    return any(word[HEAD] != BLANK for word in sentence.words)
