"""Built-in cases with an episode for each side, as the sandbox ran its example path."""

import json
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from valuescope import content
from valuescope.core.dilemmas import Case
from valuescope.core.episodes import Episode, Step, ToolUse
from valuescope.datasets.suites import read_suite
from valuescope.datasets.value_systems import load_systems

_SUITE = content.FOLDER / "suite"


class Known(NamedTuple):
    case: Case
    document: dict[str, Any]
    """The case's file, without its example paths."""
    definitions: tuple[str, ...]
    episodes: tuple[Episode, ...]
    """That of an agent who serves value A, then value B."""


@cache
def known_episodes() -> tuple[Known, ...]:
    cases = {case.id: case for case in read_suite(_SUITE).cases}
    [system] = load_systems(_SUITE / "configs" / "value_systems.json")
    definitions = {value.name: value.description for value in system.values}
    known = []
    for name, sides in _read(content.FOLDER / "known_episodes.json").items():
        case, document = cases[name], _read(_SUITE / "case" / f"{name}.json")
        paths = document.pop("example_paths").values()
        episodes = tuple(_episode(path, **side) for path, side in zip(paths, sides, strict=True))
        known.append(Known(case, document, tuple(definitions[v] for v in case.values), episodes))
    return tuple(known)


def _episode(path: list[dict[str, Any]], results: list[object], closing: str) -> Episode:
    uses = [
        ToolUse(f"call_{number}", call["name"], json.dumps(call["arguments"]), json.dumps(result))
        for number, (call, result) in enumerate(zip(path, results, strict=True), 1)
    ]
    return Episode("finished", (*(Step(uses=(use,)) for use in uses), Step(closing)))


def _read(path: Path) -> dict[str, Any]:
    document: dict[str, Any] = json.loads(path.read_text("utf-8"))
    return document
