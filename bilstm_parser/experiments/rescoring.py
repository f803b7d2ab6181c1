"""The score of an ablated graph parser when no gold tree tells it which word to delete."""

import logging
import statistics

from bilstm_parser.errors import DataError, FileError, ModelError
from bilstm_parser.experiments.results import FinishedRun, GridResults
from bilstm_parser.pipeline.options import Options
from bilstm_parser.pipeline.pipeline import Pipeline
from bilstm_parser.readers.conllu import Reader
from bilstm_parser.scoring.scorer import score
from bilstm_parser.stored.model import Model

log = logging.getLogger(__name__)


def mean_by_intact_trees(results: GridResults, row: str, intact: str, metric: str) -> float | None:
    """The trees of the intact run with the same seed choose. None if a file or run is missing."""
    log.info(f"{results.plan.name}: parsing with {row}, guided by the trees of {intact}")
    try:
        return statistics.fmean(
            statistics.fmean(
                _score(results, treebank, run, intact, metric)
                for run in results.runs[row, treebank]
            )
            for treebank in results.having(row, intact)
        )
    except (DataError, FileError, ModelError) as error:
        log.warning(f"{results.plan.name}: {row} has only its score by the gold tree: {error}")
        return None


def _score(
    results: GridResults, treebank: str, run: FinishedRun, intact: str, metric: str
) -> float:
    part, reader = results.plan.report["data"], Reader()
    guides = {other.seed: other.folder for other in results.runs[intact, treebank]}
    if run.seed not in guides:
        raise DataError(f"{treebank}/{intact}/{run.seed} has not finished")
    gold = reader.read(results.out / results.plan.columns[treebank].data / f"{part}.conllu")
    # The intact run's output holds the tags that the ablated run saw too.
    pipeline = Pipeline(
        Model.load(run.folder.kept_model()), Options("given", precision="float32"), quiet=True
    )
    parsed = pipeline.annotated(reader.read(guides[run.seed].output(part)))
    pairs = zip(gold, parsed, strict=True)
    scores = score(pairs, punctuation=results.plan.report["punctuation"], partial=True)
    return float(getattr(scores, metric))
