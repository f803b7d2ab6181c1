"""When the output replaces the input, the annotation that the input has would be lost for good."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from bilstm_parser.document.sentence import (
    BLANK,
    COLUMNS,
    DEPREL,
    HEAD,
    UPOS,
    Sentence,
    column_named,
)
from bilstm_parser.pipeline.pipeline import Pipeline
from bilstm_parser.pipeline.stage import Counts, Stage


@dataclass(frozen=True)
class InPlace(Stage):
    """Runs `stage` on sentences whose `columns` are blank. `--skip-invalid` excuses no other."""

    stage: Stage
    columns: Mapping[int, str]  # each with the flags that would allow replacing it

    @property
    def written(self) -> tuple[int, ...]:
        return self.stage.written

    def check(self, sentence: Sentence) -> None:
        self.stage.check(sentence)

    def annotate_window(self, sentences: Sequence[Sentence]) -> Counts:
        for sentence in sentences:
            for number, word in enumerate(sentence.words):
                for column, flags in self.columns.items():
                    if word[column] != BLANK:
                        cause = f"writing over the input would replace its {COLUMNS[column]}"
                        remedy = f"write to another file, or pass {flags}"
                        raise sentence.fault(number, f"{cause}; {remedy}")
        return self.stage.annotate_window(sentences)

    def finish(self, counts: Counts) -> None:
        self.stage.finish(counts)


def guarded(pipeline: Pipeline) -> Stage:
    """For `parse` in place. `--keep-arcs` allows arcs, but does not allow replacing the rest."""
    options = pipeline.options
    columns = {} if options.keep_arcs else dict.fromkeys([HEAD, DEPREL], "--keep-arcs or --force")
    columns |= dict.fromkeys(map(column_named, options.predict), "--force")
    if options.tags == "predicted":
        columns[UPOS] = "--tags auto or --force"
    return InPlace(pipeline, columns) if columns else pipeline
