"""All that `bparse eval` finds out: the scores, and the conditions under which they hold."""

import itertools
from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace

from bilstm_parser.scoring.alignment import Alignment
from bilstm_parser.scoring.caveats import Caveats
from bilstm_parser.scoring.pairing import Named, pair_sentences
from bilstm_parser.scoring.scorer import AttachmentCounts, AttachmentScores
from bilstm_parser.treebank.gold import Source, listed, read_source, source_name
from bilstm_parser.treebank.reader import Reader


@dataclass(frozen=True)
class Scores(AttachmentScores):
    pass


@dataclass(frozen=True)
class Report:
    scores: Scores
    conditions: dict[str, str]
    is_official: bool


def evaluate_output(gold: Source, predicted: Source, reader: Reader, punctuation: bool) -> Report:
    ours, theirs = read_named(gold, reader), read_named(predicted, replace(reader, or_utf8=True))
    pairs = pair_sentences(ours, theirs)
    return report(itertools.starmap(Alignment.of_same_words, pairs), punctuation)


def read_named(source: Source, reader: Reader) -> Named:
    items = listed(source)
    return Named(source_name(items), read_source(items, reader))


def report(alignments: Iterable[Alignment], punctuation: bool) -> Report:
    counts, caveats = AttachmentCounts(punctuation), Caveats()
    for alignment in alignments:
        counts.add(alignment)
        caveats.add(alignment)
    scores = Scores(**asdict(counts.scores()))
    caveats.warn(punctuation)
    conditions = {
        "punctuation": "counted" if punctuation else "left out",
        "tokens": "gold",
        "tags": caveats.tags,
    }
    return Report(scores, conditions, caveats.is_official)
