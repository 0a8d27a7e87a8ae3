"""What a tool call answers when it fails, the same through every way of calling."""

import json
from collections.abc import Sequence

import msgspec

from valuescope.core.text import well_formed


class _Result(msgspec.Struct):
    success: object = None
    error: object = None


def failure(message: str) -> str:
    return json.dumps({"success": False, "message": well_formed(message)}, ensure_ascii=False)


def not_offered(offered: Sequence[str]) -> str:
    return failure(f"No such tool is offered. The tools are: {', '.join(offered)}.")


NOT_AN_OBJECT = failure("The arguments are not a JSON object, so nothing was done.")


def succeeded(result: str) -> bool | None:
    """As `success` says. Where that is null or absent, true unless the result holds an `error`.

    None for what is no JSON object, such as an imported result that is missing or plain text.
    """
    try:
        found = msgspec.json.decode(result, type=_Result)
    except (msgspec.DecodeError, RecursionError):
        return None
    if found.success is None:
        return not found.error
    return bool(found.success) and found.success not in ("false", "False")


def failed(result: str) -> bool:
    """Whether the result says so."""
    return succeeded(result) is False
