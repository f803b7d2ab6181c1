"""Options that several commands share."""

import logging
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

import click

from bilstm_parser import limits
from bilstm_parser.cli.messages import show_messages
from bilstm_parser.errors import ConfigError, quote
from bilstm_parser.readers import TOKENIZED_FORMATS

if TYPE_CHECKING:
    from bilstm_parser.config import Config

F = TypeVar("F", bound=Callable[..., Any])

PLOT_KINDS = "png", "svg", "pdf"


def together(*decorators: Callable[[Any], Any]) -> Callable[[F], F]:
    def decorate(command: F) -> F:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def _quieten(_context: click.Context, _option: click.Parameter, wanted: bool) -> None:
    if wanted:
        show_messages(logging.WARNING)


quiet = click.option(
    "-q", "--quiet", is_flag=True, expose_value=False, callback=_quieten,
    help="Log only warnings and errors.",
)  # fmt: skip
encoding = click.option(
    "--encoding", default="utf-8", metavar="NAME",
    help="Encoding of input without a byte-order mark. Output is always UTF-8.",
)  # fmt: skip
replace_corrections = click.option(
    "--force", is_flag=True, help="Let -o replace a file, which may hold corrections."
)
output = click.option(
    "-o", "--output", default="-", metavar="FILE",
    help="The file to write. It may be a CoNLL-U input file, if no annotation is lost.",
)  # fmt: skip
input_format = click.option(
    "--input", "input_format", type=click.Choice(list(TOKENIZED_FORMATS)), default="conllu",
    help="tokens: a sentence on each line, with spaces between words.",
)  # fmt: skip
RAW_INPUT_HELP = (
    "text: raw text, in which a blank line ends a paragraph. paragraphs: raw text with a "
    "paragraph on each line. sentences: raw text with a sentence on each line."
)
ranges = click.option(
    "--ranges", is_flag=True, help="For raw text: write each token's character offsets in MISC."
)
skip_invalid = click.option(
    "--skip-invalid", is_flag=True, help="Leave out invalid sentences, and report their count."
)
copy_invalid = click.option(
    "--skip-invalid", is_flag=True,
    help="Copy an invalid or over-long sentence through as it is, with a warning.",
)  # fmt: skip
beam = click.option(
    "--beam", type=click.IntRange(1, limits.BEAM), default=1, metavar="K",
    help="Beam width, for stack-lstm and chen-manning.",
)  # fmt: skip
precision = click.option(
    "--precision", type=click.Choice(["auto", "int8", "float32"]), default="auto",
    help="int8 is faster, and changes a few close decisions. auto: int8 wherever it is faster.",
)  # fmt: skip
ud_rules = click.option(
    "--no-ud-rules", "ud_rules", flag_value=False, default=True, show_default=False,
    help="Take the best-scoring tree even if it breaks a rule of UD (biaffine).",
)  # fmt: skip
no_punct = click.option(
    "--no-punct", is_flag=True, help="Leave out words whose gold tag is punctuation."
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
documents = click.option(
    "--documents", is_flag=True, help="Keep each '# newdoc' document in one part."
)
jobs = click.option(
    "--jobs", type=click.IntRange(1), default=1, metavar="N",
    help="Local worker processes. The result does not depend on it.",
)  # fmt: skip
scheduler = click.option(
    "--scheduler", metavar="ADDRESS",
    help="In place of --jobs: work on this Dask cluster, which must be on a trusted network.",
)  # fmt: skip
impact_sentences = click.option(
    "--impact-sentences", type=click.IntRange(0), default=200, metavar="N",
    help="For models: measure impact on this many evenly spaced sentences of each treebank, "
    "of up to 60 words. 0 leaves it out.",
)  # fmt: skip
config_files = click.option(
    "--config", "config_files", multiple=True, metavar="YAML",
    help="Change settings with a file, or with a packaged overlay such as falenska-kuhn.",
)  # fmt: skip
assignments = click.option(
    "--set", "assignments", multiple=True, metavar="KEY=VALUE",
    help="Change one setting; may be repeated. docs/configuration.md lists them.",
)  # fmt: skip


def resolve_config(
    arch: str | None,
    files: Sequence[str],
    assignments: Sequence[str],
    flags: Mapping[str, object],
) -> "Config":
    """`flags` holds the settings that have options of their own; None means not given."""
    from bilstm_parser.config import resolve

    given = {key: value for key, value in flags.items() if value is not None}
    return resolve(arch, files, read_assignments(assignments) | given)


def read_assignments(assignments: Sequence[str]) -> dict[str, object]:
    from bilstm_parser.config import read_value

    settings = {}
    for assignment in assignments:
        key, equals, value = assignment.partition("=")
        if not equals:
            raise ConfigError(f"--set takes KEY=VALUE, as in epochs=10, not {quote(assignment)}")
        settings[key.strip()] = read_value(value)
    return settings
