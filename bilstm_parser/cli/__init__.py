"""The `bparse` command. Commands import the library late, so that `--help` is instant."""

import gc
import logging
import os
import signal
import sys
from contextlib import suppress
from typing import Any

import click

from bilstm_parser import __version__, limits
from bilstm_parser.cli.analyze import analyze
from bilstm_parser.cli.distill import distill
from bilstm_parser.cli.evaluate import evaluate
from bilstm_parser.cli.experiment import experiment
from bilstm_parser.cli.info import info
from bilstm_parser.cli.jackknife import jackknife
from bilstm_parser.cli.messages import for_terminal, show_messages
from bilstm_parser.cli.models import models
from bilstm_parser.cli.parse import parse
from bilstm_parser.cli.search import search
from bilstm_parser.cli.select import select
from bilstm_parser.cli.serve import serve
from bilstm_parser.cli.split import split
from bilstm_parser.cli.strip import strip
from bilstm_parser.cli.tag import tag
from bilstm_parser.cli.tokenize import tokenize
from bilstm_parser.cli.train import train
from bilstm_parser.errors import OUT_OF_MEMORY, BparseError, ConfigError

_SIGNALLED = 128  # plus the signal's number: the shell's convention
_SIGPIPE = 13


class _NonEmpty(click.types.StringParamType):
    """An unset shell variable gives an empty value, which must not pass for an absent option."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if value == "":
            self.fail("it is empty; if it comes from a shell variable, set that", param, ctx)
        return super().convert(value, param, ctx)


class _Commands(click.Group):
    """Turns every foreseen failure into one message and an exit status."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (BparseError, MemoryError) as error:
            failure = click.ClickException(for_terminal(str(error)) or OUT_OF_MEMORY)
            failure.exit_code = 2 if isinstance(error, ConfigError) else 1  # type: ignore[misc]
            raise failure from None
        except BrokenPipeError:
            ctx.exit(_SIGNALLED + _SIGPIPE)
        except KeyboardInterrupt as stop:
            _say_interrupted(stop)
            ctx.exit(_SIGNALLED + signal.SIGINT)
        except SystemExit as stop:  # from SIGTERM or SIGHUP
            if hasattr(stop, "__notes__"):
                _say_interrupted(stop)
            raise


def _say_interrupted(stop: BaseException) -> None:
    """The code that was stopped may have said, with `add_note`, what is saved and how to go on."""
    with suppress(OSError):  # after a hang-up, the terminal is gone
        for line in ["Interrupted.", *getattr(stop, "__notes__", [])]:
            click.echo(for_terminal(line), err=True)


@click.group(
    cls=_Commands,
    commands=[
        train,
        distill,
        parse,
        search,
        serve,
        evaluate,
        analyze,
        select,
        strip,
        tokenize,
        tag,
        split,
        jackknife,
        experiment,
        info,
        models,
    ],
    context_settings={"help_option_names": ["-h", "--help"], "show_default": True},
)
@click.version_option(__version__, prog_name="bparse")
def cli() -> None:
    """Train, run, score and explain neural dependency parsers on CoNLL-U.

    \b
    Example:
      bparse train --arch gbsibl --train en.conllu
      bparse parse model < in.conllu > out.conllu
      bparse eval in.conllu out.conllu
    """
    show_messages(logging.INFO)


def _refuse_empty_values(command: click.Command) -> None:
    for parameter in command.params:
        if parameter.type is click.STRING:
            parameter.type = _NonEmpty()
    if isinstance(command, click.Group):
        for subcommand in command.commands.values():
            _refuse_empty_values(subcommand)


_refuse_empty_values(cli)


def main() -> None:
    for variable in limits.BLAS_THREAD_VARIABLES:  # before NumPy loads
        os.environ.setdefault(variable, "1")
    gc.set_threshold(limits.GC_THRESHOLD)
    # As an exception, a signal lets temporary files be removed and workers be stopped.
    for name in ("SIGTERM", "SIGHUP"):
        number = getattr(signal, name, None)  # Windows has no SIGHUP
        if number and signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, lambda received, _: sys.exit(_SIGNALLED + received))
    try:
        cli(prog_name="bparse")
    except OSError as error:
        sys.exit(f"Error: {error}")
    finally:
        _drop_unwritable_output()
        gc.freeze()  # spares the collection at exit, a twentieth of a short run


def _drop_unwritable_output() -> None:
    """Or Python would try again at exit, and print a traceback about it."""
    try:
        if sys.stdout:
            sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
