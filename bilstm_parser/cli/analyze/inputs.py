"""The files that an analysis is given, and the options that say how to read and score them."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import click

from bilstm_parser.cli import options
from bilstm_parser.cli.options import F, together
from bilstm_parser.io.files import STANDARD_STREAM, check_readable

if TYPE_CHECKING:
    from bilstm_parser.analysis.evaluation import Evaluation
    from bilstm_parser.analysis.gold import Gold
    from bilstm_parser.analysis.systems import System

POOL = "+"
log = logging.getLogger(__name__)


def files(metavar: str = "GOLD PREDICTED...") -> Callable[[F], F]:
    return click.argument("files", nargs=-1, required=True, metavar=f"{metavar} [+ {metavar}]...")


reading = together(
    click.option(
        "--name", "names", multiple=True, metavar="NAME",
        help="Repeat it to name each system in turn. By default, after its file.",
    ),
    click.option(
        "--tags", type=click.Choice(["predicted", "given"]), default="predicted",
        help="For models: predict UPOS, or take it from GOLD.",
    ),
    options.encoding,
    options.quiet,
)  # fmt: skip
scoring = together(
    click.option(
        "--metric", type=click.Choice(["las_full", "las", "uas"]), default="las_full",
        help="An arc is right by head and whole label, by head and label up to :, or by head.",
    ),
    click.option("--no-punct", is_flag=True, help="Leave out words whose gold tag is punctuation."),
)  # fmt: skip
train = click.option(
    "--train", multiple=True, metavar="FILE",
    help="Training data, to score unseen words. When pooling, give one for each treebank.",
)  # fmt: skip


def split(arguments: Sequence[str], separator: str) -> list[list[str]]:
    parts: list[list[str]] = [[]]
    for argument in arguments:
        if argument == separator:
            parts.append([])
        else:
            parts[-1].append(argument)
    return parts


def chosen_names(given: Sequence[str], groups: Sequence[Sequence[str]]) -> list[str]:
    from bilstm_parser.analysis.systems import short_names

    if given and not len(given) == len(set(given)) == len(groups):
        raise click.UsageError(f"give {len(groups)} different --name options, or none")
    return list(given) or short_names(groups)


@dataclass(frozen=True)
class Inputs:
    """`treebanks` holds, for each, the gold file and then a file for each system."""

    treebanks: Sequence[Sequence[str]]
    names: Sequence[str]
    tags: str
    encoding: str
    metric: str | None = None
    no_punct: bool = False
    train: Sequence[str] = ()
    fewest_systems: int = 1

    def __post_init__(self) -> None:
        sizes = set(map(len, self.treebanks))
        if min(sizes) <= self.fewest_systems:
            raise click.UsageError("give a gold file and at least one output or model")
        if len(sizes) > 1:
            raise click.UsageError(f"give as many files after each {POOL} as before it")
        if self.paths.count(STANDARD_STREAM) > 1:
            raise click.UsageError("only one file can be standard input")
        if len(self.treebanks) > 1 and len(self.train) not in (0, len(self.treebanks)):
            raise click.UsageError("give one --train for each treebank, in the same order")
        self.system_names()

    @property
    def paths(self) -> list[str]:
        return [*(path for paths in self.treebanks for path in paths), *self.train]

    def system_names(self) -> list[str]:
        return chosen_names(self.names, [[path] for path in self.treebanks[0][1:]])

    def open(self, only_models: bool = False) -> "tuple[Gold, list[System]]":
        from bilstm_parser.analysis.gold import Gold
        from bilstm_parser.analysis.systems import System, is_model
        from bilstm_parser.io.storage import locate
        from bilstm_parser.treebank.reader import Reader

        for path in self.paths:
            check_readable(locate(path))
        golds, *columns = zip(*self.treebanks, strict=True)
        for path in filter(is_model, golds):
            raise click.UsageError(f"{path} is a model, but GOLD belongs there; mind the order")
        named = zip(self.system_names(), columns, strict=True)
        systems = [System.open(name, paths, only_models) for name, paths in named]
        for system in systems:
            if len(kinds := {model.config.arch for model in system.models if model}) > 1:
                log.warning(
                    f"{system.name} pools {' and '.join(sorted(kinds))} models; "
                    f"give the systems in the same order after each {POOL}"
                )
        return Gold(golds, Reader(self.encoding)), systems

    def evaluate(self, gold: "Gold", systems: "Sequence[System]") -> "Evaluation":
        from bilstm_parser.analysis.evaluation import Evaluation, Output
        from bilstm_parser.treebank.reader import Reader

        assert self.metric
        reader = Reader(self.encoding)
        outputs = [
            Output.judge(s.name, gold, s.predictions(gold, reader, self.tags), s.reads_gold)
            for s in systems
        ]
        return Evaluation(gold, outputs, self.metric, not self.no_punct)

    def known_words(self) -> list[set[str]]:
        """For each treebank, if there is training data."""
        from bilstm_parser.analysis.breakdown import known_words
        from bilstm_parser.treebank.reader import Reader

        reader = Reader(self.encoding)
        known = [known_words(path, reader) for path in self.train]
        return [set().union(*known)] if known and len(self.treebanks) == 1 else known

    def conditions(self, systems: "Sequence[System]") -> dict[str, str]:
        """What a reader must know to compare these figures with others."""
        found = {}
        if self.metric:
            found["metric"] = self.metric
            found["punctuation"] = "left out" if self.no_punct else "counted"
        if models := [model for system in systems for model in system.models if model]:
            # A model that learned no tags ignores those of the gold file.
            used = {self.tags if m.can_tag else "given" for m in models if m.vocabulary.tags}
            found["tags"] = "mixed" if len(used) > 1 else next(iter(used), "none")
        if any(system.reads_gold for system in systems):
            found["note"] = "a diagnostic: an ablated model marked (reads gold) reads the gold tree"
        return found
