"""The analyses of a grid's dev sets, pooled, with one model of each row for each treebank."""

from bilstm_parser.analysis import report
from bilstm_parser.analysis.breakdown import known_words
from bilstm_parser.analysis.evaluation import Evaluation, Output
from bilstm_parser.analysis.gold import Gold
from bilstm_parser.analysis.systems import AnalysedSystem
from bilstm_parser.analysis.views.page import Section
from bilstm_parser.experiments.results import GridResults
from bilstm_parser.readers.conllu import Reader


class PooledDevSets:
    def __init__(self, results: GridResults, metric: str) -> None:
        self.rows, self.treebanks = results.comparable()
        self._results, self._reader = results, Reader()
        self._data = [results.out / results.plan.columns[name].data for name in self.treebanks]
        self._folders = {
            row: [results.runs[row, name][0].folder for name in self.treebanks] for row in self.rows
        }
        gold = Gold([folder / "dev.conllu" for folder in self._data], self._reader)
        outputs = [self._output(row, gold) for row in self.rows]
        self.evaluation = Evaluation(gold, outputs, metric, results.plan.report["punctuation"])

    def sections(self, figure: str, sentences: int, progress: report.Progress) -> list[Section]:
        """Of `length`, `errors`, or `impact` on so many sentences."""
        if figure == "length":
            return [report.on_length(self.evaluation)]
        if figure == "errors":
            known = [known_words(folder / "train.conllu", self._reader) for folder in self._data]
            return [report.on_kinds(self.evaluation, known)]
        rows = [row for row in self._results.plan.report["impact"] if row in self.rows]
        systems = [
            AnalysedSystem.open(row, [str(folder.kept_model()) for folder in self._folders[row]])
            for row in rows
        ]
        predicted = all(self._results.samples[row].config["tags"] == "predicted" for row in rows)
        tags = "predicted" if predicted else "given"
        gold = self.evaluation.gold
        return report.on_impact(systems, gold, sentences, tags, progress, heat_map=False)

    def _output(self, row: str, gold: Gold) -> Output:
        system = AnalysedSystem.open(
            row, [str(folder.output("dev")) for folder in self._folders[row]]
        )
        parsed = system.predictions(gold, self._reader, "given")
        return Output.judge(row, gold, parsed, self._results.samples[row].reads_gold)
