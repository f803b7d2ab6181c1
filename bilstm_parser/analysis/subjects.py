"""What an analysis is about: gold trees, systems, and how these are run and scored."""

from collections.abc import Sequence
from dataclasses import dataclass

from bilstm_parser.analysis.breakdown import known_words
from bilstm_parser.analysis.evaluation import Evaluation, Output
from bilstm_parser.analysis.gold import Gold
from bilstm_parser.analysis.systems import AnalysedSystem, is_model
from bilstm_parser.document.probabilities import key_for
from bilstm_parser.errors import ConfigError
from bilstm_parser.readers.conllu import Reader


@dataclass(frozen=True)
class Subjects:
    gold: Gold
    systems: Sequence[AnalysedSystem]
    reader: Reader
    tags: str
    metric: str | None  # None if nothing is scored
    punctuation: bool
    train: Sequence[str]  # files

    def evaluate(self, confidence: bool = False) -> Evaluation:
        """With `confidence`, the outputs keep whatever probabilities their systems give."""
        assert self.metric
        gold, outputs = self.gold, []
        for system in self.systems:
            keeps = confidence and all(m.config.gives_confidence for m in system.models if m)
            predicted = system.predictions(gold, self.reader, self.tags, keeps)
            key = key_for(self.metric) if keeps else None
            outputs.append(Output.judge(system.name, gold, predicted, system.reads_gold, key))
        return Evaluation(gold, outputs, self.metric, self.punctuation)

    def known_words(self) -> list[set[str]]:
        """For each treebank, if there is training data."""
        known = [known_words(path, self.reader) for path in self.train]
        return [set().union(*known)] if known and len(self.gold.treebanks) == 1 else known

    def conditions(self) -> dict[str, str]:
        """What a reader must know to compare these figures with others."""
        found = {}
        if self.metric:
            found["metric"] = self.metric
            found["punctuation"] = "counted" if self.punctuation else "left out"
        if models := [model for system in self.systems for model in system.models if model]:
            # A model that learned no tags ignores those of the gold file.
            wanted = "gold" if self.tags == "given" else self.tags
            used = {wanted if m.can_tag else "gold" for m in models if m.vocabulary.tags}
            found["tags"] = "mixed" if len(used) > 1 else next(iter(used), "none")
        if any(system.reads_gold for system in self.systems):
            found["note"] = "a diagnostic: an ablated model marked (reads gold) reads the gold tree"
        return found


def open_gold(paths: Sequence[str], reader: Reader) -> Gold:
    for path in filter(is_model, paths):
        raise ConfigError(f"{path} is a model, but GOLD belongs there; mind the order")
    return Gold(paths, reader)
