"""The files that an analysis is given, and the options that say how to read and score them."""

import itertools
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

import click

from bilstm_parser.cli import options
from bilstm_parser.cli.options import F, together
from bilstm_parser.io.files import STANDARD_STREAM, check_readable
from bilstm_parser.io.overwriting import check_outputs

if TYPE_CHECKING:
    from bilstm_parser.analysis.subjects import Subjects

POOL = "+"
VERSUS = "vs"


def files(metavar: str = "GOLD PREDICTED...") -> Callable[[F], F]:
    return click.argument("files", nargs=-1, required=True, metavar=f"{metavar} [+ {metavar}]...")


tags = click.option(
    "--tags", type=click.Choice(["predicted", "given"]), default="predicted",
    help="For models: predict UPOS, or take it from GOLD.",
)  # fmt: skip
reading = together(
    click.option(
        "--name", "names", multiple=True, metavar="NAME",
        help="Repeat it to name each system in turn. By default, after its file.",
    ),
    tags,
    options.encoding,
    options.quiet,
)  # fmt: skip
scoring = together(
    click.option(
        "--metric", type=click.Choice(["las_full", "las", "uas"]), default="las_full",
        help="What must be right: head and whole label, head and label without subtype, or head.",
    ),
    options.no_punct,
)  # fmt: skip
train = click.option(
    "--train", multiple=True, metavar="FILE",
    help="Training data, to score unseen words. When pooling, give one for each treebank.",
)  # fmt: skip


def split_at(arguments: Sequence[str], separator: str) -> list[list[str]]:
    parts: list[list[str]] = [[]]
    for argument in arguments:
        if argument == separator:
            parts.append([])
        else:
            parts[-1].append(argument)
    return parts


def grouped_files(files: tuple[str, ...]) -> tuple[list[list[str]], list[list[str]]]:
    """The files of each treebank, and the first treebank's runs in their groups."""
    treebanks = split_at(files, POOL)
    first, *others = (split_at(paths[1:], VERSUS) for paths in treebanks)
    if any(list(map(len, other)) != list(map(len, first)) for other in others):
        raise click.UsageError(f"give groups of the same sizes after each {POOL}")
    groups = first if len(first) > 1 else [[path] for path in first[0]]
    if len(groups) < 2 or not all(groups):
        raise click.UsageError(f"give GOLD and two outputs, or groups with {VERSUS} between them")
    return [paths[:1] + [p for p in paths[1:] if p != VERSUS] for paths in treebanks], groups


def chosen_names(given: Sequence[str], groups: Sequence[Sequence[str]]) -> list[str]:
    from bilstm_parser.analysis.systems import short_names

    if given and not len(given) == len(set(given)) == len(groups):
        raise click.UsageError(f"give {len(groups)} different --name options, or none")
    return list(given) or short_names(groups)


def open_subjects(
    treebanks: Sequence[Sequence[str]],
    outputs: Sequence[str | None],
    names: Sequence[str],
    tags: str,
    encoding: str,
    metric: str | None = None,
    no_punct: bool = False,
    train: Sequence[str] = (),
    fewest_systems: int = 1,
    only_models: bool = False,
) -> "Subjects":
    """`treebanks` holds, for each, the gold file and then a file for each system."""
    from bilstm_parser.analysis.subjects import Subjects, open_gold
    from bilstm_parser.analysis.systems import AnalysedSystem
    from bilstm_parser.readers.conllu import Reader
    from bilstm_parser.stored.catalogue import locate

    sizes, paths = set(map(len, treebanks)), list(itertools.chain(*treebanks, train))
    if min(sizes) <= fewest_systems:
        raise click.UsageError("give a gold file and at least one output or model")
    if len(sizes) > 1:
        raise click.UsageError(f"give as many files after each {POOL} as before it")
    if paths.count(STANDARD_STREAM) > 1:
        raise click.UsageError("only one file can be standard input")
    if len(treebanks) > 1 and len(train) not in (0, len(treebanks)):
        raise click.UsageError("give one --train for each treebank, in the same order")
    names = chosen_names(names, [[path] for path in treebanks[0][1:]])
    check_outputs(outputs, paths)
    for path in paths:
        check_readable(locate(path))
    reader = Reader(encoding)
    gold_paths, *system_paths = zip(*treebanks, strict=True)
    gold, named = open_gold(gold_paths, reader), zip(names, system_paths, strict=True)
    systems = [AnalysedSystem.open(name, own, only_models) for name, own in named]
    return Subjects(gold, systems, reader, tags, metric, not no_punct, train)
