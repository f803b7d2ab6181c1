"""The one training loop."""

import logging
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from dataclasses import replace

from threadpoolctl import threadpool_limits

from bilstm_parser.config import Config
from bilstm_parser.document.sentence import Sentence
from bilstm_parser.models.backend import using_dynet
from bilstm_parser.pipeline.options import Options
from bilstm_parser.pipeline.pipeline import Pipeline
from bilstm_parser.stored.model import Model
from bilstm_parser.training.checkpoint import Checkpoint, RunFiles, without_imitation
from bilstm_parser.training.data import TrainingData
from bilstm_parser.training.dev import final_scores
from bilstm_parser.training.fine_tuning import kept_model
from bilstm_parser.training.monitor import Monitor, Record, place_name
from bilstm_parser.training.parts import learn_text_parts
from bilstm_parser.training.round_runner import RoundRunner
from bilstm_parser.training.rounds import ends_epoch
from bilstm_parser.training.start import fresh_model, resumed_model, with_tags_to_learn_from
from bilstm_parser.training.team import UpdaterMaker, WorkerDied, updaters
from bilstm_parser.training.trainer import Trainer
from bilstm_parser.training.transformer import features_kept

_SMALL_BATCH = 8  # sentences
log = logging.getLogger(__name__)


def train(
    config: Config,
    data: TrainingData,
    files: RunFiles | None = None,
    monitor: Monitor | None = None,
    executor: Executor | None = None,
    checksum: str | None = None,
    advise: bool = True,
    jobs: int = 1,
) -> Model:
    """Train until `config` says stop, and return the model of the best epoch."""
    monitor = monitor or Monitor()
    checksum = checksum or data.checksum(config)
    checkpoint = files.start(config, checksum, data.start) if files else None
    history = checkpoint.history if checkpoint else []
    if checkpoint:
        checkpoint.best = replace(checkpoint.best, card=data.card)
    with (
        monitor.watching(history, config.last_epoch),
        features_kept(config, files.features if files else "", jobs) as features,
    ):
        if checkpoint and checkpoint.finished(config):
            log.info(f"the run has already finished, after {place_name(checkpoint.history[-1])}")
        else:
            with (
                using_dynet(),
                threadpool_limits(1),  # more gain nothing here, and could change the rounding
                _saying_what_is_saved(files),
                updaters(jobs, features) as maker,
            ):
                trainer = _trainer(config, data, checksum, checkpoint, monitor, executor, maker)
                while not (checkpoint and checkpoint.finished(config)):
                    checkpoint = trainer.next_checkpoint()
                    if files:
                        files.save(checkpoint)
                    monitor.round_done(checkpoint.history[-1])
    if files:
        files.publish(checkpoint.best)
    best = without_imitation(kept_model(checkpoint.best, data.start))
    _report_end(best, data)
    if advise and best.training["epoch"] and checkpoint.history[-1].get("best"):
        _advise_more_training(checkpoint.history[-1], config)
    return best


def _trainer(
    config: Config,
    data: TrainingData,
    checksum: str,
    checkpoint: Checkpoint | None,
    monitor: Monitor,
    executor: Executor | None,
    make_updater: UpdaterMaker,
) -> Trainer:
    if checkpoint:
        model = resumed_model(config, data, checksum, checkpoint)
    else:
        model = fresh_model(config, data, checksum)
    tagged = with_tags_to_learn_from(data, model, executor)
    updater = make_updater(model.network, model.weights, tagged)
    runner = RoundRunner(updater, model, checkpoint, monitor)
    if not checkpoint:  # only now, so that workers learn meanwhile
        model = replace(model, **learn_text_parts(config, data))
    return Trainer(model, tagged, checkpoint, runner)


@contextmanager
def _saying_what_is_saved(files: RunFiles | None) -> Iterator[None]:
    try:
        yield
    except (KeyboardInterrupt, SystemExit) as stop:
        if files:
            stop.add_note(files.state())
        raise
    except WorkerDied as error:
        raise WorkerDied(f"{error}. {files.state()}" if files else error) from None


def _report_end(best: Model, data: TrainingData) -> None:
    scores = final_scores(best, data.dev)
    if best.training["epoch"]:
        log.info(f"kept {place_name(best.training)}: {scores}")
    else:
        log.warning(f"no epoch beat the starting model, so its network stays as it was: {scores}")


def _advise_more_training(last: Record, config: Config) -> None:
    at_limit = last["epoch"] >= config.last_epoch and ends_epoch(last)
    remedy = f"--epochs {2 * config.epochs}" if at_limit else "a higher --patience"
    log.info(
        "the last epoch was the best, so more training may help; "
        f"repeat the command with --resume and {remedy}"
    )
    if config.batch_size > _SMALL_BATCH and not config.batch_words:
        log.info(
            "on a small treebank, more updates in each epoch may help too; "
            f"start again with --force and --batch-size {_SMALL_BATCH}"
        )


def parse_unseen(
    config: Config, seen: list[Sentence], unseen: list[Sentence], confidence: bool = False
) -> list[Sentence]:
    """Copies of `unseen`, parsed by a model that learned from `seen`, its dev set included."""
    model = train(replace(config, tokenizer=False), TrainingData.of(config, seen))
    pipeline = Pipeline(model, Options(tags_for_unseen(config), confidence=confidence), quiet=True)
    return list(pipeline.annotated(unseen))


def tags_for_unseen(config: Config) -> str:
    """New sentences are tagged as the training set was."""
    return "predicted" if config.tags == "predicted" else "auto"
