"""The entry point: finds the subcommand, runs it, and turns a failure into one line."""

import importlib
import os
import pkgutil
import sys
from collections.abc import Sequence
from concurrent.futures import BrokenExecutor

import click

from koblitz_lab._checks import one_of
from koblitz_lab._cli._output import say, tolerate_any_encoding, tolerate_closed_stderr
from koblitz_lab._version import __version__

_SETTINGS = {"help_option_names": ["-h", "--help"], "show_default": True}
_FAULTS = click.ClickException, ValueError, TypeError, OSError, BrokenExecutor, ModuleNotFoundError

_BAD_INPUT = 2
# What a shell reports for a program that SIGINT or SIGPIPE has ended.
_INTERRUPTED = 130
_CLOSED_PIPE = 141


class _Subcommands(click.Group):
    """Offers the `command` of each module in this package, importing only the one that runs."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        modules = pkgutil.iter_modules(sys.modules[__package__].__path__)
        return sorted(m.name for m in modules if m.name != "main" and not m.name.startswith("_"))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        name = one_of(cmd_name, "command", self.list_commands(ctx))
        command: click.Command = importlib.import_module(f"{__package__}.{name}").command
        return command


@click.group(cls=_Subcommands, context_settings=_SETTINGS)
@click.version_option(__version__, message="%(prog)s %(version)s")
def _program() -> None:
    """A laboratory for elliptic-curve scalar multiplication."""


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command line, and return its exit status."""
    tolerate_closed_stderr()
    tolerate_any_encoding()
    if sys.stdout is None:
        say("koblitz-lab: standard output is closed; to discard it, send it to /dev/null")
        return _BAD_INPUT
    try:
        status = _run(list(sys.argv[1:] if arguments is None else arguments))
        sys.stdout.flush()
    except BrokenPipeError:
        _discard_output()
        return _CLOSED_PIPE
    except (KeyboardInterrupt, click.Abort):
        say("koblitz-lab: interrupted")
        return _INTERRUPTED
    except _FAULTS as error:
        try:
            sys.stdout.flush()
        except OSError:
            _discard_output()
        say(f"koblitz-lab: {' '.join(_describe(error).split())}")
        return _BAD_INPUT
    return status


def _run(arguments: list[str]) -> int:
    # Not click's own main(), which prints usage with each error and hides a closed pipe.
    try:
        with _program.make_context("koblitz-lab", arguments or ["--help"]) as context:
            _program.invoke(context)
    except click.exceptions.Exit as stop:
        return stop.exit_code
    return 0


def _describe(error: Exception) -> str:
    if isinstance(error, click.ClickException):
        return error.format_message()
    message = str(error) or type(error).__name__
    if isinstance(error, OSError) and error.strerror:
        message = f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return " ".join([message, *(f"({note})" for note in getattr(error, "__notes__", []))])


def _discard_output() -> None:
    """Python flushes standard output again as it exits, and would complain again."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
