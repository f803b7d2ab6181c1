"""What the report holds: each analysis with its tables, its panels and how to read them."""

from collections.abc import Callable, Mapping, Sequence, Set
from contextlib import AbstractContextManager
from dataclasses import replace

from bilstm_parser.analysis import impact_tables, trees
from bilstm_parser.analysis.breakdown import by_group, by_label, confusions
from bilstm_parser.analysis.compare import compare, group_runs
from bilstm_parser.analysis.evaluation import Evaluation, Output
from bilstm_parser.analysis.gold import Gold
from bilstm_parser.analysis.impact import gradient_cost
from bilstm_parser.analysis.length import by_length
from bilstm_parser.analysis.subjects import Subjects
from bilstm_parser.analysis.systems import System
from bilstm_parser.analysis.views import plots
from bilstm_parser.analysis.views.page import Section, page
from bilstm_parser.scoring.scorer import METRICS
from bilstm_parser.treebank.sentence import Sentence

Progress = Callable[[float], AbstractContextManager[impact_tables.Advance]]

_HEAT_MAP_WORDS = 10


def report_page(
    subjects: Subjects,
    groups: Mapping[str, Sequence[str]],
    train: Sequence[str],
    worst: int,
    impact_sentences: int,
    progress: Progress,
) -> str:
    gold, evaluation = subjects.gold, subjects.evaluate()
    sections = on_errors(evaluation, subjects.known_words(train))
    if groups:
        sections.insert(1, on_groups(evaluation, group_runs(evaluation, groups)))
    if impact_sentences:
        sections += on_impact(subjects.systems, gold, impact_sentences, subjects.tags, progress)
    title = ", ".join(treebank[0].source for treebank in gold.treebanks)
    size = f"{int(evaluation.counted.sum()):,} words in {len(gold.sentences):,} sentences"
    sentences = list(trees.parses(evaluation, trees.worst(evaluation, worst)))
    return page(title, {"scored": size} | subjects.conditions(), sections, sentences)


def on_errors(evaluation: Evaluation, known: Sequence[Set[str]]) -> list[Section]:
    kinds = on_kinds(evaluation, known)
    scores = kinds.tables[0]
    overall = replace(
        scores,
        title="Scores of all words",
        columns=("system", *METRICS),
        rows=scores.where(by="all"),
        across=(),
    )
    summary, text = [overall], "las cuts labels at the colon; las_full compares them whole."
    if len(evaluation.outputs) > 1:
        summary.append(compare(evaluation, {run.name: [run] for run in evaluation.outputs})[0])
        text += (
            " Each pair is tested by a paired bootstrap over sentences, with the 95% interval from "
            "low to high. That says nothing of how much another seed would change a score."
        )
    return [
        Section("Scores", text, summary),
        on_length(evaluation),
        kinds,
        Section(
            "Confusions",
            "The error is in the head, the label or both. The examples are sentence ids.",
            [confusions(evaluation)],
        ),
    ]


def on_length(evaluation: Evaluation) -> Section:
    table = by_length(evaluation)
    text = (
        "Recall is the share of gold arcs of a length that were found, and precision the share "
        "of predicted arcs of a length that are right."
    )
    return Section("Arc length", text, [table], plots.length(table, evaluation.metric))


def on_kinds(evaluation: Evaluation, known: Sequence[Set[str]]) -> Section:
    scores, labels = by_group(evaluation, known), by_label(evaluation)
    text = "Words are grouped by the gold file. The size of each group is in brackets."
    panels = plots.errors(scores, labels, evaluation.metric)
    return Section("Kinds of word", text, [scores, labels], panels)


def on_groups(evaluation: Evaluation, groups: Mapping[str, Sequence[Output]]) -> Section:
    tests, means, runs = compare(evaluation, groups)
    text = "Groups of runs are compared by the exact Wilcoxon rank-sum test on their scores."
    return Section(
        "Groups of runs", text, [means, tests], plots.groups(means, runs, evaluation.metric)
    )


def on_impact(
    systems: Sequence[System],
    gold: Gold,
    count: int,
    tags: str,
    progress: Progress,
    heat_map: bool = True,
) -> list[Section]:
    """On `count` sentences of each treebank, for the systems that are models."""
    causes = [(s, impact_tables.obstacle(s)) for s in systems if any(s.models)]
    able = [system for system, cause in causes if not cause]
    left_out = "".join(f" Left out: {cause}." for _, cause in causes if cause)
    if not able:
        return [Section("Impact", left_out)] if left_out else []
    sample = [_evenly_spaced(treebank, count) for treebank in gold.treebanks]
    shown = int(abs(gold.lengths - _HEAT_MAP_WORDS).argmin())
    with progress(2 * len(able) * sum(map(gradient_cost, sample))) as advance:
        tables = [
            impact_tables.on_vectors(able, sample, tags, advance),
            impact_tables.on_decisions(able, sample, tags, advance),
        ]
        if heat_map and gold.lengths[shown] <= plots.HEAT_MAP_WORDS:
            tables.append(
                impact_tables.in_sentence(able, gold, shown, "decisions", tags, lambda _: None)
            )
    text = (
        "A word's impact is its share of the gradient at the inputs. The means are over "
        f"{sum(map(len, sample)):,} of the {len(gold.sentences):,} sentences.{left_out}"
    )
    return [Section("Impact", text, tables, [p for t in tables for p in plots.impact(t.top())])]


def _evenly_spaced(sentences: Sequence[Sentence], count: int) -> list[Sentence]:
    count = min(count, len(sentences))
    return [sentences[step * len(sentences) // count] for step in range(count)]
