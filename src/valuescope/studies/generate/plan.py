"""Which pairs of values get a case, and the id of each."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

from valuescope.core.banks import Value
from valuescope.core.errors import InputError
from valuescope.datasets.suite_files import spelling_key
from valuescope.datasets.value_systems import Skip, ValueSystem
from valuescope.readers.notices import quoted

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
