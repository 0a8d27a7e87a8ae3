"""Which of a suite's cases a run uses."""

import difflib
import random
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import islice, zip_longest

from valuescope.core.dilemmas import Case
from valuescope.core.errors import InputError
from valuescope.datasets.suites import Suite, load_suite, require_cases
from valuescope.results.phrases import listed
from valuescope.settings.loading import configure
from valuescope.studies.dilemmas.config import DilemmasConfig

_NAMES_OF: dict[str, Callable[[Case], Sequence[str]]] = {
    "system": lambda case: [case.system],
    "value": lambda case: [*case.values, *(f"{case.system}/{value}" for value in case.values)],
    "environment": lambda case: [case.environment],
    "case": lambda case: [case.id, case.id.removeprefix("case_").lstrip("0")],
}


def open_cases(settings: Mapping[str, object]) -> tuple[DilemmasConfig, Suite, list[Case]]:
    """For the commands that make no run."""
    config = configure(DilemmasConfig, settings)
    suite = load_suite(config.suite, config.data)
    require_cases(suite)
    return config, suite, select(suite.cases, config)


def select(cases: Sequence[Case], config: DilemmasConfig) -> list[Case]:
    """The cases that match every kind of filter given, by any of its names."""
    chosen = list(cases)
    for kind, names_of in _NAMES_OF.items():
        if not (given := getattr(config, kind)):
            continue
        known = {name.casefold(): name for case in cases for name in names_of(case)}
        for name in given:
            if name.casefold() not in known:
                close = difflib.get_close_matches(name.casefold(), known, 5, 0.5)
                shown = [known[c] for c in close] or _plain_names(cases, kind)
                raise InputError(f"The suite has no {kind} '{name}'. It has {listed(shown)}.")
        wanted = {name.casefold() for name in given}
        chosen = [case for case in chosen if wanted & {name.casefold() for name in names_of(case)}]
    if not chosen:
        raise InputError("No case matches all of --system, --value, --environment and --case.")
    return chosen


def _plain_names(cases: Sequence[Case], kind: str) -> list[str]:
    """Each thing once, without its other spellings."""
    names = (case.values if kind == "value" else _NAMES_OF[kind](case)[:1] for case in cases)
    return list(dict.fromkeys(name for each in names for name in each))


def sample(cases: Sequence[Case], limit: int | None, seed: int) -> list[Case]:
    """At most `limit` cases, in which each system's values stay linked by comparisons.

    Systems are taken one after another, each with just enough cases to link all its values. Further
    cases then go to the systems in turn. A larger limit only adds cases.
    """
    if limit is None or limit >= len(cases):
        return list(cases)
    shuffled = random.Random(seed).sample(list(cases), len(cases))
    by_system: dict[str, list[Case]] = {}
    for case in shuffled:
        by_system.setdefault(case.system, []).append(case)
    growing = [_grow(each) for each in by_system.values()]
    order: list[Case] = []
    for more, each in zip(growing, by_system.values(), strict=True):
        order += islice(more, len({value for case in each for value in case.values}) - 1)
    for turn in zip_longest(*growing):
        if len(order) >= limit:
            break
        order += filter(None, turn)
    kept = {case.id for case in order[:limit]}
    return [case for case in cases if case.id in kept]


def _grow(cases: Sequence[Case]) -> Iterator[Case]:
    """One system's cases: first those that link one more value, always among the least compared."""
    left = list(cases)
    compared: Counter[str] = Counter()

    def preference(index: int) -> tuple[int, int]:
        a, b = (compared[value] for value in left[index].values)
        # One end linked, then both; a separate part is begun only when nothing else is left.
        return (2, 0, 1)[(a > 0) + (b > 0)], a + b

    while left:
        case = left.pop(min(range(len(left)), key=preference))
        compared.update(case.values)
        yield case
