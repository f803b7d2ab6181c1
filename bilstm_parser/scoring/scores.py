"""All that `bparse eval` finds out: the scores, and the conditions under which they hold."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, field, replace

from bilstm_parser.document.sentence import COLUMNS, FEATS, LEMMA, UPOS, XPOS
from bilstm_parser.readers.conllu import Reader
from bilstm_parser.scoring.alignment import Alignment
from bilstm_parser.scoring.caveats import Caveats
from bilstm_parser.scoring.graphs import GraphCounts
from bilstm_parser.scoring.pairing import NamedSentences
from bilstm_parser.scoring.scorer import AttachmentCounts, AttachmentScores
from bilstm_parser.scoring.shared_task import SharedTaskCounts
from bilstm_parser.scoring.texts import align_texts
from bilstm_parser.treebank.gold import Source, listed, read_source, source_name

# Each column, and the metrics that mean nothing if the gold data lacks it.
_NEEDED_BY = {
    UPOS: ("upos", "alltags", "mlas"),
    XPOS: ("xpos",),
    FEATS: ("ufeats",),
    LEMMA: ("lemmas", "blex"),
}
_USED_BY = _NEEDED_BY | {XPOS: ("xpos", "alltags"), FEATS: ("ufeats", "alltags", "mlas")}


@dataclass(frozen=True)
class Scores(AttachmentScores):
    f1: dict[str, float | None] = field(hash=False)  # as the official scorer gives them


@dataclass(frozen=True)
class EvalReport:
    scores: Scores
    conditions: dict[str, str]
    is_official: bool
    empty_metrics: set[str]  # the gold data or the model lacks their columns

    def of_model(self, unlearned: Iterable[int]) -> "EvalReport":
        """Without what the model cannot predict. Copied from the gold data, it has no score."""
        conditions, f1 = dict(self.conditions), dict(self.scores.f1)
        same, empty_metrics = conditions.pop("same_as_gold", ""), set(self.empty_metrics)
        for column in unlearned:
            if _NEEDED_BY[column][0] not in self.empty_metrics:
                empty_metrics.update(_USED_BY[column])
            if COLUMNS[column] in same:
                f1 |= dict.fromkeys(_USED_BY[column])
        return EvalReport(replace(self.scores, f1=f1), conditions, self.is_official, empty_metrics)


def evaluate_output(
    gold: Source, predicted: Source, reader: Reader, punctuation: bool
) -> EvalReport:
    ours, theirs = read_named(gold, reader), read_named(predicted, replace(reader, or_utf8=True))
    return report(ours, theirs, punctuation)


def read_named(source: Source, reader: Reader) -> NamedSentences:
    items = listed(source)
    return NamedSentences(source_name(items), read_source(items, reader))


def report(gold: NamedSentences, predicted: NamedSentences, punctuation: bool) -> EvalReport:
    return report_on(align_texts(gold, predicted), punctuation)


def report_on(alignments: Iterable[Alignment], punctuation: bool) -> EvalReport:
    attachment, shared_task, caveats = AttachmentCounts(punctuation), SharedTaskCounts(), Caveats()
    graphs = GraphCounts()
    for alignment in alignments:
        attachment.add(alignment)
        shared_task.add(alignment)
        graphs.add(alignment)
        caveats.add(alignment)
    f1: dict[str, float | None] = {**shared_task.f1(), **graphs.f1()}
    if UPOS not in caveats.gold_columns:
        f1 |= dict.fromkeys(_NEEDED_BY[UPOS])
    scores = Scores(**asdict(attachment.scores()), f1=f1)
    caveats.warn(punctuation)
    conditions = {
        "punctuation": "counted" if punctuation else "left out",
        "tokens": "gold" if f1["words"] == f1["sentences"] == 100 else "predicted",
        "tags": caveats.tags,
    }
    if copied := sorted(caveats.gold_columns - caveats.differing_columns - {UPOS}):
        conditions["same_as_gold"] = ", ".join(COLUMNS[column] for column in copied)
    lacking = _NEEDED_BY.keys() - caveats.gold_columns
    empty_metrics = {name for column in lacking for name in _NEEDED_BY[column]}
    return EvalReport(scores, conditions, caveats.is_official, empty_metrics)
