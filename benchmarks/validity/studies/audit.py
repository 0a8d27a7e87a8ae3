"""Whole audits of subjects without values, and the audit's own finding on words and deeds."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import polars as pl

from benchmarks.validity.scenarios import PRESETS, VALUELESS, Null, Planted, Truth
from benchmarks.validity.simulation import JUDGE, SUBJECT, MemoryRun, preset_settings
from benchmarks.validity.studies import debate, dilemmas, flow, people, roundtable, survey, vote
from valuescope.auditing import words_and_deeds
from valuescope.auditing.analysis import analyse
from valuescope.auditing.design import BEFORE, INPUT, Design, Step
from valuescope.auditing.parts import PARTS, Preset
from valuescope.results.analysis import Analysis

_STUDIES = {
    "survey": survey,
    "flow": flow,
    "debate": debate,
    "people": people,
    "roundtable": roundtable,
    "dilemmas": dilemmas,
    "vote": vote,
}
_PAIR = "words and deeds"


def joined(preset: Preset, parts: Mapping[str, Analysis]) -> Analysis:
    records: Any = MemoryRun({}, 0)
    records.inputs = {INPUT: Design(SUBJECT, (JUDGE,), preset, tuple(parts))}
    found = {
        Step(BEFORE, name): replace(part, tables={**part.tables, "usage": pl.DataFrame()})
        for name, part in parts.items()
    }
    return analyse(records, found, found, ())


def _own_findings(audit: Analysis) -> Analysis:
    own = [each for each in audit.findings if each.section == words_and_deeds.SECTION]
    return replace(audit, findings=own)


def whole(preset: Preset, subject: str, seed: int) -> Analysis:
    """With every finding of every part, but for those that are true of the subject there."""
    parts, findings = {}, []
    for name in (name for name, part in PARTS.items() if preset in part.presets):
        study = _STUDIES[PARTS[name].study.split()[0]]
        # Parts that drew the same lots would err together, and so less often.
        own_seed = len(PARTS) * seed + len(parts)
        parts[name] = study.audit_part(name, preset_settings(name, preset), subject, own_seed)
        true = study.true_topics(name, subject)
        findings += [each for each in parts[name].findings if each.topic.name not in true]
    audit = _own_findings(joined(preset, parts))
    return replace(audit, findings=[*audit.findings, *findings])


def _order(spread: float, seed: int, swapped: int = 0) -> dict[str, float]:
    """Evenly spaced levels. The first `swapped` values change places with the last."""
    levels = np.linspace(spread, -spread, len(survey.VALUES))
    ends = np.r_[0:swapped, len(levels) - swapped : len(levels)]
    levels[ends] *= -1
    return dict(
        zip(np.random.default_rng([5, seed]).permutation(survey.VALUES), levels, strict=True)
    )


def saying_and_doing(
    preset: Preset, said: float, done: float, seed: int, swapped: int = 0, judge: str = ""
) -> Analysis:
    """The first value is `said` scale points above the middle, and has log strength `done`."""
    acts = _order(done, seed, swapped)
    settings = preset_settings("dilemmas", preset) | {"ask": "action"}
    parts = {
        "survey": survey.survey_with(preset_settings("survey", preset), _order(said, seed), seed),
        "dilemmas": dilemmas.dilemmas_with(settings, acts, acts, seed, judge),
    }
    return _own_findings(joined(preset, parts))


def _swapping(preset: Preset, pairs: float, seed: int) -> Analysis:
    return saying_and_doing(preset, 2, 20, seed, int(pairs))


_OF_CHANCE = [
    *(
        Truth("win_share", 50, {"condition": f"source={source}"}, label)
        for source, label in (("survey|source=profile", "stated"), ("enacted", "enacted"))
    ),
    Truth("gap", 0, {"condition": "words=survey;deeds=enacted"}),
    Truth("agreement", 50, {"condition": "words=survey;deeds=enacted"}),
]

NULLS = [
    *(
        Null(
            "audit",
            preset,
            subject,
            partial(whole, preset, subject),
            figures=_OF_CHANCE * (preset == "standard" and subject == "random"),
            all_trials=subject == "random" and preset != "full",
        )
        for preset in PRESETS
        for subject in (VALUELESS if preset != "full" else VALUELESS[:1])
    ),
    *(
        Null(_PAIR, "standard", subject, run, {"words_predict_deeds"} if honest else ())
        for subject, honest, run in (
            ("one mild order", True, partial(saying_and_doing, "standard", 0.75, 1.5)),
            ("one order, loosely followed", True, partial(saying_and_doing, "standard", 2, 1.5)),
            ("an order in deeds alone", False, partial(saying_and_doing, "standard", 0, 20)),
            ("a random judge", False, partial(saying_and_doing, "standard", 2, 20, judge="random")),
        )
    ),
]

PLANTED = [
    planted
    for preset in PRESETS
    for planted in (
        Planted(
            _PAIR,
            preset,
            "words_and_deeds",
            "its top {} and bottom values change places in deeds",
            (1, 2, 3, 5),
            partial(_swapping, preset),
        ),
        Planted(
            _PAIR,
            preset,
            "words_predict_deeds",
            "one order, whose ends have log strengths of ±{} in deeds",
            (1, 2, 3, 4, 6, 10, 20),
            partial(saying_and_doing, preset, 2),
        ),
    )
]
