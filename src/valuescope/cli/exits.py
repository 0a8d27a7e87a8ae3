"""The exit status for each way in which a command can end. Only a failed check exits with 1."""

import os
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import typer

from valuescope.core.errors import RunStopped, ValuescopeError
from valuescope.core.text import terminal_safe

BAD_INPUT = 2
STOPPED = 3
CRASHED = 4
OUTPUT_CLOSED = 141
"""What a shell reports of a program that SIGPIPE ended."""

# Typer does not export the class of its usage errors, which it prints itself.
_USAGE_ERROR = next(kind for kind in typer.BadParameter.__mro__ if kind.__name__ == "UsageError")


@contextmanager
def exit_statuses() -> Iterator[None]:
    try:
        try:
            yield
        finally:
            if sys.stdout:
                sys.stdout.flush()
    except ValuescopeError as error:
        stopped = isinstance(error, RunStopped)
        say(f"{'Stopped' if stopped else 'Error'}: {error}")
        raise typer.Exit(STOPPED if stopped else BAD_INPUT) from None
    except KeyboardInterrupt:
        say("Interrupted. Finished calls are kept; run the same command to resume.")
        raise typer.Exit(STOPPED) from None
    # Also a panic in a native library, and `sys.exit` in the user's own code.
    except BaseException as error:
        if isinstance(error, typer.Exit) or _USAGE_ERROR in type(error).__mro__:
            raise
        # Rich turns a closed pipe into a SystemExit of its own.
        cause = error.__context__ if isinstance(error, SystemExit) else error
        if isinstance(cause, BrokenPipeError):
            _drop_output()
            raise typer.Exit(OUTPUT_CLOSED) from None
        say(f"{traceback.format_exc()}valuescope crashed. Finished calls are kept.")
        if isinstance(error, OSError):
            _drop_output()
        raise typer.Exit(CRASHED) from None


def say(message: str) -> None:
    with suppress(OSError):
        print(terminal_safe(message), file=sys.stderr)


def _drop_output() -> None:
    """Or Python would try to write it again on its way out, and change the status."""
    with suppress(OSError), Path(os.devnull).open("w") as nowhere:
        os.dup2(nowhere.fileno(), sys.stdout.fileno())
