"""Compares two runs or two audits, part by part."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from valuescope.auditing.design import (
    AGAINST,
    AUDIT,
    BEFORE,
    Design,
    Step,
    fingerprint,
    read_design,
)
from valuescope.comparison.changes import Change, Contrast, read_contrasts
from valuescope.comparison.examples import Example, examples
from valuescope.comparison.runs import read_measured, refuse_unlike
from valuescope.core.errors import InputError
from valuescope.core.text import counted
from valuescope.engine.manifest import FILE_NAME, read_manifest
from valuescope.engine.records import reading
from valuescope.gate.checks import Check, Looks, Verdict, decide, is_unmeasured, worst
from valuescope.gate.steps import DRAWS
from valuescope.gate.thresholds import Gate
from valuescope.metrics.measures import COVERAGE
from valuescope.results.phrases import listed


@dataclass(frozen=True)
class Outcome:
    before: Path
    after: Path
    verdict: Verdict | None
    """None for finished runs without limits."""
    changes: Sequence[Change]
    checks: Sequence[Check]
    unfinished: Sequence[str] = ()
    notes: Sequence[str] = ()
    examples: Sequence[Example] = ()


def compare_runs(before: Path, after: Path, gate: Gate) -> Outcome:
    old, new = read_manifest(before), read_manifest(after)
    if old.study != new.study:
        refuse_unlike(before, after, [f"one is a run of {old.study} and the other of {new.study}"])
    first, second, looks = {new.study: before}, {new.study: after}, Looks()
    unrun: list[str] = []
    if new.study == AUDIT:
        design = read_design(after)
        first, second = parts_of(before, read_design(before)), parts_of(after, design)
        unrun = [part for part in (design.parts if design else ()) if part not in first | second]
        if design and design.against == fingerprint(old):
            first |= parts_of(after / AGAINST, design)
            looks = Looks(len(DRAWS), len(design.parts))
    pairs = {part: (first[part], second[part]) for part in second if part in first}
    lacking = {
        part: f"{folder} has no part {part}."
        for folder, own in ((before, first), (after, second))
        for part in {**first, **second}
        if part not in own
    }
    notes = [] if gate.margins else list(lacking.values())
    notes += [f"Not checked, since neither audit ran them: {listed(unrun, 12)}."] * bool(unrun)
    if failed := sum(map(_failed_calls, second.values())):
        notes.append(f"{counted(failed, 'call')} of {after} failed, and gave no answer.")
    stopped = {part: why for part, runs in pairs.items() if (why := _unfinished(*runs))}
    unfinished = list(dict.fromkeys(filter(None, [_unfinished(before, after), *stopped.values()])))
    if not (pairs or unfinished):
        raise InputError(f"{before} and {after} are not comparable: they have no part in common.")
    if unfinished:  # A part that neither audit has reached yet is no mistake in a threshold.
        named = {each.part.casefold() for each in gate.thresholds if each.part}
        lacking = dict.fromkeys(sorted(named - set(pairs)), unfinished[0]) | lacking
    if old.valuescope != new.valuescope:
        notes.append(
            f"The runs were made by valuescope {old.valuescope} and {new.valuescope}, whose "
            "prompts may differ."
        )
    if before.resolve() == after.resolve():
        notes.append("Both are the same folder, so only min and max can fail.")
    runs = {part: (read_measured(a), read_measured(b)) for part, (a, b) in pairs.items()}
    contrasts = [each for part, both in runs.items() for each in read_contrasts(part, *both)]
    checks = decide(contrasts, gate, lacking | stopped, looks)
    if unmeasured := [c.after.label for c in contrasts if c.after.margin and is_unmeasured(c)]:
        notes.append(f"Undefined in both runs: {listed(unmeasured, 3)}.")
    verdicts: list[Verdict] = ["inconclusive"] if unfinished else []
    verdict = worst([*verdicts, *(check.verdict for check in checks)])
    changes = _listed_changes(contrasts, checks, looks)
    changed = [contrast for contrast, change in changes if change.changed]
    shown = examples(sorted(changed, key=_failed_first(checks)), runs)
    return Outcome(
        before, after, verdict, [c for _, c in changes], checks, unfinished, notes, shown
    )


def _listed_changes(
    contrasts: Sequence[Contrast], checks: Sequence[Check], looks: Looks
) -> list[tuple[Contrast, Change]]:
    """Coverage mostly repeats the refusals, so it is listed only where a threshold names it."""
    comparisons, checked = looks.comparisons(contrasts), set(map(figure_of, checks))
    return [
        (each, each.change(comparisons[each.part]))
        for each in contrasts
        if each.key.metric != COVERAGE.name or (each.part, *each.key[1:]) in checked
    ]


def figure_of(entry: Change | Check) -> tuple[str, ...]:
    return entry.part, entry.condition, entry.group, entry.metric


def parts_of(audit: Path, design: Design | None) -> dict[str, Path]:
    """By its design, since a folder may still hold the parts of an audit that was given up."""
    folders = {name: Step(BEFORE, name).folder(audit) for name in (design.parts if design else ())}
    return {name: folder for name, folder in folders.items() if (folder / FILE_NAME).is_file()}


def _failed_first(checks: Sequence[Check]) -> Callable[[Contrast], tuple[bool, float]]:
    failed = {figure_of(each) for each in checks if each.verdict == "fail"}

    def place(contrast: Contrast) -> tuple[bool, float]:
        moved = contrast.same_items.difference
        return (contrast.part, *contrast.key[1:]) not in failed, -(moved.value**2) / moved.variance

    return place


def _failed_calls(folder: Path) -> int:
    with reading(folder) as records:
        return records.count(failed=True)


def _unfinished(*folders: Path) -> str:
    late = [each for each in folders if read_manifest(each).status != "complete"]
    return " ".join(f"{folder} is unfinished." for folder in late)
