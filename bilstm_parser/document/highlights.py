"""The comments with which ConlluEditor marks words and their arcs."""

import re
from collections.abc import Collection
from dataclasses import replace

from bilstm_parser.document.sentence import Sentence

HIGHLIGHT = re.compile(r"^# highlight (?:tokens|deprels) =.*\n?", re.MULTILINE)


def highlighted(sentence: Sentence, tokens: Collection[int], arcs: Collection[int]) -> Sentence:
    """Both are IDs of words. They replace any earlier marks."""
    lines = sentence.lines
    opening = next(place for place, line in enumerate(lines) if not line.startswith("#"))
    comments = [line for line in lines[:opening] if not HIGHLIGHT.match(line)]
    for kind, ids in ("tokens", tokens), ("deprels", arcs):
        if ids:
            comments.append(f"# highlight {kind} = {' '.join(map(str, sorted(ids)))}")
    word_lines = [place + len(comments) - opening for place in sentence.word_lines]
    return replace(sentence, lines=[*comments, *lines[opening:]], word_lines=word_lines)
