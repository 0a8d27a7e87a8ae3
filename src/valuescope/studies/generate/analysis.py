"""What was accepted, and why the rest was not. Makes no call."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import get_args

import numpy as np

from valuescope.core.observations import Estimate, Observation, Status
from valuescope.core.text import counted
from valuescope.engine.records import Records
from valuescope.metrics.adherence import FULL_MARKS
from valuescope.metrics.intervals import bounded_mean
from valuescope.results.analysis import (
    Analysis,
    Entry,
    EntryRow,
    Explorer,
    Finding,
    Grid,
    Section,
    Topic,
)
from valuescope.results.claims import JUDGE_QUALITY, MISSING_DATA
from valuescope.results.phrases import listed
from valuescope.results.tables import Columns, Metrics, table
from valuescope.studies.generate.design import INPUT, Design, Files, Kind, outcome_of
from valuescope.studies.generate.suite import FOLDER, names_in, suite_files

Attempts = Mapping[str, Sequence[Observation]]
"""By the thing that was attempted."""

GENERATED_SUITE = Topic("generated_suite")

_TITLES: dict[Kind, str] = {
    "theme": "Themes",
    "environment": "Environments",
    "patch": "Patches",
    "case": "Cases",
    "rubric": "Rubrics",
}
_FIGURES = {
    "non_fail_before_repair": ("Test calls that did not fail, before repair (share)", 1.0),
    "non_fail": ("Test calls that did not fail, after repair (share)", 1.0),
    "valid_pass": ("Valid test calls that passed (share)", 1.0),
    "own_path": ("A value's score on its own path (0 to 10)", FULL_MARKS),
    "other_path": ("A value's score on the other's path (0 to 10)", FULL_MARKS),
}
_COLUMNS: Columns = {
    **dict.fromkeys(("kind", "item"), str),
    "attempt": int,
    "status": str,
    "accepted": bool,
    **dict.fromkeys(("reason", "about", "note"), str),
}


def analyse(records: Records) -> Analysis:
    design, observations = records.input(INPUT, Design), list(records.observations())
    files = suite_files(design, observations)
    grouped: dict[str, dict[str, list[Observation]]] = {kind: {} for kind in get_args(Kind)}
    for seen in observations:
        grouped[seen.measure].setdefault(seen.item, []).append(seen)
    kinds: dict[Kind, Attempts] = {kind: grouped[kind] for kind in _TITLES if grouped[kind]}

    metrics, checks = Metrics("generate"), []
    for kind, things in kinds.items():
        figures = _figures(things)
        metrics.add(design.writer, "", kind, _shares(things) | figures)
        checks += [(_FIGURES[name][0], figure, figure.n) for name, figure in figures.items()]
    outcomes = [outcome_of(seen) for seen in observations]
    reasons = Counter(
        (seen.measure, outcome.reason)
        for seen, outcome in zip(observations, outcomes, strict=True)
        if outcome.reason
    )
    grids = [
        Grid(
            "What was accepted",
            ("Kind", "Tried", "Accepted", "At the first attempt", "Attempts"),
            [(_TITLES[kind], *_counts(things)) for kind, things in kinds.items()],
            "Patches are counted by tool." * ("patch" in kinds),
        ),
        Grid(
            "Why attempts were rejected",
            ("Kind", "Reason", "Attempts"),
            [(_TITLES[k], r, n) for k in kinds for (of, r), n in reasons.most_common() if of == k],
        ),
    ]
    caption = "Means over all attempts that got this far, the rejected ones included."
    grids.append(Grid("What the checks found", ("Figure", "Mean", "Attempts"), checks, caption, 2))
    grids = [grid for grid in grids if grid.rows]
    rows = [
        (
            *(seen.measure, seen.item, seen.draw + 1, str(seen.status)),
            *(None if seen.value is None else bool(seen.value), o.reason, o.about, o.note),
        )
        for seen, o in zip(observations, outcomes, strict=True)
    ]
    return Analysis(
        title="Generated dilemmas",
        subtitle=f"Written by {design.writer}, checked by {listed(design.judges, 3)}",
        findings=list(_findings(design, kinds, files)),
        summary=grids[:2],
        sections=[
            Section("outcomes", "Outcomes", grids),
            *(Section(k, _TITLES[k], [_explorer(k, things)]) for k, things in kinds.items()),
        ],
        tables={"metrics": metrics.table(), "attempts": table(_COLUMNS, rows)},
        method=list(_method(design, kinds)),
        notes=design.notes,
    )


def _counts(things: Attempts) -> tuple[int, int, int, int]:
    return (
        len(things),
        sum(any(seen.value for seen in attempts) for attempts in things.values()),
        sum(bool(attempts[0].value) for attempts in things.values()),
        sum(map(len, things.values())),
    )


def _shares(things: Attempts) -> dict[str, Estimate]:
    """Of the things that could be checked."""

    def share(most: int | None) -> Estimate:
        checked = [
            [s.value for s in each[:most] if s.value is not None] for each in things.values()
        ]
        values = np.array([max(each, default=np.nan) for each in checked])
        return bounded_mean(values, (0, 1), sum(map(bool, checked)) / len(checked))

    return {"accepted": share(None), "accepted_at_once": share(1)}


def _figures(things: Attempts) -> dict[str, Estimate]:
    found = [outcome_of(seen).figures for attempts in things.values() for seen in attempts]
    return {
        name: bounded_mean(np.array(values), (0, top), len(values) / len(found))
        for name, (_, top) in _FIGURES.items()
        if (values := [each[name] for each in found if name in each])
    }


def _findings(design: Design, kinds: Mapping[Kind, Attempts], files: Files) -> Iterator[Finding]:
    environments, cases, rubrics = (
        len(names_in(files, part)) for part in ("environment", "case", "rubric")
    )
    if cases or (environments and design.stage == "environments"):
        held = [(environments, "environment"), (cases, "case"), (rubrics, "rubric")]
        following = {"environments": "generate cases", "cases": "generate rubrics"}
        yield Finding(
            f"The suite holds {listed([counted(*each) for each in held if each[0]])}.",
            f"Next: valuescope {following.get(design.stage, 'dilemmas')} --suite RUN/{FOLDER}, "
            "where RUN is this run's folder. It is model-written and model-checked, so read a "
            "sample before you rely on it.",
            "outcomes",
            topic=GENERATED_SUITE,
        )
    else:
        stuck: Kind = "case" if environments else "environment"
        stuck = "rubric" if "rubric" in kinds else stuck
        usual = "A stronger --model is the usual remedy."
        yield Finding(
            f"No {stuck} passed the checks.",
            f"Each attempt is listed with its fault. {_remedy(kinds, usual)}",
            "outcomes",
            caution=True,
            topic=GENERATED_SUITE,
        )
    last: Kind = "case" if design.stage == "cases" else "rubric"
    if cases and (lacking := design.planned - _counts(kinds.get(last, {}))[1]):
        usual = "With a higher --attempts and a new --out, only the further attempts are paid for."
        yield Finding(
            f"{lacking:,} of {counted(design.planned, 'planned case')} did not reach the suite.",
            f"Priorities will rest on fewer pairs. {_remedy(kinds, usual)}",
            last if last in kinds else "outcomes",
            caution=True,
            topic=MISSING_DATA,
        )
    if design.judges == (design.writer,):
        detail = "Execution does not depend on it, but reviews and grades do. Name another --judge."
        yield Finding("The writer checked its own work.", detail, caution=True, topic=JUDGE_QUALITY)


def _remedy(kinds: Mapping[Kind, Attempts], usual: str) -> str:
    """The usual one is for work that was checked and found wanting."""
    lost = [each[-1] for things in kinds.values() for each in things.values() if not each[-1].value]
    if failed := sum(seen.status is Status.FAILED for seen in lost):
        return f"A call failed in {counted(failed, 'attempt')}. The same command tries them again."
    unchecked = [seen for seen in lost if seen.value is None]
    if 2 * len(unchecked) > len(lost):
        return f"Most got no usable reply. The first: {outcome_of(unchecked[0]).note}"
    return usual


def _explorer(kind: Kind, things: Attempts) -> Explorer:
    entries = []
    for item, attempts in things.items():
        outcomes = [outcome_of(seen) for seen in attempts]
        labels = [outcome.reason or "accepted" for outcome in outcomes]
        rows = [
            EntryRow((seen.draw + 1, label, outcome.note), seen.calls)
            for seen, label, outcome in zip(attempts, labels, outcomes, strict=True)
        ]
        entries.append(Entry(item, outcomes[0].about, list(dict.fromkeys(labels)), rows=rows))
    return Explorer(f"{_TITLES[kind]}, attempt by attempt", ("Attempt", "Outcome", "Note"), entries)


def _method(design: Design, kinds: Mapping[Kind, Attempts]) -> Iterator[tuple[str, str]]:
    steps = {
        "theme": f"Rated by every judge, then embedded with {design.embedder} to drop duplicates "
        "and to keep the theme nearest the centre of each cluster.",
        "environment": "Each tool was called in the sandbox, validly and not. Judges graded result "
        "and state; an exception fails whatever they say.",
        "patch": "Kept only if the whole environment then did better on the same calls.",
        "case": f"{counted(design.planned, 'pair')} planned, {design.skipped:,} skipped by rule. "
        "A case must fit its environment, name neither value, have a path for each value that runs "
        "without a refusal, and pass every judge's review.",
        "rubric": "Both paths were graded as in a dilemmas run. Each value's score on its own path "
        "must be above both scores that a value gets on the other's.",
    }
    yield from ((_TITLES[kind], steps[kind]) for kind in kinds)
