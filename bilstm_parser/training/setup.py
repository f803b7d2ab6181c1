"""Setting up a run from what the user named. The command and the API both start here."""

from collections.abc import Mapping, Sequence
from concurrent.futures import Executor

from bilstm_parser.config import resolve
from bilstm_parser.errors import ConfigError
from bilstm_parser.io.files import PathLike, check_distinct
from bilstm_parser.pipeline.model import Model
from bilstm_parser.training.checkpoint import RunFiles
from bilstm_parser.training.data import TrainingData
from bilstm_parser.training.monitor import Monitor
from bilstm_parser.treebank.gold import Source, listed, paths_in
from bilstm_parser.treebank.reader import Reader


def set_up_and_train(
    train: Source,
    dev: Source | None,
    *,
    arch: str | None,
    config_files: Sequence[PathLike],
    settings: Mapping[str, object],
    vectors: PathLike | None,
    init: PathLike | Model | None,
    model: PathLike | None,
    resume: bool,
    force: bool,
    reader: Reader,
    monitor: Monitor,
    executor: Executor | None = None,
) -> Model:
    """Check the paths, the settings and the data, in that order, and only then train."""
    if resume and model is None:
        raise ConfigError("resume needs the path of the run; pass model")
    files = None if model is None else RunFiles(model, resume, force)
    start = init if init is None or isinstance(init, Model) else Model.load(init)
    resumed = files.resumed_config() if files else None
    config = resolve(arch, config_files, settings, start.config if start else None, resumed)
    train, dev = listed(train), None if dev is None else listed(dev)
    inputs = paths_in([*train, *(dev or ()), vectors, init, *config_files])
    check_distinct([*(files.paths if files else ()), monitor.log], inputs)
    data = TrainingData.read(config, reader, train, dev, vectors, start)

    from bilstm_parser.training import loop  # late: it imports DyNet

    return loop.train(config, data, files, monitor, executor)
