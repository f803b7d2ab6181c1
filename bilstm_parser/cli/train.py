import logging
import os
from typing import Any

import click

from bilstm_parser.cli import options
from bilstm_parser.cli.bist import BistOption, bist_options, bist_settings
from bilstm_parser.io.output import make_folder

_SETTING_FLAGS = (
    "epochs",
    "patience",
    "seed",
    "batch_size",
    "learning_rate",
    "tags",
    "transformer",
    "imitate",
)
_BIST_HEADING = "For users of Kiperwasser & Goldberg's bist-parser"
log = logging.getLogger(__name__)


class _TrainCommand(click.Command):
    def format_help(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """The defaults come from the presets, so that they are written down once."""
        from bilstm_parser.config import architectures, resolve

        defaults = resolve().to_dict()
        for option in self.params:
            if isinstance(option, click.Option) and defaults.get(str(option.name), "") != "":
                option.show_default = str(defaults[option.name])
                if option.name == "arch":
                    option.help = f"One of {', '.join(architectures())}."
        super().format_help(ctx, formatter)

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for heading, of_bist in ("Options", False), (_BIST_HEADING, True):
            options = (o for o in self.get_params(ctx) if isinstance(o, BistOption) == of_bist)
            with formatter.section(heading):
                formatter.write_dl([row for own in options if (row := own.get_help_record(ctx))])


further_data = options.together(
    click.option(
        "--related", multiple=True, metavar="FILE|FOLDER",
        help="A treebank to learn from without taking on its conventions; may be repeated.",
    ),
    click.option(
        "--text", multiple=True, metavar="FILE|FOLDER",
        help="Plain text of the language to learn from; may be repeated.",
    ),
    click.option(
        "--lexicon", multiple=True, metavar="FILE",
        help="A table of forms and their lemmas, such as UniMorph's, in UTF-8; may be repeated.",
    ),
    click.option("--card", metavar="YAML", help="The model's language, licence and credits."),
)  # fmt: skip
learning_jobs = click.option(
    "--jobs", type=click.IntRange(1), default=1, metavar="N",
    help="Learn in this many processes. With more than one, no two runs give the same model.",
)  # fmt: skip


@click.command(cls=_TrainCommand)
@click.option(
    "--train", "train_files", multiple=True, required=True, metavar="FILE|FOLDER",
    help="Training treebank, or a UD treebank's folder; may be repeated.",
)  # fmt: skip
@click.option(
    "--dev", multiple=True, metavar="FILE",
    show_default="that of the folder, or a seeded tenth of the training data",
    help="Treebank that chooses the best epoch; may be repeated.",
)  # fmt: skip
@click.option("--arch", metavar="NAME")
@click.option("--model", default="model", metavar="PATH", help="Where the best model is kept.")
@click.option("--epochs", type=int, help="The most passes over the data.")
@click.option(
    "--patience", type=int, help="Stop after this many epochs with little gain on dev. 0: never."
)
@click.option("--seed", "--dynet-seed", type=int, help="With one job, a seed fixes the model.")
@click.option("--batch-size", type=int, help="The most sentences in one update.")
@click.option("--learning-rate", "--lr", type=float, help="The optimiser's step size.")
@click.option(
    "--tags", type=click.Choice(["given", "predicted"]),
    help="Learn from the UPOS column as it is, or jackknife it first. biaffine ignores this.",
)  # fmt: skip
@click.option(
    "--vectors", "--extrn", metavar="FILE", help="Pretrained vectors: word2vec, GloVe or .vec."
)
@click.option(
    "--init", metavar="MODEL", help="Fine-tune this model. Its settings replace the preset."
)
@click.option(
    "--transformer", metavar="NAME|FOLDER",
    help="A Hugging Face encoder as a frozen input: more accurate, and far slower.",
)  # fmt: skip
@click.option(
    "--silver", multiple=True, metavar="FILE|FOLDER",
    help="Also learn from this text, parsed by a stronger model; may be repeated.",
)  # fmt: skip
@click.option(
    "--imitate", metavar="NAME|FOLDER",
    help="Learn to guess this encoder's features: more accurate, and only training needs it.",
)  # fmt: skip
@further_data
@options.config_files
@options.assignments
@click.option("--log", "log_file", metavar="JSONL", help="Write a JSON line for each epoch.")
@click.option("--resume", is_flag=True, help="Go on from the checkpoint, if there is one.")
@click.option("--force", is_flag=True, help="Replace an existing model, when the run ends.")
@learning_jobs
@options.encoding
@options.skip_invalid
@options.quiet
@bist_options
def train(
    train_files: tuple[str, ...],
    dev: tuple[str, ...],
    arch: str | None,
    model: str,
    vectors: str | None,
    init: str | None,
    silver: tuple[str, ...],
    related: tuple[str, ...],
    text: tuple[str, ...],
    lexicon: tuple[str, ...],
    card: str | None,
    config_files: tuple[str, ...],
    assignments: tuple[str, ...],
    log_file: str | None,
    resume: bool,
    force: bool,
    jobs: int,
    encoding: str,
    skip_invalid: bool,
    outdir: str | None,
    **flags: Any,
) -> None:
    """Train a model that tokenises, tags and parses.

    The defaults shown are those of the default architecture; each has its own preset.

    \b
    Examples:
      bparse train --train train.conllu --dev dev.conllu
      bparse train --train UD_Wolof-WTB --model wolof
      bparse train --arch gbsibl --train en.conllu
      bparse train --init en --train my-domain.conllu --model mine
    """
    from bilstm_parser.cli.progress import ProgressMonitor
    from bilstm_parser.parallel.workers import workers
    from bilstm_parser.readers.conllu import Reader
    from bilstm_parser.training.data import Further
    from bilstm_parser.training.setup import set_up_and_train

    settings = bist_settings(flags) | {key: flags[key] for key in _SETTING_FLAGS}
    if outdir:
        make_folder(outdir)
        model = os.path.join(outdir, model)
    given = {key: value for key, value in settings.items() if value is not None}
    monitor = ProgressMonitor(log_file)
    with monitor.shown(), workers(jobs) as executor:
        set_up_and_train(
            train_files,
            dev or None,
            arch=arch,
            config_files=config_files,
            settings=options.read_assignments(assignments) | given,
            vectors=vectors,
            init=init or None,
            model=model,
            resume=resume,
            force=force,
            reader=Reader(encoding, skip_invalid),
            monitor=monitor,
            further=Further(silver, related, text, lexicon),
            card=card,
            jobs=jobs,
            executor=executor,
        )
    log.info(f"the model is in {model}")
