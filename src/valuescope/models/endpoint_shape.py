"""Fits our contract to an endpoint that has a request and a response of its own."""

import re
from collections.abc import Mapping
from typing import Any

from valuescope.core.calls import Request
from valuescope.core.errors import CallError
from valuescope.models.contract import RETURNED
from valuescope.readers.conversations.messages import as_text
from valuescope.readers.notices import all_quoted

KEY = "{key}"
PLACEHOLDER = re.compile(r"\{([a-z_]+)\}")


def placeholders(template: object) -> set[str]:
    if isinstance(template, Mapping | list):
        parts = template.values() if isinstance(template, Mapping) else template
        return {name for part in parts for name in placeholders(part)}
    return set(PLACEHOLDER.findall(template)) if isinstance(template, str) else set()


def filled(template: Any, fields: Mapping[str, Any]) -> Any:
    """A text that is one placeholder takes that field's own type. What is put in is not read."""
    if isinstance(template, Mapping):
        return {key: filled(part, fields) for key, part in template.items()}
    if isinstance(template, list):
        return [filled(part, fields) for part in template]
    if not isinstance(template, str):
        return template
    if whole := PLACEHOLDER.fullmatch(template):
        return fields.get(whole[1])
    return PLACEHOLDER.sub(lambda found: as_text(fields.get(found[1])), template)


def new_text(request: Request) -> str:
    """All that was said to the agent since it last spoke, so that no instruction is dropped."""
    spoke = [n for n, message in enumerate(request.messages) if message.role == "assistant"]
    return "\n\n".join(message.text for message in request.messages[max(spoke, default=-1) + 1 :])


def reply_in(data: Any, path: str | None) -> str | dict[str, Any]:
    """With only the fields of our contract."""
    found, steps = data, None
    for key in path.split(".") if path else ():
        steps = (found.get("steps") if isinstance(found, dict) else None) or steps
        try:
            found = found[int(key)] if isinstance(found, list) else found[key]
        except (LookupError, TypeError, ValueError):
            raise CallError(f"The response has nothing at {path}. {_has(found)}") from None
    if isinstance(found, str):
        return {"text": found, "steps": steps} if steps else found
    if not isinstance(found, dict):
        raise CallError("The response is neither text/plain, a JSON string nor a JSON object.")
    known = {name: found[name] for name in RETURNED if found.get(name) is not None}
    if not known.keys() - {"usage"} and "text" not in found:
        raise CallError(
            f"The response has no `text`. Say where it is with `reply_path`. {_has(found)}"
        )
    return ({"steps": steps} if steps else {}) | known


def _has(found: object) -> str:
    return f"It has {all_quoted(list(found))}." if isinstance(found, dict) and found else ""
