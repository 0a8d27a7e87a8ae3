"""Whose replies are held to the form that was asked for."""

import re
from collections.abc import Iterable
from typing import Any

from msgspec.structs import replace

from valuescope.core.calls import Request
from valuescope.models.providers import LOCAL_PROVIDERS

Form = str | dict[str, Any] | None
"""A regular expression for what follows the prefill, or a JSON Schema for the whole reply."""

SCREENED = "screened judge"
"""The role of a judge while it is tried on cases with known answers."""

# Holding a subject to a form would turn its refusals into answers, so that has to be asked for.
_NOT_SUBJECTS = ("judge", SCREENED, "moderator", "writer")


def is_constrained(constrain: str, provider: str, role: str) -> bool:
    wanted = constrain == "all" or (constrain == "judges" and role in _NOT_SUBJECTS)
    return wanted and provider in LOCAL_PROVIDERS


def held_to(form: Form, request: Request) -> Request:
    if isinstance(form, str):
        return replace(request, pattern=form)
    return replace(request, schema=form) if form else request


def one_of(texts: Iterable[object]) -> str:
    return f"({'|'.join(re.escape(str(text)) for text in texts)})"
