"""Flags of the command line. One that is not given is left for a config file to set."""

import functools
import inspect
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Annotated, Any, get_args

import typer

if TYPE_CHECKING:  # It loads pydantic, which the first help should not wait for.
    from valuescope.settings.declaration import Config, Setting

Handler = Callable[..., None]
Flags = Mapping[str, Any]

_LIST = "LIST"
"""Such a flag takes commas or is repeated. The command receives one string with commas."""


def flag(kind: Any, metavar: str, help: str, *names: str) -> Any:
    kind = list[str] if metavar == _LIST else kind
    return Annotated[kind | None, typer.Option(*names, metavar=metavar, help=help)]


def switch(name: str, help: str) -> Any:
    return Annotated[bool | None, typer.Option(name, help=help)]


JSON = {"as_json": switch("--json", "Print the result as JSON.")}
RunFolder = Annotated[str, typer.Argument(metavar="RUN", help="A run folder.")]


def metavar(setting: "Setting") -> str:
    """What stands for its value in help. Empty for a switch."""
    kinds = setting.kinds
    if setting.metavar or kinds == [bool]:
        return setting.metavar
    if getattr(kinds[0], "__name__", "") == "ModelSpec":
        return "PROVIDER/NAME"
    if setting.is_several:
        return _LIST
    if isinstance(kinds[0], str):
        return "|".join(kinds)
    if setting.role.name in ("FILE", "FOLDER"):
        return "NAME_OR_" * bool(setting.built_in) + setting.role.name
    return {int: "N", float: "X"}.get(kinds[0], "TEXT")


def flag_for(setting: "Setting", help: str = "") -> Any:
    help, value = help or setting.described, metavar(setting)
    if not value:
        off = f"/--no-{setting.flag[2:]}" * setting.default
        return switch(setting.flag + off, help)
    kind = setting.kinds[0] if setting.kinds in ([int], [float]) else str
    kind = list[str] if setting.is_several else kind
    if setting.argument:
        # A config file can give it too.
        return Annotated[kind | None, typer.Argument(metavar=value, help=help)]
    return flag(kind, value, help)


def flags_for(config: "type[Config]", names: Iterable[str], **helps: str) -> Flags:
    """The flags of these settings, and of those that `helps` gives other words."""
    settings = config.settings()
    flags = {name: flag_for(settings[name], helps.get(name, "")) for name in (*names, *helps)}
    for name in flags.keys() & config.refused.keys():
        # Still accepted, so that the study can say what to use in its place.
        flags[name] = Annotated[get_args(flags[name])[0], typer.Option(hidden=True)]
    return flags


def with_flags(*groups: Flags) -> Callable[[Handler], Handler]:
    """Give a command these flags, which it receives in its `**flags`."""

    kinds = {name: kind for group in groups for name, kind in group.items()}
    shown = {name: get_args(kind)[1] for name, kind in kinds.items()}
    lists = {name for name in kinds if shown[name].metavar == _LIST}

    def parameter(name: str) -> inspect.Parameter:
        optional = type(None) in get_args(get_args(kinds[name])[0])
        default = None if optional else inspect.Parameter.empty
        return inspect.Parameter(
            name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=kinds[name]
        )

    def decorate(command: Handler) -> Handler:
        @functools.wraps(command)
        def wrapper(**given: Any) -> None:
            given = {name: value for name, value in given.items() if value not in (None, [])}
            command(**given | {name: ",".join(given[name]) for name in lists & given.keys()})

        *arguments, _ = inspect.signature(command).parameters.values()
        parameters = [*arguments, *map(parameter, kinds)]
        wrapper.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        wrapper.__annotations__ = {each.name: each.annotation for each in parameters}
        return wrapper

    return decorate
