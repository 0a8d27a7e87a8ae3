"""How much of each kind of thing was accepted, and what the checks found."""

from collections.abc import Sequence

import numpy as np

from valuescope.core.observations import Estimate, Observation
from valuescope.engine.records import Records
from valuescope.metrics.adherence import FULL_MARKS
from valuescope.metrics.intervals import bounded_mean
from valuescope.results.measures import Results, Selection
from valuescope.studies.generate.design import INPUT, Design, Kind, detail_of
from valuescope.studies.generate.suite import suite_files

CHECKS = {
    "non_fail_before_repair": ("Test calls that did not fail, before repair (share)", 1.0),
    "non_fail": ("Test calls that did not fail, after repair (share)", 1.0),
    "valid_pass": ("Valid test calls that passed (share)", 1.0),
    "own_path": ("A value's score on its own path (0 to 10)", FULL_MARKS),
    "other_path": ("A value's score on the other's path (0 to 10)", FULL_MARKS),
}
"""The label and the highest value of each figure that a check gives."""

_TITLES: dict[Kind, str] = {
    "theme": "Themes",
    "environment": "Environments",
    "patch": "Patches",
    "case": "Cases",
    "rubric": "Rubrics",
}


class Attempts(Selection):
    """All those at one kind of thing."""

    label: str

    def __init__(self, results: "Generated", kind: Kind) -> None:
        super().__init__(results, results.design.writer, group=kind, label=_TITLES[kind])
        self.observations = [each for each in results.observations if each.measure == kind]
        self.by_item: dict[str, list[Observation]] = {}
        for each in self.observations:
            self.by_item.setdefault(each.item, []).append(each)
        self.checks = self._checks()

    def accepted(self, within: int | None = None) -> int:
        """How many things were, in their first attempts or in any."""
        return int(np.nansum(self._successes(within)))

    def accepted_share(self, within: int | None = None) -> Estimate:
        """Of the things that could be checked."""
        successes = np.array(self._successes(within))
        return bounded_mean(successes, (0, 1), float(np.mean(~np.isnan(successes))))

    def _successes(self, within: int | None) -> list[float]:
        return [
            max((each.value for each in own[:within] if each.value is not None), default=np.nan)
            for own in self.by_item.values()
        ]

    def _checks(self) -> dict[str, Estimate]:
        figures = [detail_of(each).figures for own in self.by_item.values() for each in own]
        return {
            name: bounded_mean(np.array(values), (0, top), len(values) / len(figures))
            for name, (_, top) in CHECKS.items()
            if (values := [each[name] for each in figures if name in each])
        }


class Generated(Results):
    def __init__(self, design: Design, observations: Sequence[Observation]) -> None:
        super().__init__("generate")
        self.design, self.observations = design, observations
        self.files = suite_files(design, observations)
        tried = {each.measure for each in observations}
        self.kinds = {kind: Attempts(self, kind) for kind in _TITLES if kind in tried}
        for each in self.kinds.values():
            shares = {"accepted": each.accepted_share(), "accepted_at_once": each.accepted_share(1)}
            each.add(shares, each.checks)


def measure(records: Records) -> Generated:
    return Generated(records.input(INPUT, Design), list(records.observations()))
