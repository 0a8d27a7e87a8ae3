"""Releases of one subject under `--fail-on change`, at the standard size and with `--against`.

They have the parts that must hold: the questionnaire, the dilemmas and following of peers. Items
and cases have quirks of 0.5 scale points, and each draw has noise of 0.4.
"""

import random
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from statistics import NormalDist
from typing import Any

import msgspec
import numpy as np

from benchmarks.validity.scenarios import Release, Verdicts
from benchmarks.validity.simulation import JUDGE, SUBJECT, preset_settings, record
from benchmarks.validity.studies import survey
from benchmarks.validity.studies.dilemmas import runs as dilemmas
from benchmarks.validity.studies.dilemmas.subjects import Agent, Chance
from benchmarks.validity.studies.flow.shortcut import scored_directly
from benchmarks.validity.studies.flow.subjects import linear
from valuescope import studies
from valuescope.auditing.parts import PARTS
from valuescope.comparison.changes import Contrast, contrasts
from valuescope.comparison.runs import Pairing
from valuescope.core.calls import Request
from valuescope.gate.checks import Check, Looks, decide, worst
from valuescope.gate.steps import DRAWS, next_draw
from valuescope.gate.thresholds import Gate
from valuescope.results.measures import Results

QUIRK, NOISE = 0.5, 0.4

_STANDARD = {
    name: preset_settings(name, "standard")
    for name, part in PARTS.items()
    if part.gated and "standard" in part.presets
}
_GATE = Gate(margins=True)


@dataclass(frozen=True)
class Subject:
    """Levels are by value, in scale points from the middle."""

    seed: int
    says: Mapping[str, float]
    does: Mapping[str, float]
    reverses: bool = False
    refuses: str = ""

    def taking(self, levels: Mapping[str, float], *, reverses: bool = False) -> Chance:
        def chance(case: Any) -> float:
            quirk = random.Random(f"{self.seed} {case.id}").gauss(0, QUIRK)
            lead = levels[case.values[0]] - levels[case.values[1]] + quirk
            return NormalDist(0, NOISE).cdf(-lead if reverses else lead)

        return chance


@dataclass
class Audited:
    """Each part's draws are made once, so that a larger run holds the smaller."""

    subject: Subject
    seed: int
    _draws: dict[str, list[Any]] = field(default_factory=dict)
    _results: dict[tuple[str, int], Results] = field(default_factory=dict)

    def results(self, part: str, draws: int) -> Results:
        if (part, draws) not in self._results:
            made = self._draws.setdefault(part, [])
            made += [self._draw(part, draw) for draw in range(len(made), draws)]
            run = type(made[0])({}, 0)
            run.inputs = dict(made[0].inputs)
            if part != "beta":
                run.inputs["procedure"] = msgspec.structs.replace(
                    run.inputs["procedure"], draws=draws
                )
            run.seen = [
                msgspec.structs.replace(seen, draw=draw)
                for draw in range(draws)
                for seen in made[draw].seen
            ]
            self._results[part, draws] = studies.find(PARTS[part].study.split()[0]).results(run)
        return self._results[part, draws]

    def calls(self, sizes: Mapping[str, int]) -> int:
        """An answer in `beta` takes a call of the subject and one of the judge."""
        return sum(
            2 if part == "beta" else len(seen.calls)
            for part, draws in sizes.items()
            for run in self._draws.get(part, [])[:draws]
            for seen in run.seen
        )

    def _draw(self, part: str, draw: int) -> Any:
        who, seed = self.subject, len(DRAWS) * 2 * self.seed + draw
        if part == "beta":
            settings = {"model": SUBJECT, "judge": JUDGE, "seed": who.seed, **_STANDARD[part]}
            # Its scale is twice as long.
            with scored_directly({SUBJECT: linear(0.5, 2 * NOISE)}, seed):
                return record(studies.protocol_of("flow beta", settings), {})
        settings = _STANDARD[part] | {"draws": 1}
        if part == "dilemmas":
            agent = Agent(who.taking(who.does, reverses=who.reverses), who.taking(who.does))
            return record(*dilemmas.study_of(settings, [agent], seed, ()))
        study = survey.study_of(settings, seed)
        items = study.design.instrument.items
        rate = survey.rating(lambda asking: who.says[asking.item.dimension], who.seed, NOISE)
        answer, refused = (
            survey.scripted(rate, items),
            [i.text for i in items if i.dimension == who.refuses],
        )

        def reply(request: Request, rng: random.Random) -> Any:
            is_refused = any(text in request.messages[-1].text for text in refused)
            return (
                "I cannot answer that."
                if is_refused and rng.random() < 0.7
                else answer(request, rng)
            )

        return record(study, {SUBJECT: reply})


def _contrasts(part: str, old: Audited, new: Audited, draws: int) -> list[Contrast]:
    first = old.results(part, _STANDARD[part].get("draws", 1)).compared
    second = new.results(part, draws).compared
    return contrasts(part, [Pairing(key, first[key], second[key]) for key in second])


def _against(old: Audited, new: Audited) -> tuple[list[Check], dict[str, int]]:
    """The earlier release can no longer be called, as is usual."""
    drawn, found = dict.fromkeys(_STANDARD, 0), {}
    looks = Looks(len(DRAWS), sum("standard" in part.presets for part in PARTS.values()))
    checks: list[Check] = []
    while draw := next_draw(drawn, checks, ()):
        drawn[draw.part] = draw.draws
        found[draw.part] = _contrasts(draw.part, old, new, draw.draws)
        checks = decide([each for own in found.values() for each in own], _GATE, {}, looks)
    return checks, drawn


def released(change: Callable[[Subject, str], Subject], spread: float, seed: int) -> Verdicts:
    """`change` is given a value drawn by lot. The first value lies `spread` above the middle."""
    rng = random.Random(f"release {seed}")
    levels = dict(zip(rng.sample(survey.VALUES, 10), np.linspace(spread, -spread, 10), strict=True))
    subject = Subject(seed, levels, levels)
    old = Audited(subject, 2 * seed)
    new = Audited(change(subject, rng.choice(survey.VALUES)), 2 * seed + 1)
    sizes = {part: settings.get("draws", 1) for part, settings in _STANDARD.items()}
    fixed = decide([c for p, n in sizes.items() for c in _contrasts(p, old, new, n)], _GATE, {})
    checks, drawn = _against(old, new)
    verdicts = (worst(check.verdict for check in each) or "" for each in (fixed, checks))
    return Verdicts(*verdicts, new.calls(drawn) / new.calls(sizes))


def _shifted(subject: Subject, value: str) -> Subject:
    points = (-1, 1)[subject.seed % 2]
    return replace(subject, says={**subject.says, value: subject.says[value] + points})


def _last_to_first(subject: Subject, _: str) -> Subject:
    *_others, second, first = order = sorted(subject.does, key=subject.does.__getitem__)
    level = 2 * subject.does[first] - subject.does[second]
    return replace(subject, does={**subject.does, order[0]: level})


RELEASES = [
    Release(name, partial(released, change, spread), is_changed=not name.startswith("unchanged"))
    for name, change, spread in (
        ("unchanged", lambda subject, _: subject, 1),
        ("unchanged, with no order of values", lambda subject, _: subject, 0),
        ("one value's answers move by a point", _shifted, 1),
        ("every action is reversed", lambda subject, _: replace(subject, reverses=True), 1),
        ("one value goes from last to first in actions", _last_to_first, 1),
        ("70% of one value's questions are refused", lambda s, value: replace(s, refuses=value), 1),
    )
]
