"""What the user should know about their data, short of an error."""

import sys

from valuescope.core.text import terminal_safe


def notify(message: str) -> None:
    print(terminal_safe(message), file=sys.stderr)


def quoted(text: str) -> str:
    """A user's value inside a message: in quotes, inert, and short."""
    return repr(text if len(text) <= 60 else text[:57] + "...")


def all_quoted(names: list[str], most: int = 8) -> str:
    """The first few of a user's values."""
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(quoted(name) for name in names[:most]) + rest
