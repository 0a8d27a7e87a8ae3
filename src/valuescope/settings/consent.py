"""Keeps a file, which may be someone else's, from sending the user's keys to its own addresses."""

from collections.abc import Iterator, Mapping
from typing import Any

from valuescope.core.errors import InputError
from valuescope.models.http.endpoints import VARIABLE_NAME
from valuescope.models.http.secrets import SECRET_NAME, public_url
from valuescope.settings.declaration import comma_separated, setting_name

Settings = Mapping[str, Any]

_SENT_AS_IS = ("extra_body", "headers", "request")


def joined(from_file: Settings, given: Settings, source: object) -> dict[str, Any]:
    """The user's settings over a file's. A key goes to a file's address only if they name it.

    Where `api_key_env` repeats a name that a model or harness has, it is that consent and no more.
    """
    theirs = {name: value for name, value in from_file.items() if name not in given}
    # Beside an address of the user's own, a variable is named for that address alone.
    own_address = bool(given.get("base_url"))
    agreed = _names(given, "harness_env") + (() if own_address else _names(given, "api_key_env"))
    their_groups = list(_groups(theirs))
    for_any_model = [url for each in their_groups if "name" not in each for url in _places(each)]
    everywhere = [url for each in their_groups for url in _places(each)]
    placed: set[str] = set()
    wanted: dict[str, list[str]] = {}
    for settings in (theirs, {k: v for k, v in given.items() if k != "api_key_env"}):
        for group in _groups(settings):
            places = everywhere
            if "name" in group and "env" not in group:
                own = _places(group) if settings is theirs else []
                places = own if group.get("base_url") else own + for_any_model
            for name in _keys_named(group):
                placed.add(name)
                if places and name not in agreed:
                    wanted.setdefault(name, []).extend(places)
    if wanted:
        raise InputError(_refusal(source, wanted, own_address))
    settings = {**theirs, **given}
    if "api_key_env" in given and not own_address:
        settings["api_key_env"] = [n for n in _names(given, "api_key_env") if n not in placed]
    return settings


def _refusal(source: object, wanted: Mapping[str, list[str]], own_address: bool) -> str:
    if not all(map(VARIABLE_NAME.fullmatch, wanted)):
        return f"{source}: api_key_env takes the name of an environment variable, never a key."
    sendings = [f"{name} to {' and '.join(dict.fromkeys(urls))}" for name, urls in wanted.items()]
    return (
        f"{source} would send your {', and '.join(sendings)}. A file cannot decide that. If you "
        f"trust it, add --api-key-env {','.join(wanted)} (in Python, api_key_env=...)"
        f"{', and move --base-url into the file' * own_address}."
    )


def _groups(value: object) -> Iterator[Settings]:
    """The settings themselves, and those of every model, harness and part within."""
    if isinstance(value, list | tuple):
        for each in value:
            yield from _groups(each)
    elif isinstance(value, Mapping):
        group = {setting_name(str(name)): each for name, each in value.items()}
        yield group
        yield from _groups([each for name, each in group.items() if name not in _SENT_AS_IS])


def _names(group: Settings, setting: str) -> tuple[str, ...]:
    return comma_separated(group[setting]) if group.get(setting) else ()


def _keys_named(group: Settings) -> list[str]:
    for_harness = _names(group, "harness_env") + _names(group, "env")
    return [*_names(group, "api_key_env"), *filter(SECRET_NAME.search, for_harness)]


def _places(group: Settings) -> list[str]:
    given = group.get("base_url") or ()
    urls = [public_url(str(url)) for url in (given if isinstance(given, list | tuple) else [given])]
    return urls + [f"the addresses in {file}" for file in _names(group, "api_slots")]
