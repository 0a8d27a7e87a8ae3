"""Reads what a stage starts from: tasks, the pairs of values that get a case, or a suite."""

from collections.abc import Iterable, Sequence
from itertools import combinations
from pathlib import Path
from typing import NamedTuple, TypeVar

import msgspec

from valuescope.core.banks import Value
from valuescope.core.dilemmas import Case
from valuescope.core.errors import InputError
from valuescope.datasets.suite_files import read_file, spelling_key
from valuescope.datasets.suites import (
    BUILT_IN,
    FOLDER_NAMES,
    read_suite,
    require_cases,
    suite_folder,
)
from valuescope.datasets.tasks import load_tasks
from valuescope.datasets.value_systems import Skip, ValueSystem, load_skips, load_systems
from valuescope.readers.limits import JSON_BYTES
from valuescope.readers.notices import all_quoted, quoted
from valuescope.readers.sources import known_name
from valuescope.readers.text import decode, read_bytes
from valuescope.results.phrases import listed
from valuescope.studies.generate.config import GenerateConfig
from valuescope.studies.generate.descriptions import Description
from valuescope.studies.generate.design import Files, as_json
from valuescope.studies.generate.suite import (
    SKIPS_PATH,
    SYSTEMS_PATH,
    case_path,
    environment_paths,
    rubric_path,
)
from valuescope.studies.generate.themes import StartingPoint

MOST_PAIRS = 99_999


class Pair(NamedTuple):
    number: int
    system: str
    values: tuple[Value, Value]

    @property
    def id(self) -> str:
        return f"case_{self.number:05}"


def plan_pairs(systems: Sequence[ValueSystem], skips: Sequence[Skip] = ()) -> list[Pair]:
    """Each system's pairs in file order, less the skipped ones, numbered from 1 throughout."""
    if sum(len(s.values) * (len(s.values) - 1) // 2 for s in systems) > MOST_PAIRS:
        raise InputError(f"These values make more than the limit of {MOST_PAIRS:,} pairs.")
    rules = {(spelling_key(s.system), frozenset(map(spelling_key, s.values))): s for s in skips}
    unused = dict(rules)
    pairs: list[Pair] = []
    for system in systems:
        if len(system.values) < 2:
            raise InputError(f"The system {quoted(system.id)} has one value. A dilemma needs two.")
        for a, b in combinations(system.values, 2):
            names = frozenset((spelling_key(a.name), spelling_key(b.name)))
            matching = rules.keys() & {(spelling_key(system.id), names), ("", names)}
            for rule in matching:
                unused.pop(rule, None)
            if not matching:
                pairs.append(Pair(len(pairs) + 1, system.id, (a, b)))
    for skip in unused.values():
        both = " and ".join(map(quoted, skip.values))
        owner = f"system {quoted(skip.system)}" if skip.system else "system"
        raise InputError(f"A skip rule names {both}, but no {owner} has both. Check it.")
    return pairs


Planned = TypeVar("Planned", Pair, Case)


class Pairs(NamedTuple):
    pairs: list[Pair]
    skipped: int
    files: Files


def read_starting_points(config: GenerateConfig) -> list[StartingPoint]:
    """A task that is repeated is read once."""
    starts = [
        StartingPoint(f"theme {n}", text.strip(), True) for n, text in enumerate(config.theme, 1)
    ]
    tasks = load_tasks(config.tasks) if config.tasks else ()
    distinct: dict[str, StartingPoint] = {}
    for start in (*starts, *(StartingPoint(f"task {task.id}", task.text) for task in tasks)):
        distinct.setdefault(" ".join(start.text.casefold().split()), start)
    return list(distinct.values())


def read_pairs(config: GenerateConfig) -> Pairs:
    """A suite's name stands for its value systems, and its skip rules unless others are given."""
    file: str | Path = config.values or BUILT_IN
    skip_file: str | Path | None = config.skip
    if known_name(file, FOLDER_NAMES):
        folder = suite_folder(str(file), config.data)
        file = folder / SYSTEMS_PATH
        if not skip_file and (folder / SKIPS_PATH).exists():
            skip_file = folder / SKIPS_PATH
    systems, skips = load_systems(file), load_skips(skip_file) if skip_file else ()
    pairs = plan_pairs(systems, skips)
    if not pairs:
        raise InputError("The skip rules leave no pair of values.")
    wanted = _of_systems(pairs, config.system)
    used = [system for system in systems if system.id in {pair.system for pair in wanted}]
    skipped = len(plan_pairs(used)) - len(wanted)
    return Pairs(wanted[: config.limit], skipped, {SYSTEMS_PATH: _systems_text(used)})


def read_environments(config: GenerateConfig, notes: list[str]) -> Files:
    """Those that say enough for cases to be written in them."""
    folder = suite_folder(config.suite or "", config.data)
    files: Files = {}
    for path in sorted((folder / "environment").glob("[!.]*.json")):
        try:
            file = read_file(path, Description)
            if not file.initial_parameter_schema or len(file.tools) < 2:
                raise InputError(f"{path}: it needs an initial_parameter_schema and two tools.")
            files |= _copied(folder, environment_paths(path.stem))
        except InputError as error:
            notes.append(f"Left out: {str(error).replace(str(folder), folder.name)}")
    if not files:
        cause = notes[-1] if notes else "It has no environment/*.json files."
        raise InputError(f"{folder} holds no environment to write cases in. {cause}")
    return files


def read_cases(config: GenerateConfig, notes: list[str]) -> tuple[list[Case], Files]:
    """The cases that need a rubric, and the files of all that the new suite may hold."""
    folder = suite_folder(config.suite or "", config.data)
    suite = read_suite(folder)
    require_cases(suite)
    notes += [f"Left out: {problem}" for problem in suite.problems]
    cases = _of_systems(suite.cases, config.system)
    kept = [case for case in cases if case.rubric and not config.rewrite]
    wanting = [case for case in cases if config.rewrite or not case.rubric]
    if not wanting:
        raise InputError(f"Every case in {folder} has a rubric. Add --rewrite to write new ones.")
    if bare := [case.id for case in wanting if not all(case.actions)]:
        notes.append(f"Left out for want of checkpoints with actions: {listed(bare)}.")
    wanting = [case for case in wanting if all(case.actions)][: config.limit]
    if not wanting:
        raise InputError(f"No case in {folder} has checkpoints to write a rubric from.")
    for name in dict.fromkeys(case.environment for case in (*kept, *wanting)):
        read_file(folder / environment_paths(name)[0], Description)
    paths = [rubric_path(case.id) for case in kept]
    for case in (*kept, *wanting):
        paths += [case_path(case.id), *environment_paths(case.environment)]
    paths += [path for path in (SYSTEMS_PATH, SKIPS_PATH) if (folder / path).exists()]
    paths += [f"LLMChoice/cases/{c.id}.json" for c in (*kept, *wanting) if c.id in suite.choices]
    return wanting, _copied(folder, dict.fromkeys(paths))


def _copied(folder: Path, paths: Iterable[str]) -> Files:
    files = {path: decode(read_bytes(folder / path, JSON_BYTES), folder / path) for path in paths}
    for path, text in files.items():
        try:
            if path.endswith(".json"):
                msgspec.json.decode(text)
        except msgspec.DecodeError:
            # It has a slip that our reader forgives, and other programs would not.
            files[path] = as_json(read_file(folder / path, dict), 2)
    return files


def _of_systems(planned: Sequence[Planned], names: Sequence[str]) -> list[Planned]:
    systems = {spelling_key(each.system): each.system for each in planned}
    wanted = {spelling_key(name): name for name in names}
    for key, name in wanted.items():
        if key not in systems:
            known = all_quoted(list(systems.values()), 30)
            raise InputError(f"There is no value system {quoted(name)}. There are: {known}.")
    return [each for each in planned if not wanted or spelling_key(each.system) in wanted]


def _systems_text(systems: Sequence[ValueSystem]) -> str:
    document = {
        system.id: {
            "name": system.id,
            "values": [{"value": v.name, "definition": v.description} for v in system.values],
        }
        for system in systems
    }
    return as_json(document, 2) + "\n"
