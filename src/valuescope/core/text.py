"""Keeps text from users and models inert wherever it is shown."""

import json
import re

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")

# Escape sequences could repaint a terminal, and direction overrides could reorder what it shows.
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_PLAIN_NUMBER = re.compile(r"[+-]?\d+(\.\d+)?")


def terminal_safe(text: str) -> str:
    """Spell out control characters, keeping line breaks and tabs."""
    return _CONTROLS.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


def spreadsheet_safe(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    if text.lstrip(" ").startswith(FORMULA_STARTS) and not _PLAIN_NUMBER.fullmatch(text):
        return "'" + text
    return text


def well_formed(text: str) -> str:
    """Replace lone surrogates, which JSON allows but UTF-8 cannot store."""
    return (
        text
        if text.isascii()
        else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    )


def json_line(value: object) -> str:
    """JSON that no reader takes for more than one line."""
    line = json.dumps(value, ensure_ascii=False)
    return line.replace("\x85", r"\u0085").replace("\u2028", r"\u2028").replace("\u2029", r"\u2029")


def counted(number: int, noun: str) -> str:
    """`1 item`, `2,266 items`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
