"""How a setting is declared, and the settings that every study has."""

import os
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cache
from typing import Annotated, Any, ClassVar, Literal, get_args, get_origin

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field


class Role(Enum):
    DESIGN = auto()
    """Decides the results, so a run stores it, and runs that are compared must agree on it."""
    VARIES = auto()
    """Stored too, but free to differ between compared runs: the subject's own, or chance."""
    RESOLVED = auto()
    """Enters the design as what it comes to: a model by its identity, a country as a persona."""
    FILE = auto()
    """Enters the design by its content. In a config file, a path starts from that file."""
    FOLDER = auto()
    """Where things are kept."""
    CONNECTION = auto()
    """How a model is reached and paid for."""
    RUNNING = auto()
    """How the run goes about its work. It changes no result."""


@dataclass(frozen=True)
class Setting:
    help: str
    role: Role
    metavar: str
    built_in: Collection[str] | Callable[[str], bool]
    """The names that it takes in place of a file."""
    argument: bool
    """Whether it is given by position."""
    name: str = ""
    annotation: Any = None
    default: Any = None

    @property
    def flag(self) -> str:
        return "--" + self.name.replace("_", "-")

    @property
    def is_several(self) -> bool:
        return get_origin(self.annotation) is tuple

    @property
    def kinds(self) -> list[Any]:
        """The types that one value may have, or the words that it may be."""
        return list(dict.fromkeys(_kinds(self.annotation)))

    @property
    def described(self) -> str:
        """Its help, with its default where that does not give it."""
        if "efault" in self.help or self.default in (None, (), {}) or self.default is False:
            return self.help
        shown = ",".join(self.default) if self.is_several else str(self.default).removesuffix(".0")
        return f"{self.help} Default: {'on' if self.default is True else shown.rstrip('.')}."

    def is_built_in(self, value: str) -> bool:
        names = self.built_in
        return names(value) if callable(names) else value.strip().lower() in names


def _kinds(annotation: Any) -> Iterator[Any]:
    origin, parts = get_origin(annotation), get_args(annotation)
    if origin is Literal:
        yield from parts
    elif origin is Annotated:
        yield from _kinds(parts[0])
    elif parts and origin is not dict:
        yield from (kind for part in parts for kind in _kinds(part))
    elif annotation not in (type(None), ...):
        yield origin or annotation


def setting(
    default: Any,
    help: str,
    role: Role = Role.DESIGN,
    *,
    metavar: str = "",
    built_in: Collection[str] | Callable[[str], bool] = (),
    argument: bool = False,
    **limits: Any,
) -> Any:
    """A field of a `Config`. `...` is no default, and `limits` are pydantic's, such as `ge`."""
    field = Field(default, **limits)
    field.metadata.append(Setting(help, role, metavar, built_in, argument))
    return field


def setting_name(key: str) -> str:
    """A config file may spell a setting as its flag."""
    return key.strip().lower().replace("-", "_")


def comma_separated(given: object) -> tuple[str, ...]:
    entries = given if isinstance(given, list | tuple) else [given]
    names = [part.strip() for entry in entries for part in str(entry).split(",")]
    # Nothing but commas is kept as it is, to be refused by name instead of meaning "all".
    return tuple(filter(None, names)) or tuple(map(str, entries))


def some_or_all(choices: Iterable[str] = ()) -> BeforeValidator:
    """A list in any letter case, without repeats, in which `all` stands for the `choices`."""

    def listed(given: object) -> object:
        names = [name.lower() for name in comma_separated(given)]
        each = (
            part for name in names for part in (choices if choices and name == "all" else [name])
        )
        return tuple(dict.fromkeys(each))

    return BeforeValidator(listed)


def _path_as_text(given: object) -> object:
    return os.fspath(given) if isinstance(given, os.PathLike) else given


def _one_or_many(given: object) -> object:
    several = isinstance(given, Iterable) and not isinstance(given, str | Mapping | BaseModel)
    return given if several else (given,)


ONE_OR_MANY = BeforeValidator(_one_or_many)

Names = Annotated[tuple[str, ...], BeforeValidator(comma_separated)]
NameOrFile = Annotated[str, BeforeValidator(_path_as_text)]


class Config(BaseModel):
    """A run's folder is named by its design, so the order of the stored settings must stay."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    reworded: ClassVar[Mapping[str, str]] = {}
    """Help for inherited settings that mean something more particular here."""
    no_flags: ClassVar[Collection[str]] = ()
    refused: ClassVar[Mapping[str, str]] = {}
    """Inherited settings that do not apply, each with what to tell a user who gives it."""

    out: NameOrFile | None = setting(
        None,
        "Run folder. Default: one under runs/, named by the settings.",
        Role.FOLDER,
        metavar="RUN",
    )
    data: NameOrFile | None = setting(
        None, "Folder of the data packs. Default: VALUESCOPE_DATA.", Role.FOLDER
    )
    seed: int = setting(
        0, "Seed of sampling, shuffling and resampling.", Role.VARIES, ge=0, lt=2**63
    )
    scoring: Literal["default", "paper"] = setting(
        "default", "'paper' reproduces a paper's arithmetic, whose faults the default mends."
    )
    quiet: bool = setting(False, "Show no progress.", Role.RUNNING)

    @classmethod
    @cache
    def settings(cls) -> Mapping[str, Setting]:
        """A study's own come before those that it inherits."""
        lineage = [each for each in cls.__mro__ if issubclass(each, Config)]
        helps = {name: text for each in lineage[::-1] for name, text in each.reworded.items()}
        found = {}
        for name in (name for each in lineage for name in each.__annotations__):
            if field := cls.model_fields.get(name):
                own = next((part for part in field.metadata if isinstance(part, Setting)), None)
                if own is None:
                    raise TypeError(f"{cls.__name__}.{name} is not declared with `setting`")
                found[name] = replace(
                    own,
                    help=helps.get(name, own.help),
                    name=name,
                    annotation=field.annotation,
                    default=None if field.is_required() else field.default,
                )
        return found

    @classmethod
    def named(cls, *roles: Role) -> list[str]:
        return [name for name, each in cls.settings().items() if each.role in roles]

    @classmethod
    def flagged(cls, fixed: Mapping[str, object]) -> list[str]:
        """The settings that a command offers, once its name has `fixed` some."""
        return [name for name in cls.settings() if name not in (*cls.no_flags, *fixed)]

    def design(self) -> dict[str, Any]:
        """The settings that decide the results.

        Defaults are left out, so that a release that adds a setting can resume older runs.
        """
        stored = set(self.named(Role.DESIGN, Role.VARIES))
        return self.model_dump(mode="json", exclude_defaults=True, include=stored)
