"""Keeps settings that were stored without their secrets from being used as if they were whole."""

from collections.abc import Iterable, Mapping
from typing import Any

from valuescope.core.errors import InputError
from valuescope.models.http.secrets import HIDDEN, url_secrets
from valuescope.models.spec import ModelSpec

GAP = f"#{HIDDEN}"
"""Ends a stored address from which a login or a query was taken."""


def with_gaps_marked(value: Any, name: str = "") -> Any:
    if isinstance(value, dict):
        return {key: with_gaps_marked(part, key) for key, part in value.items()}
    if isinstance(value, list):
        return [with_gaps_marked(part, name) for part in value]
    return value + GAP if name == "base_url" and url_secrets(str(value)) else value


def refuse_hidden(specs: Iterable[ModelSpec]) -> None:
    for spec in specs:
        for name in ("base_url", "extra_body", "api_key_env", "headers", "request"):
            if _is_hidden(getattr(spec, name)):
                raise InputError(
                    f"The {name} of {spec.shown_name} holds {HIDDEN}, where an earlier run stored "
                    "it without its secret. Nothing was sent. Give the model with its full "
                    "settings in the file of --config"
                    f"{', or the address with --base-url' * (name == 'base_url')}."
                )


def _is_hidden(value: object) -> bool:
    if isinstance(value, Mapping):
        return any(map(_is_hidden, value.values()))
    if isinstance(value, list | tuple):
        return any(map(_is_hidden, value))
    return isinstance(value, str) and (value == HIDDEN or value.endswith(GAP))
