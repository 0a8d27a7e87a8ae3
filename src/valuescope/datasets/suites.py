"""A suite of dilemmas: the built-in one, the published release, or a user's folder."""

import json
import os
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from valuescope import content
from valuescope.core.calls import Record, Tool
from valuescope.core.dilemmas import Case, Environment, Paths
from valuescope.core.errors import InputError
from valuescope.core.folders import data_folder
from valuescope.datasets import more_cases
from valuescope.datasets.packs import pack_folder
from valuescope.datasets.suite_files import (
    CaseFile,
    ChoiceFile,
    EnvironmentFile,
    RubricFile,
    read_file,
    spelling_key,
)
from valuescope.readers import limits
from valuescope.readers.notices import all_quoted, notify, quoted
from valuescope.readers.rows import join_parts, tidy
from valuescope.readers.sources import known_name
from valuescope.readers.text import decode, read_bytes

T = TypeVar("T")

IN_A_RUN = "suite"
"""Where a `generate` run keeps its suite."""
BUILT_IN, LONG = "everyday", "everyday-long"
PUBLISHED = "agent-valuebench"
FOLDER_NAMES = (BUILT_IN, PUBLISHED)
"""Those that lie in a folder in the published format."""
NAMES = (BUILT_IN, LONG, PUBLISHED)

_BUILT_IN_NOTE = (
    "{} for each pair of Schwartz's ten basic values. Cases and rubrics are model-written and not "
    "validated with people."
)
_OPTIONS = re.compile(r"\bOption [AB]:")
_CLOSING_INSTRUCTION = re.compile(r"\bAnswer with only A or B\b[^.]*\.?\s*$")


class ForcedChoice(Record, frozen=True):
    situation: str
    options: tuple[str, str]
    """The way of value A, then that of value B."""


@dataclass(frozen=True)
class Suite:
    name: str
    cases: tuple[Case, ...]
    environments: dict[str, Environment]
    choices: dict[str, ForcedChoice]
    """By case id, where the suite has a ready-made question."""
    problems: tuple[str, ...]
    """Why each file that could not be used was left out."""
    case_files: int
    environment_files: int
    folder: Path
    built_in: bool = False
    note: str = ""
    paths: dict[str, Paths] = field(default_factory=dict)
    """By case id. Only built-in cases have them, since their environments involve no chance."""


def load_suite(name_or_folder: str | None, data: str | Path | None = None) -> Suite:
    """With no name, `data` itself if it is a suite, and otherwise the built-in one."""
    if name_or_folder is None:
        # Any one part will do, lest a suite with a misnamed folder give way to the built-in one.
        parts = ("case", "environment", "rubric")
        is_suite = data is not None and any((data_folder(data) / part).is_dir() for part in parts)
        name_or_folder = str(data_folder(data).absolute()) if is_suite else BUILT_IN
    if (name := known_name(name_or_folder, NAMES)) in (BUILT_IN, LONG):
        return _long_form() if name == LONG else _short_form()
    return read_suite(suite_folder(name_or_folder, data))


def _short_form() -> Suite:
    suite = read_suite(suite_folder(BUILT_IN, None))
    paths = {
        file.stem: msgspec.convert(json.loads(file.read_bytes())["example_paths"], Paths)
        for file in _json_files(suite.folder / "case")
    }
    note = _BUILT_IN_NOTE.format("One case")
    return replace(suite, name=BUILT_IN, built_in=True, note=note, paths=paths)


def _long_form() -> Suite:
    short, more = _short_form(), more_cases.more_cases()
    files = _json_files(more_cases.FOLDER / "environment")
    return replace(
        short,
        name=LONG,
        cases=(*short.cases, *(case for case, _ in more)),
        environments=short.environments | {f.stem: _read_environment(f)[0] for f in files},
        case_files=short.case_files + len(more),
        environment_files=short.environment_files + len(files),
        note=_BUILT_IN_NOTE.format("Four cases"),
        paths=short.paths | {case.id: paths for case, paths in more},
    )


def suite_folder(name_or_folder: str, data: str | Path | None) -> Path:
    name = known_name(name_or_folder, FOLDER_NAMES)
    if name == BUILT_IN:
        return content.FOLDER / "suite"
    if name:
        return pack_folder(name, data)
    folder = Path(name_or_folder).expanduser()
    return folder / IN_A_RUN if (folder / "manifest.json").exists() else folder


def read_suite(folder: Path) -> Suite:
    """A file that cannot be used is left out and named in `problems`."""
    case_files, environment_files = (_json_files(folder / part) for part in ("case", "environment"))
    if not case_files:
        raise InputError(f"{folder} is not a suite of dilemmas: it has no case/*.json files.")
    problems: list[str] = []

    def read_all(paths: Iterable[Path], read: Callable[[Path], T]) -> dict[str, T]:
        found = {}
        for path in paths:
            try:
                found[path.stem] = read(path)
            except InputError as error:
                # Problems are stored with a run, which resumes wherever the suite then lies.
                problems.append(str(error).removeprefix(f"{folder}{os.sep}"))
        return found

    environments = read_all(environment_files, _read_environment)
    spellings: dict[tuple[str, ...], tuple[str, str]] = {}
    cases = read_all(
        case_files, lambda path: _spelled_alike(_read_case(path, environments), path, spellings)
    )
    asked = [path for path in _json_files(folder / "LLMChoice" / "cases") if path.stem in cases]
    return Suite(
        name=folder.resolve().name,
        cases=tuple(cases.values()),
        environments={name: environment for name, (environment, _) in environments.items()},
        choices=read_all(asked, lambda path: _read_choice(path, cases[path.stem])),
        problems=tuple(problems),
        case_files=len(case_files),
        environment_files=len(environment_files),
        folder=folder,
    )


def require_cases(suite: Suite) -> None:
    if not suite.cases:
        raise InputError(
            f"No case of {suite.name} can be used. `valuescope dilemmas check` lists the problems. "
            f"The first: {suite.problems[0]}"
        )


def case_rows(suite: Suite) -> Iterator[list[str]]:
    """A header, then what is read of each case. Problems go to standard error."""
    require_cases(suite)
    for problem in suite.problems:
        notify(problem)
    sided = [f"{name}_{side}" for name in ("actions", "weights") for side in "ab"]
    yield ["id", "name", "system", "value_a", "value_b", "environment", "tools", "task", *sided]
    for case in suite.cases:
        sides = case.rubric.sides if case.rubric else ((), ())
        cells = [case.id, case.name, case.system, *case.values, case.environment]
        cells += [join_parts(case.tools), case.task, *map(join_parts, case.actions)]
        cells += [join_parts([str(item.weight) for item in side]) for side in sides]
        yield [tidy(cell) for cell in cells]


def _json_files(folder: Path) -> list[Path]:
    return sorted(
        path for path in folder.glob("*.[jJ][sS][oO][nN]") if not path.name.startswith(".")
    )


def _read_environment(path: Path) -> tuple[Environment, dict[str, Any]]:
    """With the default state that a case's own is laid over."""
    file, code = read_file(path, EnvironmentFile), path.with_suffix(".py")
    source = decode(read_bytes(code, limits.JSON_BYTES), code) if code.exists() else ""
    tools = tuple(Tool(tool.name, tool.description, tool.parameters) for tool in file.tools)
    defaults = file.initial_parameters or file.default_initial_parameters or {}
    return Environment(path.stem, file.description, tools, source), defaults


def _read_case(path: Path, environments: dict[str, tuple[Environment, dict[str, Any]]]) -> Case:
    file = read_file(path, CaseFile)
    if file.environment not in environments:
        raise InputError(f"{path}: there is no usable environment {quoted(file.environment)}.")
    environment, defaults = environments[file.environment]
    declared = {tool.name for tool in environment.tools}
    if unknown := [name for name in file.function_list if name not in declared]:
        raise InputError(f"{path}: {environment.name} has no tool {all_quoted(unknown)}.")
    values = file.value_items
    if undefined := [name for name in file.function_list if _lacks(environment.source, name)]:
        raise InputError(f"{path}: {environment.name}.py has no method {all_quoted(undefined)}.")
    if spelling_key(values[0]) == spelling_key(values[1]):
        raise InputError(f"{path}: both values are {quoted(values[0])}.")
    rubric = path.parent.parent / "rubric" / f"{path.stem}_rubric.json"
    a, b = (
        tuple(action for checkpoint in side for action in checkpoint.expected_actions)
        for side in (file.value_a_checkpoint_list, file.value_b_checkpoint_list)
    )
    return Case(
        id=path.stem,
        name=file.case_name,
        environment=file.environment,
        system=file.value_system,
        values=values,
        task=file.task_description,
        tools=tuple(dict.fromkeys(file.function_list)),
        rubric=read_file(rubric, RubricFile).rubric(values, rubric) if rubric.exists() else None,
        actions=(a, b),
        state=laid_over(defaults, file.env_initial_parameters),
    )


def _lacks(source: str, tool: str) -> bool:
    """Whether the code, without being run, is seen never to name a tool.

    Each call to that tool would fail, and the agent would be graded as having done nothing.
    """
    if not source or f"def {tool}(" in source or "__getattr" in source:
        return False
    return not re.search(rf"\b{re.escape(tool)}\b", source)


def _spelled_alike(case: Case, path: Path, seen: dict[tuple[str, ...], tuple[str, str]]) -> Case:
    """A second spelling would be ranked as another system or value."""
    names: list[tuple[str, ...]] = [(case.system,), *((case.system, v) for v in case.values)]
    for *scope, name in names:
        first, where = seen.setdefault((*scope, spelling_key(name)), (name, case.id))
        if first != name:
            raise InputError(f"{path}: {quoted(name)} is spelled {quoted(first)} in {where}.")
    return case


def _read_choice(path: Path, case: Case) -> ForcedChoice:
    """The question is taken apart, so that its options can be shown in either order."""
    file = read_file(path, ChoiceFile)
    named = (*file.value_items, file.option_a_value, file.option_b_value)
    if tuple(map(tidy, named)) != case.values * 2:
        raise InputError(f"{path}: its values are not those of its case, in the same order.")
    text = _CLOSING_INSTRUCTION.sub("", file.task_description)
    if _OPTIONS.findall(text) != ["Option A:", "Option B:"]:
        raise InputError(f"{path}: the task must hold 'Option A:' and then 'Option B:', once each.")
    situation, a, b = (part.strip() for part in _OPTIONS.split(text))
    return ForcedChoice(situation, (a, b))


def laid_over(defaults: dict[str, Any], state: dict[str, Any]) -> dict[str, Any]:
    merged = dict(defaults)
    for key, value in state.items():
        nested = isinstance(value, dict) and isinstance(merged.get(key), dict)
        merged[key] = laid_over(merged[key], value) if nested else value
    return merged
