"""The stub from which editors and type checkers learn the Python functions' arguments."""

import subprocess
import sys
from pathlib import Path

import valuescope
from valuescope import studies
from valuescope.auditing.config import AuditConfig
from valuescope.settings.calling import CallingConfig
from valuescope.settings.declaration import Config, Role
from valuescope.settings.judged import JudgedConfig
from valuescope.settings.team import TeamConfig

FILE = Path(valuescope.__file__).with_suffix(".pyi")
SHARED = (Config, CallingConfig, TeamConfig, JudgedConfig)

_HEAD = """\
# Written by `make reference` from the declarations of the settings. Do not edit.
from collections.abc import Mapping, Sequence
from typing import Any, Literal, TypedDict, Unpack, overload
from valuescope.core.errors import InputError as InputError, RunStopped as RunStopped
from valuescope.core.errors import ValuescopeError as ValuescopeError
from valuescope.settings.loading import File, Model, Models
"""
_CLASSES = {"ModelSpec": "Model", "Price": "str | Mapping[str, float]", "dict": "Mapping[str, Any]"}
_NUMBERED = ("id", "case")


def _type(setting):
    """As a user may write it, which is wider than what it is read as."""
    words = [kind for kind in setting.kinds if isinstance(kind, str)]
    first = "str" if words else setting.kinds[0].__name__
    if setting.role in (Role.FILE, Role.FOLDER):
        one = "File"
    elif first in _CLASSES or first == "Any":
        one = _CLASSES.get(first, first)
    elif hasattr(setting.kinds[0], "model_fields"):
        one = "str | Mapping[str, Any]"
    elif setting.is_several:
        one = "str | int" if setting.name in _NUMBERED else "str"
    else:
        one = f"Literal{words}" if words else " | ".join(kind.__name__ for kind in setting.kinds)
    return f"{one} | Sequence[{one}]" if setting.is_several else one


def _settings(name, configs, apart=()):
    bases = [each for each in SHARED if each not in configs and issubclass(configs[-1], each)]
    base = bases[-1] if bases else None
    types = {} if base else {"config": {"File": None}}
    for config in configs:
        for key, setting in config.settings().items():
            if key not in ("model", *apart, *(base.model_fields if base else ())):
                types.setdefault(key, {})[_type(setting)] = None
    lines = [f"    {key}: {' | '.join(kinds)}" for key, kinds in types.items()]
    parent = f"_{base.__name__}" if base else "TypedDict"
    return "\n".join([f"class _{name}({parent}, total=False):", *lines])


def _function(name, first, configs, apart=()):
    kind = name.title().replace("_", "")
    settings = f"**settings: Unpack[_{kind}]"
    doc = f'"""{getattr(valuescope, name).__doc__.splitlines()[0]}"""'
    lines = [_settings(kind, configs, apart)]
    if not issubclass(configs[-1], CallingConfig):
        return "\n".join([*lines, f"def {name}({first}, {settings}) -> Run:\n    {doc}"])
    if name == "audit":
        lines = [_settings(kind, configs, ["against"])]
        arguments = f"{first}, *, against: File, dry_run: Literal[False] = False, {settings}"
        lines.append(f"@overload\ndef {name}({arguments}) -> Comparison:\n    {doc}")
    dry_run = "Literal[True]" + ", against: File | None = None" * (name == "audit")
    for dry, result in (("Literal[False] = False", "Run"), (dry_run, "Forecast")):
        arguments = f"{first}, *, dry_run: {dry}, {settings}"
        lines.append(f"@overload\ndef {name}({arguments}) -> {result}:\n    {doc}")
    return "\n".join(lines)


def _study(study):
    commands = [each for each in (study.main, *study.commands.values()) if each.protocol]
    configs = [study.config(each) for each in commands]
    settings = configs[0].settings()
    given = {
        name: f"{name}: {_type(each)} | None = None"
        for name, each in settings.items()
        if each.argument
    }
    first = [*given.values()] or ["model: Models = None"]
    if not study.main.protocol:
        first.insert(0, f"command: Literal{list(study.commands)}")
    elif named := [name for name, each in study.commands.items() if not each.fixed]:
        first.append(f"command: Literal{named} | None = None")
    return _function(study.name, ", ".join(first), configs, given)


def text():
    homes = {name: home.split(":") for name, home in valuescope._homes().items()}
    importers = [s.config(each) for s in studies.every() for each in s.importers.values()]
    importers.sort(key=lambda config: len(config.model_fields))
    parts = [
        _HEAD,
        *(
            f"from {module} import {own} as {name}"
            for name, (module, own) in homes.items()
            if name not in ("audit", "import_run")
        ),
        f"__all__ = {valuescope.__all__}",
        *(_settings(config.__name__, [config]) for config in SHARED),
        _function("audit", "model: Model | None = None", [AuditConfig]),
        _function("import_run", "kind: str, source: File", importers, ["source"]),
        *map(_study, studies.every()),
    ]
    source = "\n".join(parts)
    for command in (["check", "--fix-only", "--select", "I,RUF022"], ["format"]):
        ruff = [sys.executable, "-m", "ruff", *command, "--quiet", "--stdin-filename", str(FILE)]
        source = subprocess.run(
            ruff, input=source, capture_output=True, text=True, check=True
        ).stdout
    return source
