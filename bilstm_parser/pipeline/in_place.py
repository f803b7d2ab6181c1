"""When the output replaces the input, the annotation that the input has would be lost for good."""

from collections.abc import Sequence
from dataclasses import dataclass

from bilstm_parser.pipeline.pipeline import Pipeline
from bilstm_parser.pipeline.stage import Counts, Stage
from bilstm_parser.treebank.sentence import (
    BLANK,
    COLUMNS,
    DEPREL,
    HEAD,
    UPOS,
    Sentence,
    column_named,
)


def refuse_annotation(sentences: Sequence[Sentence], columns: Sequence[int], flags: str) -> None:
    """Fail at the first word that has a value in one of the columns."""
    for sentence in sentences:
        for number, word in enumerate(sentence.words):
            for column in columns:
                if word[column] != BLANK:
                    raise sentence.fault(
                        number,
                        f"writing over the input would replace its {COLUMNS[column]}; "
                        f"write to another file, or pass {flags}",
                    )


@dataclass(frozen=True)
class InPlace(Stage):
    """Runs `stage` on sentences whose `columns` are blank. `--skip-invalid` excuses no other."""

    stage: Stage
    columns: Sequence[int]
    flags: str  # that would allow it

    @property
    def written(self) -> tuple[int, ...]:
        return self.stage.written

    def check(self, sentence: Sentence) -> None:
        self.stage.check(sentence)

    def annotate_window(self, sentences: Sequence[Sentence]) -> Counts:
        refuse_annotation(sentences, self.columns, self.flags)
        return self.stage.annotate_window(sentences)

    def finish(self, counts: Counts) -> None:
        self.stage.finish(counts)


def guarded(pipeline: Pipeline) -> Stage:
    """For `parse` in place. `--keep-arcs` allows arcs, but does not allow replacing the rest."""
    stage: Stage = pipeline
    if pipeline.options.tags == "predicted":
        stage = InPlace(stage, [UPOS], "--tags auto or --force")
    if predicted := pipeline.options.predict:
        stage = InPlace(stage, list(map(column_named, predicted)), "--force")
    if not pipeline.options.keep_arcs:
        stage = InPlace(stage, [HEAD, DEPREL], "--keep-arcs or --force")
    return stage
