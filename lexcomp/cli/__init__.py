"""The command line. Each command imports its heavy libraries only when it runs."""

import atexit
import gc
import io
import sys
from collections.abc import Sequence
from importlib import import_module

import typer

from lexcomp import progress
from lexcomp.cli.wording import say
from lexcomp.errors import InputError
from lexcomp.machine import collect_seldom

# Each command is the function of that name in the module of that name.
_COMMANDS = "run ingest analyse report explain count concordance status check collect forget slang settings".split()  # noqa: SIM905


def application(arguments: Sequence[str]) -> typer.Typer:
    app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)
    app.callback(help="Which words rose, at whose expense, and did their topic carry them?")(lambda: None)
    for name in [arguments[0]] if arguments and arguments[0] in _COMMANDS else _COMMANDS:
        app.command(name)(getattr(import_module(f"lexcomp.cli.{name}"), name))
    return app


def main(arguments: Sequence[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    progress.shown.set(True)
    collect_seldom()
    atexit.register(gc.freeze)  # or Python would free every library's objects one by one as it ends
    if isinstance(sys.stdout, io.TextIOWrapper):  # a cron job's or a Windows pipe's encoding may lack a letter
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        application(arguments)(list(arguments), prog_name="lexcomp")
    except InputError as error:
        _fail(str(error))
    except OSError as error:
        _fail(f"{error.filename}: {error.strerror}." if error.filename else str(error))


def _fail(message: str) -> None:
    say(f"lexcomp: {message}", file=sys.stderr)
    sys.exit(2)
