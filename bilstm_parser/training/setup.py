"""Setting up a run from what the user named. The command and the API both start here."""

from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from contextlib import nullcontext
from dataclasses import replace
from itertools import chain

from bilstm_parser.config import overlay_file, resolve
from bilstm_parser.errors import ConfigError
from bilstm_parser.extras import require_training
from bilstm_parser.io.files import PathLike
from bilstm_parser.io.overwriting import check_outputs
from bilstm_parser.readers.conllu import Reader
from bilstm_parser.stored.card import Card
from bilstm_parser.stored.catalogue import locate
from bilstm_parser.stored.model import Model
from bilstm_parser.training.checkpoint import run_files
from bilstm_parser.training.corrections import warn_of_unlearned_labels
from bilstm_parser.training.data import Further
from bilstm_parser.training.fine_tuning import inherited_card
from bilstm_parser.training.migrations import checksum_despite_new_release
from bilstm_parser.training.monitor import Monitor
from bilstm_parser.training.other_languages import at_full_rate
from bilstm_parser.training.sources import files_of, read_data, related_files, treebank_files
from bilstm_parser.training.text_scores import report_scores_from_text
from bilstm_parser.treebank.gold import Source, paths_in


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
    further: Further,
    card: PathLike | None,
    jobs: int = 1,
    executor: Executor | None = None,
) -> Model:
    """Check the paths, the settings and the data, in that order, and only then train.

    The network learns in `jobs` processes, and tags are jackknifed on the `executor`.
    """
    require_training()
    silver, related, text, lexicon = further
    if resume and model is None:
        raise ConfigError("resume needs the path of the run; pass model")
    with nullcontext() if model is None else run_files(model, resume, force) as files:
        start = init if init is None or isinstance(init, Model) else Model.load(init)
        resumed = files.resumed() if files else None
        overlays = ["silver"] if silver else []
        if settings.get("transformer"):
            overlays.append("transformer")
        overlays = [*([] if start else overlays), *(["related"] if related else [])]
        setting_files = [*([] if resumed else map(overlay_file, overlays)), *config_files]
        config = resolve(
            arch,
            setting_files,
            settings,
            start.config if start else None,
            resumed.config if resumed else None,
        )
        if not resumed and bool(related) != bool(config.related_epochs):
            raise ConfigError("give both --related and related_epochs above 0, or neither")
        train, dev = treebank_files(train, dev)
        further = Further(files_of(silver), related_files(related), files_of(text), lexicon)
        inputs = [*train, *(dev or ()), *chain(*further), vectors, init, card, *config_files]
        check_outputs([*(files.paths if files else ()), monitor.log], paths_in(inputs))
        monitor.check_log()
        own_card = Card.read(card) if card else resumed.card if resumed else None
        data = read_data(config, reader, train, dev, vectors, start, resumed, further)
        data = replace(data, card=own_card or inherited_card(start, data.corpus))
        if data.is_other_language and not resumed:  # what the user set still wins
            config = resolve(config.arch, setting_files, settings, resumed=at_full_rate(config))
        checksum = None
        if resumed and start and isinstance(init, str) and locate(init) != init:
            checksum = checksum_despite_new_release(resumed, start, data)
            data = replace(data, start=None) if checksum else data

        from bilstm_parser.training import loop  # late: it imports DyNet

        trained = loop.train(config, data, files, monitor, executor, checksum, jobs=jobs)
        if data.start and not data.is_other_language:
            warn_of_unlearned_labels(trained, data.train)
        report_scores_from_text(trained, data.dev)
        return trained
