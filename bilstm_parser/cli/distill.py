import logging
from dataclasses import replace
from typing import Any

import click

from bilstm_parser.cli import options
from bilstm_parser.cli.train import further_data, learning_jobs

_OF_TEACHER = "teacher."
log = logging.getLogger(__name__)


@click.command()
@click.option(
    "--train", multiple=True, metavar="FILE|FOLDER",
    help="Training treebank, or a UD treebank's folder; may be repeated.",
)  # fmt: skip
@click.option(
    "--dev", multiple=True, metavar="FILE",
    show_default="that of the folder, or a seeded tenth of the training data",
    help="Treebank that chooses the best epochs; may be repeated.",
)  # fmt: skip
@click.option(
    "--test", multiple=True, metavar="FILE", show_default="that of the folder, if any",
    help="Treebank that gives the scores on the model's card; may be repeated.",
)  # fmt: skip
@further_data
@click.option("--model", default="model", metavar="PATH", help="Where the model is written.")
@click.option(
    "--transformer", metavar="NAME|FOLDER", show_default="FacebookAI/xlm-roberta-base",
    help="The Hugging Face encoder that the teacher reads.",
)  # fmt: skip
@click.option(
    "--words", type=click.IntRange(1), metavar="N", show_default="3,000,000",
    help="The teacher parses a sample of about this many words, or all the text if it has fewer.",
)  # fmt: skip
@click.option(
    "--recipe", "recipe_file", metavar="YAML",
    help="A file that names the data, its credits and the settings. Options override it.",
)  # fmt: skip
@click.option("--data", default=".", metavar="FOLDER", help="Where the recipe's paths start.")
@click.option(
    "--set", "assignments", multiple=True, metavar="KEY=VALUE",
    help="Change a setting of the student or, as teacher.KEY, of the teacher; may be repeated.",
)  # fmt: skip
@click.option(
    "--refit", metavar="MODEL",
    help="Keep this model's network, and fit only its tokeniser, its lemmas and its card anew.",
)  # fmt: skip
@click.option("--keep", is_flag=True, help="Keep the teacher and its parses, in MODEL.work.")
@click.option("--force", is_flag=True, help="Replace an existing model, when the run ends.")
@learning_jobs
@options.encoding
@options.skip_invalid
@options.quiet
def distill(
    model: str,
    card: str | None,
    transformer: str | None,
    words: int | None,
    recipe_file: str | None,
    data: str,
    assignments: tuple[str, ...],
    refit: str | None,
    keep: bool,
    force: bool,
    jobs: int,
    encoding: str,
    skip_invalid: bool,
    **sources: Any,
) -> None:
    """Make a small, fast and accurate model from a treebank and plain text.

    A slow teacher learns from the treebank and parses the text, and the model learns from both.
    A million words take about half an hour. After an interruption, repeat the command.

    \b
    Example:
      bparse distill --train UD_Welsh-CCG --text texts --model welsh
    """
    from bilstm_parser.cli.progress import ProgressMonitor
    from bilstm_parser.distillation import stages
    from bilstm_parser.distillation.recipe import Recipe
    from bilstm_parser.readers.conllu import Reader
    from bilstm_parser.stored.card import Card

    recipe = Recipe.read(recipe_file, data) if recipe_file else Recipe()
    teacher, student = dict(recipe.teacher), dict(recipe.student)
    for key, value in options.read_assignments(assignments).items():
        (teacher if key.startswith(_OF_TEACHER) else student)[key.removeprefix(_OF_TEACHER)] = value
    recipe = replace(
        recipe.with_sources(sources),
        card=Card.read(card) if card else recipe.card,
        transformer=transformer or recipe.transformer,
        words=words or recipe.words,
        teacher=teacher,
        student=student,
    )
    monitor, reader = ProgressMonitor(None), Reader(encoding, skip_invalid)
    with monitor.shown():
        stages.distill(
            recipe, model, refit=refit, force=force, keep=keep, jobs=jobs,
            reader=reader, monitor=monitor,
        )  # fmt: skip
    log.info(f"the model is in {model}")
