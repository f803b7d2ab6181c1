"""What the report holds: each analysis with its tables, its panels and how to read them."""

from collections.abc import Callable, Mapping, Sequence, Set
from contextlib import AbstractContextManager
from dataclasses import replace

from bilstm_parser.analysis import impact_tables, trees
from bilstm_parser.analysis.annotated_words import AnnotatedWords
from bilstm_parser.analysis.breakdown import by_group, by_label
from bilstm_parser.analysis.compare import compare, group_runs
from bilstm_parser.analysis.confusions import (
    SHOWN,
    arc_words,
    confusion_table,
    confusions,
    example_words,
)
from bilstm_parser.analysis.evaluation import Evaluation, Output
from bilstm_parser.analysis.gold import Gold
from bilstm_parser.analysis.impact import gradient_cost
from bilstm_parser.analysis.length import by_length
from bilstm_parser.analysis.scored_words import ScoredWords, scored_words
from bilstm_parser.analysis.subjects import Subjects
from bilstm_parser.analysis.suspects import READABLE_COLUMNS, Suspects
from bilstm_parser.analysis.systems import AnalysedSystem
from bilstm_parser.analysis.table import Table
from bilstm_parser.analysis.views import plots
from bilstm_parser.analysis.views.page import Link, Section, page
from bilstm_parser.document.sentence import Sentence
from bilstm_parser.errors import counted
from bilstm_parser.scoring.scorer import METRICS

Progress = Callable[[float], AbstractContextManager[impact_tables.Advance]]

_HEAT_MAP_WORDS = 10
_IMPACT_WORDS = 60  # the time for a sentence grows with the square of its length
_PAIRS_DRAWN = 10


def report_page(
    subjects: Subjects,
    groups: Mapping[str, Sequence[str]],
    worst: int,
    suspects: int,
    impact_sentences: int,
    progress: Progress,
) -> str:
    gold, evaluation = subjects.gold, subjects.evaluate(confidence=True)
    sections = [on_scores(evaluation)]
    if groups:
        sections.append(on_groups(evaluation, group_runs(evaluation, groups)))
    sections += [
        on_length(evaluation),
        on_kinds(evaluation, subjects.known_words()),
        on_confusions(evaluation),
    ]
    if impact_sentences:
        sections += on_impact(subjects.systems, gold, impact_sentences, subjects.tags, progress)
    if suspects:
        sections += _on_suspects_of_first_model(subjects, suspects)
    sections.append(on_worst(evaluation, worst))
    title = ", ".join(treebank[0].source for treebank in gold.treebanks)
    size = f"{int(evaluation.counted.sum()):,} words in {len(gold.sentences):,} sentences"
    return page(title, {"scored": size} | subjects.conditions(), sections)


def on_scores(evaluation: Evaluation) -> Section:
    rows = by_group(evaluation).where(by="all")
    scores = Table("scores", "Scores of all words", ("system", *METRICS), rows)
    text = "las cuts labels at the colon; las_full compares them whole."
    if len(evaluation.outputs) == 1:
        return Section("Scores", text, [scores])
    tests = compare(evaluation, {run.name: [run] for run in evaluation.outputs})[0]
    text += (
        " Each pair is tested by a paired bootstrap over sentences, with the 95% interval from "
        "low to high. That says nothing of how much another seed would change a score."
    )
    few_pairs = len(tests.rows) <= _PAIRS_DRAWN
    panels = plots.differences(tests, evaluation.metric) if few_pairs else []
    return Section("Scores", text, [scores, tests], panels, leads_with_tables=True)


def on_confusions(evaluation: Evaluation) -> Section:
    gold = evaluation.gold
    shown = [own for output in evaluation.outputs for own in confusions(evaluation, output)[:SHOWN]]
    examples: list[tuple[str, int]] = []  # a system, and a word
    links = []
    for confusion in shown:
        words = example_words(gold, confusion)
        links.append([Link(arc_words(gold, w), len(examples) + at) for at, w in enumerate(words)])
        examples += [(confusion.output.name, word) for word in words]
    sentences = trees.parses(evaluation, [int(gold.sentence_of[word]) for _, word in examples])
    focused = [
        replace(sentence, predicted={name: sentence.predicted[name]}, focus=int(gold.nodes[word]))
        for sentence, (name, word) in zip(sentences, examples, strict=True)
    ]
    table = confusion_table(gold, shown)
    without_ids = tuple(column for column in table.columns if column != "examples")
    text = (
        "The error is in the head, the label or both. Each example shows the gold head and its "
        "word, and leads to the tree."
    )
    tables = [replace(table, columns=without_ids)]
    return Section("Confusions", text, tables, trees=focused, links=links, folds_trees=True)


def on_worst(evaluation: Evaluation, count: int) -> Section:
    text = (
        f"Sentences rank by their wrong words, divided by their length plus {trees.EXTRA_WORDS}, "
        "so that neither long ones nor fragments fill the list. Open one to see its arcs."
    )
    sentences = list(trees.parses(evaluation, trees.worst(evaluation, count)))
    return Section("Worst sentences", text, trees=sentences)


def on_suspects(suspects: Suspects, judge: str) -> Section:
    table = suspects.table()
    links = [[Link(row["words"], place)] for place, row in enumerate(table.rows)]
    text = (
        f"The annotations that {judge} finds least probable, beside what it proposes. They may be "
        "mistakes in the file, or the model's. A model that learned from this file misses most."
    )
    tables = [replace(table, columns=READABLE_COLUMNS)]
    return Section("Suspect annotations", text, tables, trees=suspects.parses(), links=links)


def _on_suspects_of_first_model(subjects: Subjects, count: int) -> list[Section]:
    gold = subjects.gold
    for system in subjects.systems:
        models = [model for model in system.models if model and model.config.gives_confidence]
        if len(models) == len(gold.treebanks):
            pairs = zip(models, gold.treebanks, strict=True)
            found = [scored_words(model, own.document(), subjects.tags) for model, own in pairs]
            words = AnnotatedWords(gold.sentences.document(), ScoredWords.joined(found))
            return [on_suspects(Suspects(gold, words, subjects.punctuation, count), system.name)]
    return []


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
    systems: Sequence[AnalysedSystem],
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
    short = [[s for s in treebank if len(s) <= _IMPACT_WORDS] for treebank in gold.treebanks]
    if too_long := len(gold.sentences) - sum(map(len, short)):
        left_out += (
            f" Left out: {counted(too_long, 'sentence')} of over {_IMPACT_WORDS} words, on which "
            "`bparse analyze impact` can measure it."
        )
    if not any(short):
        return [Section("Impact", left_out)]
    sample = [_evenly_spaced(treebank, count) for treebank in short]
    shown = int(abs(gold.lengths - _HEAT_MAP_WORDS).argmin())
    with progress(2 * len(able) * sum(map(gradient_cost, sample))) as advance:
        tables = [
            impact_tables.on_vectors(able, sample, tags, advance),
            impact_tables.on_decisions(able, sample, tags, advance),
        ]
        if heat_map and gold.lengths[shown] <= _IMPACT_WORDS:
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
